"""Noticing in `serve` that anything which was read, or looked for, has changed.

The system's file events make that quick. They are lost on some mounts and past its limits, so we also keep looking.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from watchdog import events
from watchdog.observers import Observer

from learnsite.repo.seen import Seen

_PAUSE_SECONDS = 0.25
_IDLE_SHARE = 0.02  # of one core
_MAX_WAIT_SECONDS = 2  # for a writer that never pauses
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileModifiedEvent, events.FileCreatedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]

Update = Callable[[set[str] | None], None]  # takes the paths that may have changed, if those are known


class Watcher(events.FileSystemEventHandler):
    def __init__(self, seen: Callable[[], Seen], update: Update, lock: threading.Lock, quiet: float) -> None:
        """`update` is called under the lock, once there has been no event for `quiet` seconds."""
        self._seen, self._update, self._lock, self._quiet = seen, update, lock, quiet
        self._suspects: SimpleQueue[str] = SimpleQueue()
        self._observer, self._observed = Observer(), set[str]()
        self._stopped = False

    def start(self) -> None:
        self._observer.start()
        self._observe()
        threading.Thread(target=self._run, name="learnsite-watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        seen = self._seen()
        for full in filter(None, (event.src_path, event.dest_path)):
            path = os.path.relpath(os.fsdecode(full), seen.root).replace(os.sep, "/")
            if path in seen.files or (event.event_type != "modified" and path.rpartition("/")[0] in seen.folders):
                self._suspects.put(path)

    def _observe(self) -> None:
        """The top folders that hold sources. The whole root would take in node_modules and .git."""
        seen = self._seen()
        tops = {path.partition("/")[0] for path in list(seen.files) if "/" in path} - {"..", ".git"}
        for top in ("", *tops):
            with suppress(OSError):
                folder = f"{seen.root}/{top}".rstrip("/")
                if folder not in self._observed:
                    self._observed.add(folder)
                    self._observer.schedule(self, folder, recursive=bool(top), event_filter=_CHANGES)

    def _gather(self, patience: float) -> set[str]:
        """A save is several events, and a checkout many saves."""
        suspects = set[str]()
        with suppress(Empty):
            suspects.add(self._suspects.get(timeout=patience))
            deadline = time.monotonic() + _MAX_WAIT_SECONDS
            while time.monotonic() < deadline:
                suspects.add(self._suspects.get(timeout=self._quiet))
        return suspects

    def _run(self) -> None:
        next_look = 0.0
        while not self._stopped:
            suspects, missed = self._gather(max(0, next_look - time.monotonic())), False
            with self._lock:
                if suspects:
                    self._update(suspects)
                if time.monotonic() >= next_look:
                    started = time.thread_time()
                    missed = self._seen().changed()
                    next_look = time.monotonic() + max(_PAUSE_SECONDS, (time.thread_time() - started) / _IDLE_SHARE)
            if missed:
                self._gather(self._quiet)  # the save may still be under way
                with self._lock:
                    self._update(None)
            if suspects or missed:
                self._observe()
