"""A pure function's results, which another process may work out ahead of time."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar

Argument = TypeVar("Argument", bound=Hashable)
Result = TypeVar("Result")


class Memo(Generic[Argument, Result]):
    def __init__(self, function: Callable[[Argument], Result]) -> None:
        self.function = function
        self.expected: dict[Argument, Callable[[], Result]] = {}  # each waits for its result
        self._remembered = lru_cache(maxsize=100_000)(self._result)

    def __call__(self, argument: Argument) -> Result:
        return self._remembered(argument)

    def _result(self, argument: Argument) -> Result:
        wait = self.expected.pop(argument, None)
        return wait() if wait else self.function(argument)
