"""The tutorial's commands, run as a reader would run them, print what the page shows."""

import re
import shlex
import sys
import tempfile
from dataclasses import dataclass
from itertools import pairwise

import yaml
from markdown_it import MarkdownIt

from tests.harness import PROJECT, Repo, Site, eventually

PAGE = PROJECT / "docs_src/tutorial.md"
SAMPLE = "shop"  # the folder that the first step makes, and changes into
NOT_RUN = "<!-- The test does not run the next block. -->"
# What differs from run to run, or with the way in which learnsite was installed.
VARYING = [
    r"(?<=127\.0\.0\.1:)\d+",
    r"[\d.]+(?= seconds)",
    rf"(?<=directory: ).*(?=[/\\]{SAMPLE}[/\\]site)",
    r"The workflow will fail: it installs learnsite from this machine.*",
    r"Searched by words only.*",
]


@dataclass
class Step:
    typed: str
    shown: str = ""


def steps_in(markdown):
    """Return each `sh` block that is to be run, with the other block that follows it at once."""
    steps = []
    for before, block in pairwise(MarkdownIt().parse(markdown)):
        if block.type != "fence" or before.content.strip() == NOT_RUN:
            continue
        if block.info == "sh":
            steps.append(Step(block.content))
        else:
            assert before.info == "sh", f"No command prints this:\n{block.content}"
            steps[-1].shown = block.content
    return steps


def words_of(output):
    """Return the words that must agree. The page wraps long lines, as a terminal does."""
    for pattern in VARYING:
        output = re.sub(pattern, "", output)
    return output.replace("\\", "/").split()


def output_of(repo, typed):
    """Run one block, and return what it printed."""
    if not typed.startswith("learnsite "):
        with tempfile.TemporaryFile() as script:  # on Windows, a pipe of text would get CRLF
            script.write(typed.encode())
            script.seek(0)
            done = repo.call("sh", "-e", stdin=script)
        return done.stdout + done.stderr
    _, command, *arguments = shlex.split(typed)
    if command == "serve":
        return opening_of_serve(repo, arguments)
    done = repo.call(sys.executable, "-m", "learnsite", command, *arguments)
    return done.stdout + done.stderr


def opening_of_serve(repo, arguments):
    """Return what the server prints as it starts, after looking at what the page points out."""
    with repo.serve("learnsite", *arguments) as live:
        eventually(lambda: "Ctrl+C" in live.log, seconds=10)
        opening = live.log
        assert "decisions/0001-cents/" in live.get("solutions/retry/")
        assert "solutions/retry/" in live.get("decisions/0001-cents/")
    return opening


def test_the_tutorial_prints_what_it_shows_and_ends_ready_to_publish(tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")  # a program that opens nothing
    making_the_sample, *steps = steps_in(PAGE.read_text("utf-8"))
    assert output_of(Repo(tmp_path), making_the_sample.typed) == ""
    repo = Repo(tmp_path / SAMPLE)

    for step in steps:
        printed = output_of(repo, step.typed)
        assert words_of(printed) == words_of(step.shown), f"{step.typed}printed:\n{printed}"

    site = Site(repo.root / "site")
    assert "Add the tax last" in site.text("instructions/CLAUDE/")
    assert yaml.safe_load(repo.read("mkdocs.yml"))["site_url"] == "https://example.github.io/shop/"
    committed = repo.git("ls-files").split()
    assert ".github/workflows/pages.yml" in committed
    assert "site/index.html" not in committed
    repo.run("sync", "--check")  # as the workflow does first
