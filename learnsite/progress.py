"""A one-line progress display for long work. It is shown only on a terminal, never in a log."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")

_PATIENCE_SECONDS = 0.5  # shorter work shows no line
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24


@dataclass
class _Line:
    is_enabled: bool = False
    work_began: float | None = None
    stage: str = ""
    steps: int = 0  # completed in the current stage
    next_draw_time: float = 0
    width: int = 0  # of the text now on the terminal


_line = _Line()


def enable() -> None:
    """Turn on progress if standard error is a terminal. It is off by default, for library use."""
    _line.is_enabled = sys.stderr.isatty()


def show_stage(stage: str) -> None:
    """Show a stage of the work that has no steps to count."""
    _enter_stage(stage)
    _draw(f"{stage}...")


def step(stage: str, total: int | None = None, *, as_bar: bool = False) -> None:
    """Count one step of a stage of the work. A bar suits a stage that takes minutes."""
    _enter_stage(stage)
    _line.steps += 1
    extent = f" of {total:,}" if total else ""
    bar = ""
    if as_bar and total:
        bar = f" [{'#' * (_BAR_WIDTH * _line.steps // total):-<{_BAR_WIDTH}}]"
    _draw(f"{stage}:{bar} {_line.steps:,}{extent}")


def counting(stage: str, items: Iterable[Item], total: int | None = None) -> Iterator[Item]:
    """Yield the items, and count a step for each."""
    for item in items:
        yield item
        step(stage, total)


def erase() -> None:
    """Clear the progress line to make room for other output. A later step redraws it."""
    if _line.width:
        _write(" " * _line.width)
        _line.width = 0


def end() -> None:
    """Clear the progress line and reset it, when the work is finished."""
    erase()
    _line.work_began = None
    _line.stage = ""


def _enter_stage(stage: str) -> None:
    if _line.work_began is None:
        _line.work_began = time.monotonic()
    if stage != _line.stage:
        _line.stage = stage
        _line.steps = 0
        _line.next_draw_time = _line.work_began + _PATIENCE_SECONDS


def _draw(text: str) -> None:
    if _line.is_enabled and time.monotonic() >= _line.next_draw_time:
        _write(text.ljust(_line.width))
        _line.width = len(text)
        _line.next_draw_time = time.monotonic() + _REDRAW_SECONDS


def _write(text: str) -> None:
    """Overwrite the progress line. Spaces and a carriage return work on every terminal."""
    print(text, end="\r", file=sys.stderr, flush=True)
