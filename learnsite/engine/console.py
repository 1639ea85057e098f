"""What a build says. Warnings and errors go to MkDocs' log, where strict mode counts them."""

from __future__ import annotations

import math
import time
from collections import Counter

from mkdocs.plugins import get_plugin_logger

from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem
from learnsite.text.words import count

log = get_plugin_logger("learnsite")
QUIET_SECONDS = 2


class Progress:
    """Counts steps, and says how far it is once they have taken a while."""

    def __init__(self, message: str, total: int | None = None) -> None:
        self.message, self.total, self.done, self.said = message, total, 0, time.monotonic()

    def step(self) -> None:
        self.done += 1
        if time.monotonic() - self.said >= QUIET_SECONDS:
            self.said = time.monotonic()
            log.info(
                f"{self.message}: {self.done:,}"
                + (f" of {self.total:,}" if self.total else " so far")
            )

    def finish(self) -> None:
        self.said = math.inf


def summary(catalog: Catalog) -> list[str]:
    from learnsite.source.publishing import GIT_IGNORED

    lines = []
    systems: dict[str, Counter[str]] = {}
    for entry in catalog.entries:
        systems.setdefault(entry.system, Counter())[entry.kind] += 1
    for system, kinds in systems.items():
        lines.append(
            f"Found in {system}: {', '.join(f'{number:,} {kind}' for kind, number in kinds.items())}"
        )
    if not systems:
        lines.append(
            f"Found nothing to publish. Looked in: {', '.join(p for paths in catalog.places.values() for p in paths)}"
        )
    for reason, number in Counter(catalog.withheld.values()).items():
        hint = "; `include_ignored: true` publishes them" if reason == GIT_IGNORED else ""
        lines.append(f"Left out {count(number, 'source')}: {reason}{hint}")
    return lines


def say(lines: list[str]) -> None:
    for line in lines:
        log.info(line)


def problems(reported: list[Problem]) -> None:
    say = {"error": log.error, "warning": log.warning, "info": log.debug}
    for problem in reported:
        if problem.code == "no-history":
            log.info(f"{problem.message} {problem.remedy}")
        else:
            say[problem.severity](str(problem))
    if minor := Counter(
        problem.code
        for problem in reported
        if problem.severity == "info" and problem.code != "no-history"
    ):
        listed = ", ".join(f"{number} {code}" for code, number in minor.most_common())
        log.info(f"For information: {listed}. `learnsite check` lists them.")
