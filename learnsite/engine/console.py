"""What a build says. Warnings and errors go to MkDocs' log, where strict mode counts them."""

from __future__ import annotations

import math
import time
from collections import Counter

from mkdocs.plugins import get_plugin_logger

from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem
from learnsite.source.option_schema import LAYOUTS
from learnsite.source.options import Options
from learnsite.text.words import count

log = get_plugin_logger("learnsite")
QUIET_SECONDS = 2


class Progress:
    """A count of steps, which says how far it is once they have taken a while."""

    def __init__(self, message: str, total: int | None = None) -> None:
        self._message = message
        self._total = total
        self._done = 0
        self._last_said = time.monotonic()

    def step(self) -> None:
        """Count one step, and print the count if nothing was printed for a while."""
        self._done += 1
        if time.monotonic() - self._last_said < QUIET_SECONDS:
            return
        self._last_said = time.monotonic()
        extent = f"of {self._total:,}" if self._total else "so far"
        log.info(f"{self._message}: {self._done:,} {extent}")

    def finish(self) -> None:
        """Print nothing more, even if further steps are counted."""
        self._last_said = math.inf


def summary(catalog: Catalog, options: Options) -> list[str]:
    """Return the lines that say what was found, and what was left out."""
    from learnsite.source.publishing import GIT_IGNORED

    kinds_by_system: dict[str, Counter[str]] = {}
    for entry in catalog.entries:
        kinds_by_system.setdefault(entry.system, Counter())[entry.kind] += 1
    lines = []
    for system, kinds in kinds_by_system.items():
        counts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items())
        lines.append(f"Found in {system}: {counts}")
    if not kinds_by_system:
        places = ", ".join(path for paths in catalog.places.values() for path in paths)
        lines.append(f"Found nothing to publish. Looked in: {places}")
    for reason, number in Counter(catalog.withheld.values()).items():
        hint = "; `include_ignored: true` publishes them" if reason == GIT_IGNORED else ""
        lines.append(f"Left out {count(number, 'source')}: {reason}{hint}")
    if unread := catalog.unread_layouts:
        lines.append(
            f"Seen, and not enabled: {', '.join(sorted(unread, key=LAYOUTS.index))}. "
            f"To publish them, give the plugin the option `{options.line_enabling(unread)}`"
        )
    return lines


def say(lines: list[str]) -> None:
    """Log each line as information."""
    for line in lines:
        log.info(line)


def problems(reported: list[Problem]) -> None:
    """Log each error and warning. The rest are only counted, unless the log is verbose."""
    log_by_severity = {"error": log.error, "warning": log.warning, "info": log.debug}
    minor: Counter[str] = Counter()
    for problem in reported:
        if problem.code == "no-history":  # it concerns the whole site, so it is always shown
            log.info(f"{problem.message} {problem.remedy}")
            continue
        log_by_severity[problem.severity](str(problem))
        if problem.severity == "info":
            minor[problem.code] += 1
    if minor:
        listed = ", ".join(f"{number} {code}" for code, number in minor.most_common())
        log.info(f"For information: {listed}. `learnsite check` lists them.")
