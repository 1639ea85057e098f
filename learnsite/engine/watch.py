"""Noticing in `serve` that anything which was read, or looked for, has changed.

The system's file events make that quick. They are lost on some mounts and past its limits, so we also keep looking.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from watchdog import events
from watchdog.observers import Observer

from learnsite.repo.seen import Seen

_PAUSE_SECONDS = 0.25
_IDLE_SHARE = 0.02  # of one core
_QUIET_SECONDS, _MAX_QUIETS = 0.05, 20  # a save is several events, and a checkout many saves
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileModifiedEvent, events.FileCreatedEvent, events.FileDeletedEvent, events.FileMovedEvent),
    *(events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent),
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, seen: Callable[[], Seen], update: Callable[[], None], lock: threading.Lock) -> None:
        self._seen, self._update, self._lock = seen, update, lock
        self._observer, self._observed = Observer(), set[str]()
        self._woken, self._stopped = threading.Event(), False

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
                self._woken.set()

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

    def _run(self) -> None:
        pause = _PAUSE_SECONDS
        while not self._stopped:
            changed = self._woken.wait(pause)
            for _ in range(_MAX_QUIETS * changed):
                self._woken.clear()
                if not self._woken.wait(_QUIET_SECONDS):
                    break
            with self._lock:
                if not changed:
                    started = time.thread_time()
                    changed = self._seen().changed()
                    pause = max(_PAUSE_SECONDS, (time.thread_time() - started) / _IDLE_SHARE)
                if changed and not self._stopped:
                    self._update()
            if changed:
                self._observe()
