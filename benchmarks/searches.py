"""The benchmarks of search: how often it is right, and what meaning costs."""

from __future__ import annotations

import os
import shutil
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from benchmarks import answers, measure
from benchmarks.answers import Question
from benchmarks.table import report, report_text

_FRESH = Path(__file__).with_name("fresh-questions.tsv")
_IN_THE_NOTES_WORDS = 60  # the first questions of the given file; the others are everyday ones
_QUERY = "why does the retry fail after a deploy"
_TIMED_SEARCHES = 5  # in each round


def measure_answers(program: Path, given: Path, unpack: Callable[[str], Path], rounds: int) -> None:
    """Report how often each search ranks the right note near the top, and how fast it is."""
    tuned, fresh = answers.questions_in(given), answers.questions_in(_FRESH)
    sets = {
        "first questions": tuned[:_IN_THE_NOTES_WORDS],
        "everyday questions": tuned[_IN_THE_NOTES_WORDS:],
        "fresh questions": [one for one in fresh if one.answers],
    }
    results: dict[str, dict[Question, list[str]]] = defaultdict(dict)
    for name in dict.fromkeys(one.corpus for one in [*tuned, *fresh]):
        questions = [one for one in [*tuned, *fresh] if one.corpus == name]
        repository = unpack(name)
        site = repository.with_name(f"{name} site")
        measure.run([program, "build", "-d", site], repository)
        results["the site"] |= answers.results_of_box(site, questions)
        results["words"] |= answers.results_of_command(program, repository, questions)
        measure.run([program, "index"], repository)
        results["words and meaning"] |= answers.results_of_command(program, repository, questions)
        phrases = answers.results_of_box(site, answers.phrases_in(repository, site))
        report_text(f"Phrases on the site, {name}", f"first: {answers.share(phrases, 1)}")
        _measure_warm(name, program, repository, rounds)
    for tool, found in results.items():
        for label, questions in sets.items():
            first, three = (answers.share({q: found[q] for q in questions}, top) for top in (1, 3))
            report_text(f"By {tool}, {label}", f"first: {first}; top three: {three}")
        silent = [not found[one] for one in fresh if not one.answers]
        report_text(f"By {tool}, no answer", f"says so: {sum(silent)} of {len(silent)}")


def measure_index(label: str, program: Path, repository: Path, rounds: int) -> None:
    """Report the time and memory of making the vectors, once, and then of searching with them."""
    measure.run([program, "search", _QUERY], repository)
    note = min((repository / ".atl/wiki").glob("topic-*.md"))
    original = note.read_bytes()
    runs = {"all notes": [measure.run([program, "index"], repository)]}
    note.write_bytes(original + b"\n\nOne more sentence.\n")
    runs["after one edit"] = [measure.run([program, "index"], repository)]
    note.write_bytes(original)
    report(f"`index`, {label}", runs)
    _measure_warm(label, program, repository, rounds)


def _measure_warm(label: str, program: Path, indexed: Path, rounds: int) -> None:
    """Time a warm search in a repository that has vectors, and in a copy that has none."""
    copy = shutil.copytree(indexed, indexed.with_name(f"{indexed.name} copy"), symlinks=True)
    folders = {"by words": copy, "with meaning": indexed}
    runs: dict[str, list[measure.Run]] = defaultdict(list)
    for _ in range(1 + rounds * _TIMED_SEARCHES):
        for name, folder in folders.items():
            runs[name].append(measure.run([program, "search", _QUERY], folder))
    runs["with meaning, by MCP"] = anyio.run(_ask_server, program, indexed, len(runs["by words"]))
    # The first of each has loaded what the others find ready.
    report(f"Warm search, {label}", {name: some[1:] for name, some in runs.items()})
    shutil.rmtree(copy)


async def _ask_server(program: Path, repository: Path, times: int) -> list[measure.Run]:
    environment = dict(os.environ)
    server = StdioServerParameters(
        command=str(program), args=["mcp"], cwd=repository, env=environment
    )
    runs = []
    async with Client(server) as client:
        for _ in range(times):
            started = time.perf_counter()
            result = await client.call_tool("search", {"query": _QUERY})
            runs.append(measure.Run(time.perf_counter() - started))
            if result.is_error:
                raise SystemExit(f"The MCP server failed in {repository}: {result.content}")
    return runs
