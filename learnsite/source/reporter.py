"""Collecting the problems found while reading, even when the reading is cached."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

from learnsite.cache import cached
from learnsite.model.problem import Problem, Severity
from learnsite.text import dates

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_NO_DATE = ("", "unknown", "never", "none", "n/a", "-")


class Reporter:
    """A collector of problems. Reporting to it is the only side effect a cached reader may have."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def report(
        self, severity: Severity, code: str, path: str, line: int, message: str, remedy: str
    ) -> None:
        self.problems.append(Problem(severity, code, path, line, message, remedy))

    def day(self, typed: str, path: str, line: int) -> str | None:
        """Parse a date to YYYY-MM-DD, or return None. An unclear date is reported, not guessed."""
        if typed.strip().lower() in _NO_DATE:
            return None
        try:
            return dates.day(typed)
        except ValueError as error:
            message = f"{error} It is not shown."
            self.report("info", "unclear-date", path, line, message, "Write it as YYYY-MM-DD.")
            return None


def cached_reader(
    function: Callable[[Reporter, *Arguments], Result],
) -> Callable[[Reporter, *Arguments], Result]:
    """Cache a function that takes a `Reporter` first, keyed by its other arguments.

    The problems that it reported are reported again at every cache hit.
    """

    @cached
    def read(*arguments: *Arguments) -> tuple[Result, list[Problem]]:
        reporter = Reporter()
        return function(reporter, *arguments), reporter.problems

    @wraps(function)
    def read_and_report(reporter: Reporter, *arguments: *Arguments) -> Result:
        result, problems = read(*arguments)
        reporter.problems += problems
        return result

    return read_and_report
