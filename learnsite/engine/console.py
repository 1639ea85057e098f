"""A build's console output. Warnings and errors go to MkDocs' log, so strict mode counts them."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain

from mkdocs.plugins import get_plugin_logger

from learnsite import progress
from learnsite.model.catalog import Catalog
from learnsite.model.kinds import KINDS
from learnsite.model.problem import Problem
from learnsite.source.config.option_schema import LAYOUTS
from learnsite.source.config.options import Options
from learnsite.source.privacy.policy import GIT_IGNORED, LOOKS_PRIVATE
from learnsite.text.strings import count

log = get_plugin_logger("learnsite")

_member = ContextVar("the member of a hub that the log is about", default="")
_STEPS_LOGGER = "mkdocs.commands"
_HINTS = {
    GIT_IGNORED: "; `include_ignored: true` publishes them",
    LOOKS_PRIVATE: "; `private: false` in a note's front matter publishes it",
}
_NOUNS = {
    "wiki": ("wiki page",),
    "instruction": ("instruction file",),
    "child": ("agent topic",),
    "knowledge": ("lesson",),
    "journal": ("journal entry", "journal entries"),
    "ledger": ("ledger page",),
}


def start_progress() -> None:
    """Show progress on a terminal, and keep it out of the way of MkDocs' log."""
    progress.enable()
    for handler in logging.getLogger("mkdocs").handlers:
        handler.addFilter(_name_the_member)
        handler.addFilter(_erase_progress)


@contextmanager
def speaking_of(member: str) -> Iterator[None]:
    """Make what this thread logs start with the name of a hub's member, unless that is ""."""
    token = _member.set(member)
    try:
        yield
    finally:
        _member.reset(token)


def _name_the_member(record: logging.LogRecord) -> bool:
    name = _member.get()
    if name and record.levelno < logging.WARNING and record.name.startswith(_STEPS_LOGGER):
        return False  # the hub's own build tells of these steps
    if name and not hasattr(record, "member"):  # each handler gets the same record
        problem = getattr(record, "problem", None)
        start = f"{name}/" if problem and problem.path != "." else f"{name}: "
        text = record.getMessage().removeprefix("learnsite: ")
        vars(record).update(msg=f"learnsite: {start}{text}", args=(), member=name)
    return True


def _erase_progress(record: logging.LogRecord) -> bool:
    progress.erase()
    return True


def summary(catalog: Catalog, options: Options) -> list[str]:
    """Return the lines that say what was found, and what was left out."""
    kinds_by_system: dict[str, Counter[str]] = {}
    for entry in catalog.entries:
        kinds_by_system.setdefault(entry.system, Counter())[entry.kind] += 1
    lines = []
    for system, kinds in kinds_by_system.items():
        counts = ", ".join(_counted(number, kind) for kind, number in kinds.items())
        lines.append(f"Found in {system}: {counts}")
    lines += left_out(catalog.withheld.values(), "source")
    lines += left_out(chain(*catalog.withheld_passages.values()), "passage")
    # With no entries, the warning `nothing-published` gives this line.
    if catalog.entries and (unread := catalog.unread_layouts):
        lines.append(
            f"Seen, and not enabled: {', '.join(sorted(unread, key=LAYOUTS.index))}. "
            f"To publish them, give the plugin the option `{options.line_enabling(unread)}`"
        )
    return lines


def left_out(reasons: Iterable[str], noun: str) -> list[str]:
    """Return one "Left out ..." line for each distinct reason, with its count."""
    return [
        f"Left out {count(number, noun)}: {reason}{_HINTS.get(reason, '')}"
        for reason, number in Counter(reasons).items()
    ]


def _counted(number: int, kind: str) -> str:
    """Return a count of entries with a noun that is clear out of context, as in "3 wiki pages"."""
    return count(number, *_NOUNS.get(kind, (KINDS[kind].label.lower(),)))


def say(lines: list[str]) -> None:
    """Log each line at the INFO level."""
    for line in lines:
        log.info(line)


def problems(reported: list[Problem]) -> None:
    """Log each error and warning. Info problems are only counted, unless the log is verbose."""
    log_by_severity = {"error": log.error, "warning": log.warning, "info": log.debug}
    info_counts: Counter[str] = Counter()
    for problem in reported:
        if problem.code == "no-history":  # it concerns the whole site, so it is always shown
            log.info(f"{problem.message} {problem.remedy}")
            continue
        text = str(problem).removeprefix(".:1: ")  # the root is not a useful location
        log_by_severity[problem.severity](text, extra={"problem": problem})
        if problem.severity == "info":
            info_counts[problem.code] += 1
    if info_counts:
        listed = ", ".join(f"{number} {code}" for code, number in info_counts.most_common())
        log.info(f"For information: {listed}. `learnsite check` lists them.")
