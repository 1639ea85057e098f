"""Noticing in `serve` that anything which was read, or looked for, has changed.

The system's file events make that quick. They are lost on some mounts and past its limits, so we also keep looking.
"""

from __future__ import annotations

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from learnsite.repo.places import path_inside
from learnsite.repo.seen import Seen

_PAUSE_SECONDS = 0.25
_IDLE_SHARE = 0.02  # of one core
_MAX_WATCHES = 32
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
        self._observer, self._watches = Observer(), dict[tuple[str, bool], ObservedWatch]()
        self._observed: tuple[Seen, int] | None = None
        self._replaced: set[str] = set()  # folders that have come, gone or moved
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
            path = path_inside(Path(os.fsdecode(full)), Path(seen.root))
            if path is None:
                continue
            if event.is_directory:
                self._replaced.add(path)
            if path in seen.files or (event.event_type != "modified" and path.rpartition("/")[0] in seen.folders):
                self._suspects.put(path)

    def _observe(self) -> None:
        seen, replaced, self._replaced = self._seen(), self._replaced, set()
        if not replaced and (seen, len(seen.files)) == self._observed:
            return
        self._observed = (seen, len(seen.files))
        wanted = {
            (f"{seen.root}/{folder}".rstrip("/"), deep): folder
            for folder, deep in folders_to_watch(list(seen.files)).items()
        }
        for key in list(self._watches):  # a watch goes with the folder that it was put on
            if key not in wanted or any(f"{wanted[key]}/".startswith(f"{path}/") for path in list(replaced)):
                with suppress(OSError, KeyError):
                    self._observer.unschedule(self._watches.pop(key))
        for folder, deep in wanted.keys() - self._watches.keys():
            with suppress(OSError):
                if os.path.isdir(folder):  # noqa: PTH112
                    self._watches[folder, deep] = self._observer.schedule(
                        self, folder, recursive=deep, event_filter=_CHANGES
                    )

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


def folders_to_watch(files: list[str]) -> dict[str, bool]:
    """A few folders that cover the files, each with whether to watch all below it.

    As narrow as may be: `.claude/` can hold whole checkouts, and the system's watches are shared with other programs.
    """
    below: dict[str, set[str]] = defaultdict(set)
    inside = (path for path in files if not os.path.isabs(path))  # noqa: PTH117 (called for every file)
    sources = (path for path in inside if not path.startswith(".git/") and not path.endswith(".gitignore"))
    for folder in {path.rpartition("/")[0] for path in sources}:
        while folder:
            below[folder.rpartition("/")[0]].add(folder)
            folder = folder.rpartition("/")[0]
    found = {"": False} | dict.fromkeys(below[""], True)
    while deep := [folder for folder, recursive in found.items() if recursive]:
        narrowest = min(deep, key=lambda folder: (len(below[folder]), folder))
        if len(found) + len(below[narrowest]) > _MAX_WATCHES:
            break
        found |= {narrowest: False} | dict.fromkeys(below[narrowest], True)
    return found
