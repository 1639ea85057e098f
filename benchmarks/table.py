"""Printing the rows of the table of results."""

from __future__ import annotations

from statistics import median

from benchmarks import measure


def report(work: str, results: dict[str, list[measure.Run]]) -> None:
    """Print a table row for each result. The ratio is relative to the first result."""
    times = {name: median(run.seconds for run in runs) for name, runs in results.items()}
    for name, runs in results.items():
        programs = dict.fromkeys(program for run in runs for program in run.megabytes)
        memory = ", ".join(
            f"{p} {max(run.megabytes.get(p, 0) for run in runs):,.0f} MB" for p in programs
        )
        spread = f"{min(run.seconds for run in runs):.2f} to {max(run.seconds for run in runs):.2f}"
        ratio = times[name] / next(iter(times.values()))
        print(
            f"| {work} | {name} | {times[name]:.2f} | {spread} | {ratio:.2f} | {memory} |",
            flush=True,
        )


def report_text(work: str, text: str) -> None:
    """Print a table row that has text instead of times."""
    print(f"| {work} | {text} | | | | |", flush=True)
