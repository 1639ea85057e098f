"""What `serve` opens with, and the progress line."""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest

from tests.harness import eventually

# This runs learnsite with no patience, so that work of any length shows its progress.
IMPATIENT = """
import runpy
from learnsite import progress
progress._PATIENCE_SECONDS = 0
runpy.run_module("learnsite", run_name="__main__")
"""


def test_serve_opens_with_what_it_found_and_the_address_and_then_a_few_problems(repo):
    links = "".join(f"[gone](gone-{number}.md)\n\n" for number in range(8))
    repo.write({".atl/wiki/a.md": links, ".atl/wiki/b.md": "Text."})
    with repo.serve("learnsite") as live:
        eventually(lambda: "more problems" in live.log)
        opening, problems = live.log.split("Press Ctrl+C to stop.\n\n")
    assert "Found in atl: 2 wiki pages\n" in opening
    assert opening.endswith(f"Serving on {live.url}\n")
    assert "gone-0.md" not in opening
    assert "Watching" not in opening
    *shown, rest = problems.splitlines()
    assert [line.partition(":")[0] for line in shown] == ["warning"] * 5
    assert rest == "`learnsite check` lists 3 more problems."


def test_serve_takes_the_next_free_port_and_opens_the_browser_there(repo, tmp_path, monkeypatch):
    repo.write({".atl/wiki/a.md": "Text."})
    opened = tmp_path / "opened"
    browser = tmp_path / "browser.py"
    browser.write_text(f"import sys\nopen({str(opened)!r}, 'w').write(sys.argv[1])\n", "utf-8")
    monkeypatch.setenv("BROWSER", f'"{sys.executable}" "{browser}" %s')
    with ExitStack() as stack:
        with suppress(OSError):  # if another program has the port, that serves as well
            stack.enter_context(socket.create_server(("127.0.0.1", 8000)))
        live = stack.enter_context(repo.serve("learnsite", "--open", at_own_address=True))
        assert re.fullmatch(r"http://127\.0\.0\.1:80(?!00)\d\d/", live.url)
        assert "Text." in live.get("wiki/a/")
        eventually(lambda: opened.exists() and opened.read_text("utf-8") == live.url)


@pytest.mark.parametrize("asked_in", ["flag", "mkdocs.yml"])
def test_serve_takes_no_other_port_than_the_one_that_was_asked_for(repo, asked_in):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        flags = ["-a", address]
        if asked_in == "mkdocs.yml":
            repo.configure(site={"dev_addr": address})
            flags = []
        done = repo.run("serve", *flags, status=3)
    assert "the address is in use. Choose another with -a." in done.stderr


def test_a_server_that_cannot_start_says_why(repo):
    repo.write({".atl/wiki/a.md": "[gone](gone.md)"}).configure(site={"strict": True})
    done = repo.run("serve", status=None)
    assert done.returncode != 0
    assert "gone.md" in done.stderr
    assert "Serving on" not in done.stderr


def on_a_terminal(repo, *arguments):
    """Return all that a command writes to a terminal."""
    pty = pytest.importorskip("pty", reason="Windows has no pseudo-terminals")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-c", IMPATIENT, *arguments]
    with subprocess.Popen(command, cwd=repo.root, stdout=theirs, stderr=theirs):
        os.close(theirs)
        written = b""
        with suppress(OSError):  # by which Linux tells that the other end is closed
            while chunk := os.read(ours, 4096):
                written += chunk
    os.close(ours)
    return written.decode()


def left_on_screen(written):
    """Return the lines that a terminal shows in the end."""
    lines = []
    for line in written.split("\r\n"):
        shown = ""
        for text in line.split("\r"):
            shown = text + shown[len(text) :]
        lines.append(shown.rstrip())
    return lines


@pytest.mark.parametrize("command", ["build", "list"])
def test_progress_is_one_line_on_a_terminal_and_none_in_a_log(repo, tmp_path, command):
    repo.write({".atl/wiki/a.md": "[gone](gone.md)", ".atl/wiki/b.md": "Text."})
    arguments = ["build", "-d", tmp_path / "site"] if command == "build" else ["list"]
    written = on_a_terminal(repo, *arguments)
    assert "Reading notes: 1\r" in written
    stages = re.compile("Reading|Following|Indexing|Rendering|Writing|Finishing")
    assert not stages.search("\n".join(left_on_screen(written)))

    logged = repo.call(sys.executable, "-c", IMPATIENT, *arguments)
    assert not stages.search(logged.stdout + logged.stderr)
