"""Noticing in `serve` that anything which was read, or looked for, has changed.

The system's file events make that quick. They are lost on some mounts and past its limits, so the
watcher also keeps looking.
"""

from __future__ import annotations

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from learnsite.source.config.places import path_inside
from learnsite.source.observations import Observations
from learnsite.source.paths import folders_above

_PAUSE_SECONDS = 0.25
_IDLE_SHARE = 0.02  # of one core
_MAX_WATCHES = 32
_GIT_LOGS = ".git/logs"  # where a commit or a checkout shows, and little else does
_MAX_WAIT_SECONDS = 2  # for a writer that never pauses
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileModifiedEvent,
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(
        self,
        observations: Callable[[], Observations],
        on_change: Callable[[], None],
        lock: threading.Lock,
        quiet_seconds: float,
    ) -> None:
        """`on_change` is called under the lock, once no event has come for `quiet_seconds`."""
        self._observations = observations
        self._on_change = on_change
        self._lock = lock
        self._quiet_seconds = quiet_seconds
        self._suspects: SimpleQueue[str] = SimpleQueue()
        self._observer = Observer()
        self._watches: dict[tuple[str, bool], ObservedWatch] = {}
        self._watched: Observations | None = None
        self._replaced: set[str] = set()  # the folders that have come, gone or moved
        self._next_look = 0.0
        self._is_stopped = False

    def start(self) -> None:
        self._observer.start()
        self._place_watches()
        threading.Thread(target=self._run, name="learnsite-watcher", daemon=True).start()

    def stop(self) -> None:
        self._is_stopped = True
        self._observer.stop()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        root = Path(self._observations().root)
        for full in filter(None, (event.src_path, event.dest_path)):
            path = path_inside(Path(os.fsdecode(full)), root)
            if path is None:
                continue
            if event.is_directory:
                self._replaced.add(path)
            if self._may_matter(path, is_edit=event.event_type == "modified"):
                self._suspects.put(path)

    def _may_matter(self, path: str, *, is_edit: bool) -> bool:
        """Another program's log must not keep us waiting for a pause."""
        observations = self._observations()
        if path in observations.files:
            return True
        return not is_edit and path.rpartition("/")[0] in observations.folders

    def _run(self) -> None:
        while not self._is_stopped:
            suspects = self._gather(max(0, self._next_look - time.monotonic()))
            with self._lock:
                has_changed = self._observations().files_have_changed(suspects)
                if has_changed:
                    self._on_change()
                    self._next_look = time.monotonic() + _PAUSE_SECONDS
            if not has_changed and self._look():
                self._gather(self._quiet_seconds)  # the save may still be under way
                with self._lock:
                    if self._observations().files_have_changed():  # MkDocs may have built since
                        self._on_change()
            self._place_watches()

    def _gather(self, patience: float) -> set[str]:
        """Return the paths of the next burst of events. A save is several, and a checkout many."""
        suspects = set[str]()
        with suppress(Empty):
            suspects.add(self._suspects.get(timeout=patience))
            deadline = time.monotonic() + _MAX_WAIT_SECONDS
            while time.monotonic() < deadline:
                suspects.add(self._suspects.get(timeout=self._quiet_seconds))
        return suspects

    def _look(self) -> bool:
        """If it is time to look at every file, return whether any has changed."""
        if time.monotonic() < self._next_look:
            return False
        with self._lock:
            started = time.thread_time()
            has_changed = self._observations().files_have_changed()
            pause = (time.thread_time() - started) / _IDLE_SHARE
        self._next_look = time.monotonic() + max(_PAUSE_SECONDS, pause)
        return has_changed

    def _place_watches(self) -> None:
        with self._lock:  # so that no build is half done
            observations = self._observations()
            if observations is self._watched and not self._replaced:
                return
            files = list(observations.files)
        self._watched = observations
        replaced, self._replaced = self._replaced, set()
        wanted = {*folders_to_watch(files).items(), (_GIT_LOGS, False)}
        for folder, is_deep in list(self._watches):
            # A watch goes with the folder that it was put on.
            has_moved = not replaced.isdisjoint([folder, *folders_above(folder)])
            if has_moved or (folder, is_deep) not in wanted:
                with suppress(OSError, KeyError):  # it may have ended with its folder
                    self._observer.unschedule(self._watches.pop((folder, is_deep)))
        for folder, is_deep in wanted - self._watches.keys():
            full = Path(observations.root, folder)
            with suppress(OSError):  # past the system's limit, looking still finds the change
                if full.is_dir():
                    self._watches[folder, is_deep] = self._observer.schedule(
                        self, str(full), recursive=is_deep, event_filter=_CHANGES
                    )


def folders_to_watch(files: Iterable[str]) -> dict[str, bool]:
    """Return a few folders that cover the files, each with whether to watch all below it.

    They are as narrow as may be: `.claude/` can hold whole checkouts, and the system's watches are
    shared with other programs.
    """
    below: dict[str, set[str]] = defaultdict(set)
    for folder in {path.rpartition("/")[0] for path in filter(_is_source, files)}:
        while folder:
            below[folder.rpartition("/")[0]].add(folder)
            folder = folder.rpartition("/")[0]
    found = {"": False} | dict.fromkeys(below[""], True)
    while deep := [folder for folder, is_deep in found.items() if is_deep]:
        narrowest = min(deep, key=lambda folder: (len(below[folder]), folder))
        if len(found) + len(below[narrowest]) > _MAX_WATCHES:
            break
        found |= {narrowest: False} | dict.fromkeys(below[narrowest], True)
    return found


def _is_source(path: str) -> bool:
    is_gits = path.startswith(".git/") or path.endswith(".gitignore")
    return not (is_gits or os.path.isabs(path))  # noqa: PTH117 (it is called for every file)
