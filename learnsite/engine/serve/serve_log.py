"""What `learnsite serve` prints: first what was found and the address, and then the problems."""

from __future__ import annotations

import logging
from typing import TextIO

from learnsite.text.strings import count

_MAX_STARTUP_PROBLEMS = 5  # more would push the address off the screen
_SERVER_LOGGER = "mkdocs.livereload"
_BUILD_LOGGER = "mkdocs.commands"


class ServeLog(logging.StreamHandler[TextIO]):
    """A log handler that holds back the first build's problems until the address is printed."""

    def __init__(self) -> None:
        super().__init__()
        self._held: list[logging.LogRecord] | None = []  # None once the server listens

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record).removeprefix("learnsite: ")
        return f"{record.levelname.lower()}: {text}" if _is_problem(record) else text

    def emit(self, record: logging.LogRecord) -> None:
        if self._held is None:
            if _is_problem(record) or not record.name.startswith(_BUILD_LOGGER):
                super().emit(record)
        elif _is_problem(record):
            self._held.append(record)
        elif record.name == _SERVER_LOGGER:
            self._announce(record)
        elif not record.name.startswith(_BUILD_LOGGER):
            super().emit(record)

    def close(self) -> None:
        """Close the handler. If the server never started, print all problems, as one says why."""
        self._print_held()
        super().close()

    def _announce(self, record: logging.LogRecord) -> None:
        """Print the server's address, and then the first few held problems.

        The server's other message is dropped: it lists only the folders that MkDocs watches.
        """
        if "://" not in record.getMessage():
            return
        without_time = record.getMessage().partition("] ")[2]
        print(f"\n{without_time}\nPress Ctrl+C to stop.", file=self.stream, flush=True)
        if self._held:
            print(file=self.stream)
            self._print_held(limit=_MAX_STARTUP_PROBLEMS)
        self._held = None

    def _print_held(self, limit: int | None = None) -> None:
        """Print the held problems. `limit` applies only to those that `learnsite check` lists."""
        held = self._held or []
        self._held = None
        listable = [record for record in held if hasattr(record, "problem")]
        listable.sort(key=lambda record: -record.levelno)
        shown = listable[:limit]
        for record in (*(other for other in held if not hasattr(other, "problem")), *shown):
            super().emit(record)
        if rest := len(listable) - len(shown):
            more = count(rest, "more problem")
            print(f"`learnsite check` lists {more}.", file=self.stream, flush=True)


def _is_problem(record: logging.LogRecord) -> bool:
    return record.levelno >= logging.WARNING
