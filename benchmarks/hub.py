"""Measuring a hub: its build, an edit in one member, and joining many built sites."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from benchmarks import browser, corpus, measure, peers
from benchmarks.table import report, report_text

_JOINED = 100  # sites
_NOTES_IN_EACH = 100
_WORD_RANKS = (1, 100)  # by frequency


def measure_builds(learnsite: Path, hub: Path, rounds: int) -> None:
    """Compare a hub's build with those of its members, one after the other."""
    members = sorted(hub.iterdir())
    for member in members:
        corpus.commit(member, "Start", "2026-01-05")
    output = hub.with_name(f"{hub.name} sites")
    results: dict[str, dict[str, list[measure.Run]]] = defaultdict(lambda: defaultdict(list))
    for _ in range(rounds):
        for name, folders in {"each member alone": members, "the hub": [hub]}.items():
            peers.make_cold(hub, output, Path(os.environ["XDG_CACHE_HOME"]))
            for state in ("Cold", "Warm"):
                builds = {one: _build(learnsite, output / one.name) for one in folders}
                results[state][name].append(_in_turn(builds))
    for state, runs in results.items():
        report(f"{state} build, {len(members)} real repositories", runs)
    kilobytes = browser.search_kilobytes(output / hub.name, "decision", key_by_key=False)
    report_text(f"First search result, {len(members)} real repositories", f"{kilobytes:,.0f} KB")


def _build(learnsite: Path, output: Path) -> measure.Command:
    return [learnsite, "build", "-d", output]


def _in_turn(commands: Mapping[Path, measure.Command]) -> measure.Run:
    """Run a command in each folder, and return their total time and their highest memory."""
    runs = [measure.run(command, folder) for folder, command in commands.items()]
    programs = {program for run in runs for program in run.megabytes}
    peaks = {name: max(run.megabytes.get(name, 0) for run in runs) for name in sorted(programs)}
    return measure.Run(sum(run.seconds for run in runs), peaks)


def measure_edits(learnsite: Path, hub: Path, rounds: int) -> None:
    """Compare an edit in a hub's server with one in the member's own, and count who reloads."""
    member = hub / "madr"
    note = min(member.glob("docs/decisions/0*.md"))
    page = f"decisions/{note.stem}/"
    results: dict[str, list[measure.Run]] = {}
    for name, folder, start in (("the member alone", member, ""), ("the hub", hub, "madr/")):
        log = hub.with_name("serve.log")
        with measure.serving(learnsite, folder, log) as server:
            results[name] = [server.edit(note, start + page) for _ in range(3 * rounds)]
            idle = server.idle_percent()
        report_text(
            f"Server, {name}", f"starts in {server.seconds_to_start:.1f} s; idle at {idle:.1f}%"
        )
    report("Edit to new page, in one of the real repositories", results)
    lines = log.read_text("utf-8").splitlines()
    reloaded = {line.partition(": ")[0] for line in lines if "Detected file changes" in line}
    report_text("Members that those edits reloaded", ", ".join(sorted(reloaded)))


def measure_joining(learnsite: Path, hub: Path, rounds: int) -> None:
    """Compare joining many built sites with building them, and measure a first search."""
    names = [f"member-{number}" for number in range(_JOINED)]
    for seed, name in enumerate(names, start=1):
        corpus.generate(hub / name, _NOTES_IN_EACH, seed)
    sites, joined = hub.with_name("built"), hub.with_name("joined")
    shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
    building = _in_turn({hub / name: _build(learnsite, sites / name) for name in names})
    joining = []
    for _ in range(rounds):
        shutil.rmtree(joined, ignore_errors=True)
        subprocess.run(["sync"], check=True)  # or it would wait for the earlier writes
        joining.append(measure.run([learnsite, "build", "--sites", sites, "-d", joined], hub))
    label = f"{_JOINED} sites of {_NOTES_IN_EACH} notes"
    report(label, {"building them": [building], "joining them": joining})
    for rank in _WORD_RANKS:
        word = corpus.Writer(1).vocabulary[rank - 1]
        kilobytes = browser.search_kilobytes(joined, word, key_by_key=False)
        report_text(f"First search result, {label}", f"word {rank:,}: {kilobytes:,.0f} KB")
