"""Collecting the problems that reading meets, also when that reading is cached."""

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
    """All that a cached reader may do besides returning its result."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def report(
        self, severity: Severity, code: str, path: str, line: int, message: str, remedy: str
    ) -> None:
        self.problems.append(Problem(severity, code, path, line, message, remedy))

    def day(self, typed: str, path: str, line: int) -> str | None:
        """Return a typed date as YYYY-MM-DD. One that is unclear is reported, never guessed."""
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
    """Cache a function by all but its first argument. Its problems are reported at every call."""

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
