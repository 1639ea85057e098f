"""Run the benchmarks, and print a Markdown table of median times.

Each round runs every tool once, so that noise affects all of them equally.
"""

from __future__ import annotations

import os
import shutil
import sys
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from benchmarks import browser, claims, corpus, extremes, hub, measure, peers, searches, warm
from benchmarks.table import report, report_text

BIN = Path(sys.executable).parent
PARTS = (
    "corpora",
    "build",
    "search",
    "answers",
    "index",
    "claims",
    "commands",
    "real-commands",
    "history",
    "serve",
    "memory",
    "limits",
    "ledger",
    "hub",
    "join",
)
_CONFIG = {
    "mkdocs.yml": "site_name: Bench\ntheme: material\nplugins: [learnsite]\n",
    "docs/.gitkeep": "",
    ".gitignore": "site/\n",
}
_STOCK_LIMIT = 1000  # the most notes to run stock MkDocs on, since its time is quadratic
_CORPORA = Path(os.environ.get("LEARNSITE_CORPORA", "no-corpora")).absolute()
_QUESTIONS = Path(os.environ.get("LEARNSITE_QUESTIONS", _CORPORA.with_name("questions.tsv")))
_CLAIMS = Path(os.environ.get("LEARNSITE_CLAIMS", _CORPORA.with_name("claims.tsv")))
_CLONES = Path(os.environ.get("LEARNSITE_CLONES", "no-clones")).absolute()


def measure_builds(
    label: str, repo: Path, build: measure.Command, small: bool, rounds: int
) -> None:
    """Compare cold builds. Stock MkDocs takes minutes, so it runs once."""
    others = {"Zensical": (peers.zensical, [BIN / "zensical", "build"])}
    if small:
        others["stock MkDocs"] = (peers.stock, [BIN / "mkdocs", "build"])
    if hugo := shutil.which("hugo"):
        others["Hugo, bare"] = (peers.hugo, [hugo])
    for name, (lay_out, _) in others.items():
        lay_out(repo, repo.with_name(f"{repo.name} {name}"))
    results: dict[str, list[measure.Run]] = {}
    for _ in range(rounds):
        peers.make_cold(repo, Path(os.environ["XDG_CACHE_HOME"]))
        results.setdefault("learnsite", []).append(measure.run(build, repo))
        for name, (_, command) in others.items():
            peers.make_cold(folder := repo.with_name(f"{repo.name} {name}"))
            results.setdefault(name, []).append(measure.run(command, folder))  # type: ignore[arg-type]
        others.pop("stock MkDocs", None)
    report(f"Build, {label}", results)


def measure_serve(label: str, repo: Path, small: bool, rounds: int) -> None:
    """Measure a server's start-up, its idle CPU, and the time from an edit to the new page."""
    wiki, ticket = min((repo / ".atl/wiki").glob("*.md")), min((repo / ".tickets").iterdir())
    results: dict[str, list[measure.Run]] = defaultdict(list)
    corpus.write(repo, {"docs/guide.md": f"# Guide\n\nSee [a note](wiki/{wiki.name}).\n"})
    peers.make_cold(repo, Path(os.environ["XDG_CACHE_HOME"]))
    with measure.serving(BIN / "mkdocs", repo) as server:
        cold = measure.Run(server.seconds_to_start)
    with ExitStack() as stack:
        server = stack.enter_context(measure.serving(BIN / "mkdocs", repo))
        warm_start = measure.Run(server.seconds_to_start)
        report(f"Starting a server, {label}", {"cold": [cold], "warm": [warm_start]})
        report_text(f"Idle server, {label}", f"{server.idle_percent():.1f}% of a core")
        if small:
            peers.stock(repo, folder := repo.with_name(f"{repo.name} served"))
            stock = stack.enter_context(measure.serving(BIN / "mkdocs", folder))
        for number in range(rounds):
            for _ in range(3):
                results["learnsite, a wiki page"].append(server.edit(wiki, f"wiki/{wiki.stem}/"))
                results["learnsite, a ticket"].append(
                    server.edit(ticket / "ticket.md", f"tickets/{ticket.name}/")
                )
            new = wiki.with_stem(f"new{number}")
            results["learnsite, a new note"].append(server.edit(new, f"wiki/{new.stem}/"))
            renamed = server.rename(new, f"moved{number}", f"wiki/moved{number}/")
            results["learnsite, a rename"].append(renamed)
            results["learnsite, a commit"].append(server.commit(wiki, f"wiki/{wiki.stem}/"))
            if small:
                results["stock MkDocs"].append(
                    stock.edit(folder / "docs/atl/wiki" / wiki.name, f"atl/wiki/{wiki.stem}/")
                )
    report(f"Edit to new page, {label}", results)


def measure_memory(label: str, repo: Path) -> None:
    """Report a server's memory over fifty changes: edits, new notes, renames and commits."""
    wikis = sorted((repo / ".atl/wiki").glob("topic-*.md"))
    with measure.serving(BIN / "mkdocs", repo) as server:
        server.pauses = False  # quick changes leave the most garbage
        sizes = [server.megabytes()]
        for number, wiki in enumerate(wikis[:10]):
            new = wiki.with_stem(f"added{number}")
            server.edit(wiki, f"wiki/{wiki.stem}/")
            server.commit(wiki, f"wiki/{wiki.stem}/")
            server.edit(new, f"wiki/{new.stem}/")
            server.rename(new, f"renamed{number}", f"wiki/renamed{number}/")
            last = server.edit(wiki, f"wiki/{wiki.stem}/")
            server.wait_until_idle()
            sizes.append(server.megabytes())
    every_tenth = ", ".join(f"{size:.0f}" for size in sizes[::2])
    peak = last.megabytes["mkdocs"]
    report_text(
        f"Server's memory, {label}",
        f"MB after 0, 10 ... 50 changes: {every_tenth}; peak {peak:.0f}",
    )


def measure_search(label: str, repo: Path) -> None:
    """Measure the download size of the first search, for common and for rare words."""
    measure.run([BIN / "mkdocs", "build"], repo)
    for rank in (1, 10, 100, 1000):
        word = corpus.Writer(1).vocabulary[rank - 1]
        sizes = [
            browser.search_kilobytes(repo / "site", word, key_by_key=typed)
            for typed in (False, True)
        ]
        report_text(
            f"First search result, {label}",
            f"word {rank:,} by frequency: {sizes[0]:.0f} KB, typed {sizes[1]:.0f} KB",
        )


def unpack(name: str, folder: Path) -> Path:
    """Unpack a corpus into a folder, and return its path."""
    with tarfile.open(_CORPORA / f"{name}.tar.gz") as packed:
        packed.extractall(folder, filter="data")
    return folder / name


def unpack_all(folder: Path, work: str) -> bool:
    """Unpack every corpus. If there is none, report that for some work, and return False."""
    archives = sorted(_CORPORA.glob("*.tar.gz"))
    for archive in archives:
        unpack(archive.name.removesuffix(".tar.gz"), folder)
    if not archives:
        report_text(work, "not measured: $LEARNSITE_CORPORA holds no archive")
    return bool(archives)


def measure_real_builds(folder: Path, rounds: int) -> None:
    """Build all the corpora as the packages of one repository that has no configuration."""
    if not unpack_all(folder, "Build, the real corpora"):
        return
    label = f"{len(list(folder.rglob('*.md'))):,} real files"
    measure_builds(label, folder, [BIN / "learnsite", "build", "-d", "site"], True, rounds)


def measure_real_hub(folder: Path, rounds: int) -> None:
    """Measure the corpora as the members of a hub that has no configuration."""
    if not unpack_all(folder, "A hub"):
        return
    hub.measure_builds(BIN / "learnsite", folder, rounds)
    hub.measure_edits(BIN / "learnsite", folder, rounds)


def measure_answers(scratch: Path, rounds: int) -> None:
    """Report how often each search ranks the right note near the top."""
    if not _QUESTIONS.is_file():
        report_text("Right answers", "not measured: $LEARNSITE_QUESTIONS names no file")
        return
    unpack_here = partial(unpack, folder=scratch)
    searches.measure_answers(BIN / "learnsite", _QUESTIONS, unpack_here, rounds)


def measure_claims(scratch: Path, rounds: int) -> None:
    """Report how many stale and sound statements get a warning, and what that adds to `check`."""
    labelled = claims.statements_in(_CLAIMS) if _CLAIMS.is_file() else {}
    clones = {name: _CLONES / name.rpartition("/")[2] for name, _ in labelled}
    if not clones or not all(clone.is_dir() for clone in clones.values()):
        report_text("Claims", "not measured: it needs $LEARNSITE_CLAIMS and $LEARNSITE_CLONES")
        return
    warned: list[claims.Statement] = []
    folders = {}
    for (name, commit), statements in labelled.items():
        folders[name] = claims.check_out(clones[name], commit, scratch / commit)
        warned += claims.warned_of(BIN / "learnsite", folders[name], statements)
    for label, is_stale in (("stale", True), ("sound", False)):
        total = sum(one.is_stale is is_stale for some in labelled.values() for one in some)
        found = sum(one.is_stale is is_stale for one in warned)
        report_text(f"Claims, {label} statements", f"warned of {found} of {total}")
    name = max(folders, key=lambda one: len(list(folders[one].rglob("*.md"))))
    results: dict[str, list[measure.Run]] = defaultdict(list)
    for _ in range(rounds):
        for which in ("without", "with"):
            peers.make_cold(folders[name], Path(os.environ["XDG_CACHE_HOME"]))
            results[f"{which} claims"].append(claims.time_check(folders[name], which))
    report(f"Cold `check`, {name}", results)


def measure_limits(scratch: Path, rounds: int) -> None:
    """Measure cold builds of the extreme repositories, at quarter size and full size."""

    def cold(folder: Path) -> measure.Run:
        peers.make_cold(folder, Path(os.environ["XDG_CACHE_HOME"]))
        return measure.run([BIN / "mkdocs", "build"], folder)

    cases = {
        "Past the limits": {
            "an empty repository": {},
            "a larger note and an alias bomb": extremes.past_the_limits(),
        }
    }
    for work, make in extremes.CASES.items():
        cases[work] = {
            name: make(corpus.Writer(1), share)
            for name, share in (("a quarter", 0.25), ("whole", 1))
        }
    for work, repositories in cases.items():
        for name, files in repositories.items():
            corpus.write(scratch / name, files | _CONFIG)
        runs = [{name: cold(scratch / name) for name in repositories} for _ in range(rounds)]
        report(work, {name: [each[name] for each in runs] for name in repositories})
        shutil.rmtree(scratch)


def measure_commands(label: str, repo: Path, rounds: int) -> None:
    """Compare each command's time after one edit with its cold time."""
    for name, results in warm.runs(BIN / "learnsite", repo, rounds):
        report(f"`{name}`, {label}", results)


def measure_real_commands(scratch: Path, rounds: int) -> None:
    """Measure the commands in the clone that has the most notes."""
    clones = [folder.parent for folder in _CLONES.glob("*/.git")]
    if not clones:
        report_text("Commands, a real repository", "not measured: it needs $LEARNSITE_CLONES")
        return
    clone = max(clones, key=lambda one: len(list(one.rglob("*.md"))))
    measure_commands(clone.name, claims.check_out(clone, "HEAD", scratch / clone.name), rounds)


def measure_history(label: str, repo: Path, rounds: int) -> None:
    """Measure `commits: diffs` after many notes were revised."""
    corpus.revise(repo)
    cold: dict[str, list[measure.Run]] = defaultdict(list)
    for _ in range(rounds):
        for shown in ("subjects", "diffs"):
            plugins = f"plugins: [learnsite: {{commits: {shown}}}]"
            config = _CONFIG["mkdocs.yml"].replace("plugins: [learnsite]", plugins)
            corpus.write(repo, {"mkdocs.yml": config})
            peers.make_cold(repo, Path(os.environ["XDG_CACHE_HOME"]))
            cold[f"`commits: {shown}`"].append(measure.run([BIN / "mkdocs", "build"], repo))
    report(f"Cold build with history, {label}", cold)


def measure_ledger(folder: Path) -> None:
    """Measure `ledger query` and `ledger maintain` on one day of 500,000 events."""
    writer, file = corpus.Writer(1), folder / ".learning-ledger/raw/2026-01-05.ndjson"
    file.parent.mkdir(parents=True)
    with file.open("w") as stream:
        stream.writelines(
            corpus.event_line(writer, "2026-01-05", number) for number in range(500_000)
        )
    for line in ("query --json", "maintain --now 2026-01-13"):
        arguments = line.split()
        run = measure.run([BIN / "learnsite", "ledger", *arguments], folder)
        report("A day of 500,000 events", {f"`ledger {arguments[0]}`": [run]})


def measure_generated(folder: Path, size: int, parts: tuple[str, ...], rounds: int) -> None:
    """Generate a repository of `size` notes, and run the chosen benchmarks on it."""
    label = f"{size:,} notes"
    is_small = size <= _STOCK_LIMIT
    corpus.generate(folder, size)
    corpus.write(folder, _CONFIG)
    measure.run([BIN / "learnsite", "sync"], folder)
    if "build" in parts:
        measure_builds(label, folder, [BIN / "mkdocs", "build"], is_small, rounds)
    if "search" in parts:
        measure_search(label, folder)
    shutil.rmtree(folder / "site", ignore_errors=True)
    if "index" in parts:
        searches.measure_index(label, BIN / "learnsite", folder, rounds)
    if "commands" in parts:
        measure_commands(label, folder, rounds)
    if "serve" in parts:
        measure_serve(label, folder, is_small, rounds)
    if "memory" in parts:
        measure_memory(label, folder)
    if "history" in parts:  # last, since it adds commits
        measure_history(label, folder, rounds)


# The parts that make their own repositories. The others share the generated ones.
_STANDALONE: dict[str, Callable[[Path, int], None]] = {
    "answers": measure_answers,
    "claims": measure_claims,
    "real-commands": measure_real_commands,
    "corpora": measure_real_builds,
    "hub": measure_real_hub,
    "join": partial(hub.measure_joining, BIN / "learnsite"),
    "limits": measure_limits,
    "ledger": lambda folder, _: measure_ledger(folder),
}


@click.command()
@click.option("--notes", "sizes", multiple=True, type=int, default=[1000, 10_000])
@click.option("--only", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
@click.option("--rounds", default=3)
def main(sizes: tuple[int, ...], parts: tuple[str, ...], rounds: int) -> None:
    print("| Work | Tool | Seconds | Range | Ratio | Peak memory |\n|---|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(XDG_CACHE_HOME=str(scratch / "cache"), NO_MKDOCS_2_WARNING="1")
        for part, measure_part in _STANDALONE.items():
            if part in parts:
                measure_part(scratch / part, rounds)
        for size in sizes if set(parts) - _STANDALONE.keys() else ():
            measure_generated(scratch / str(size), size, parts, rounds)


main()
