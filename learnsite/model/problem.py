"""The types that report a problem with a file: Problem, Finding and Refusal."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from learnsite.errors import LearnsiteError
from learnsite.model.problem_codes import CODES

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")


@dataclass(frozen=True, slots=True)
class Problem:
    """One problem at a line of a file. Its fields are public, in JSON and the Python API."""

    severity: Severity
    code: str
    path: str
    line: int
    message: str
    remedy: str
    target: str = ""  # the path, note or block that it is about, if that is not its own file

    def __post_init__(self) -> None:
        assert self.code in CODES, f"Add '{self.code}' to model/problem_codes.py."

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message} {self.remedy} [{self.code}]"


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    line: int


@dataclass(frozen=True, slots=True)
class Finding(Problem):
    """A group of problems that one action would fix, shown as the worst. Its fields are public."""

    places: tuple[Place, ...] = ()  # of all the problems, the worst one's first
    ignore: str = ""  # the line of mkdocs.yml that would silence it
    repository: str | None = None  # in a hub, the member whose root the paths start at


class Refusal(LearnsiteError):
    """A file cannot be read, or cannot be rewritten safely.

    The exception carries no path. The code that catches it supplies one with `at`.
    """

    def __init__(self, code: str, message: str, remedy: str, line: int = 1) -> None:
        super().__init__(f"{message} {remedy}")
        self.code = code
        self.message = message
        self.remedy = remedy
        self.line = line

    def at(self, path: str) -> Problem:
        """Return the refusal as an error in the given file."""
        printable = path.encode(errors="replace").decode()  # the name may be in another encoding
        return Problem("error", self.code, printable, self.line, self.message, self.remedy)
