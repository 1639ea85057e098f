"""Prints a Markdown table of medians. Each round runs every generator once, so that noise falls on all alike."""

from __future__ import annotations

import json
import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path
from statistics import median

import click

from benchmarks import corpus, measure, peers

BIN = Path(sys.executable).parent
PARTS = ("build", "serve", "commands", "ledger")
_CONFIG = {
    "mkdocs.yml": "site_name: Bench\ntheme: material\nplugins: [learnsite]\n",
    "docs/.gitkeep": "",
    ".gitignore": "site/\n",
}
_STOCK_LIMIT = 1000  # notes; its time grows with their square


def report(work: str, results: dict[str, list[measure.Run]]) -> None:
    """The first is the one that the others are compared with."""
    times = {name: median(run.seconds for run in runs) for name, runs in results.items()}
    for name, runs in results.items():
        own, peak = (max(getattr(run, key) for run in runs) for key in ("own_megabytes", "peak_megabytes"))
        memory = (
            "" if not peak else f"{own:.0f} MB, a child {peak:.0f} MB" if peak > own + 50 > 50 else f"{peak:.0f} MB"
        )
        print(
            f"| {work} | {name} | {times[name]:.2f} | {times[name] / next(iter(times.values())):.2f} | {memory} |",
            flush=True,
        )


def builds(label: str, ours: Path, small: bool, rounds: int) -> None:
    others = {"Zensical": (peers.zensical, [BIN / "zensical", "build"])}
    if small:
        others["stock MkDocs"] = (peers.stock, [BIN / "mkdocs", "build"])
    if hugo := shutil.which("hugo"):
        others["Hugo, bare"] = (peers.hugo, [hugo])
    for name, (lay_out, _) in others.items():
        lay_out(ours, ours.with_name(f"{ours.name} {name}"))
    results: dict[str, list[measure.Run]] = {}
    for _ in range(rounds):
        peers.make_cold(ours, Path(os.environ["XDG_CACHE_HOME"]))
        for name in ("learnsite", "learnsite, nothing changed"):
            results.setdefault(name, []).append(measure.run([BIN / "mkdocs", "build"], ours))
        for name, (_, command) in others.items():
            peers.make_cold(folder := ours.with_name(f"{ours.name} {name}"))
            results.setdefault(name, []).append(measure.run(command, folder))  # type: ignore[arg-type]
    report(f"Build, {label}", results)


def serves(label: str, ours: Path, small: bool, rounds: int) -> None:
    note = min((ours / ".atl/wiki").glob("*.md"))
    sites = {"learnsite": (ours, note, f"wiki/{note.stem}/")}
    if small:
        peers.stock(ours, stock := ours.with_name(f"{ours.name} served"))
        sites["stock MkDocs"] = (stock, stock / "docs/atl/wiki" / note.name, f"atl/wiki/{note.stem}/")
    results = {}
    for name, (folder, file, page) in sites.items():
        with measure.serving(BIN / "mkdocs", folder) as server:
            idle = server.idle_percent()
            results[f"{name} ({idle:.0f}% of a core idle)"] = [
                measure.Run(server.edit(file, page), 0, 0) for _ in range(rounds)
            ]
    report(f"Edit to new page, {label}", results)


def commands(label: str, ours: Path, rounds: int) -> None:
    results: dict[str, list[measure.Run]] = {}
    for number in range(1 + 5 * rounds):
        event = {"session_id": f"s{number}", "tool_name": "Edit", "tool_input": {"file_path": "src/module1.py"}}
        for line in ("mkdocs --version", "learnsite sync --check", "learnsite search baba", "learnsite hook run"):
            run = measure.run(
                [BIN / line.split()[0], *line.split()[1:]], ours, json.dumps(event).encode() * ("hook" in line)
            )
            results.setdefault(f"`{line}`", []).extend([run] if number else [])  # the first round warms the cache
    report(f"Warm command, {label}", results)


def ledger(folder: Path) -> None:
    writer, file = corpus.Writer(1), folder / ".learning-ledger/raw/2026-01-05.ndjson"
    file.parent.mkdir(parents=True)
    with file.open("w") as stream:
        stream.writelines(corpus.event_line(writer, "2026-01-05", number) for number in range(500_000))
    for line in ("query --json", "maintain --now 2026-01-13"):
        report(
            "A day of 500,000 events",
            {f"`ledger {line.split()[0]}`": [measure.run([BIN / "learnsite", "ledger", *line.split()], folder)]},
        )


@click.command()
@click.option("--notes", "sizes", multiple=True, type=int, default=[1000, 10_000])
@click.option("--only", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
@click.option("--rounds", default=3)
def main(sizes: tuple[int, ...], parts: tuple[str, ...], rounds: int) -> None:
    print("| Work | Tool | Seconds | Ratio | Peak memory |\n|---|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        os.environ.update(XDG_CACHE_HOME=str(scratch / "cache"), NO_MKDOCS_2_WARNING="1")
        archive = Path(os.environ.get("LEARNSITE_CORPORA", "no-corpora"), "atl-team.tar.gz")
        if "build" in parts and archive.is_file():
            with tarfile.open(archive) as packed:
                packed.extractall(scratch, filter="data")
            corpus.write(scratch / "atl-team", _CONFIG)
            builds("atl-team", scratch / "atl-team", True, rounds)
        for size in sizes if set(parts) - {"ledger"} else ():
            ours, label, small = scratch / str(size), f"{size:,} notes", size <= _STOCK_LIMIT
            corpus.generate(ours, size)
            corpus.write(ours, _CONFIG)
            measure.run([BIN / "learnsite", "sync"], ours)
            if "build" in parts:
                builds(label, ours, small, rounds)
            shutil.rmtree(ours / "site", ignore_errors=True)
            if "commands" in parts and small:
                commands(label, ours, rounds)
            if "serve" in parts:
                serves(label, ours, small, rounds)
        if "ledger" in parts:
            ledger(scratch / "ledger")


main()
