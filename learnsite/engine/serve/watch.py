"""Detects, in `serve`, a change to any file that the build read or looked for.

File system events make detection quick. They get lost on some mounts and beyond the system's
limits, so the watcher also polls.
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

from learnsite.source.config.repository_root import path_inside
from learnsite.source.observations import Observations
from learnsite.text.paths import folders_above

_MIN_POLL_SECONDS = 0.25
_MIN_POLL_SECONDS_AMONG_MANY = 1
_POLL_CPU_SHARE = 0.02  # the share of one core that polling may use
_MAX_WATCHES = 32
_GIT_LOGS = ".git/logs"  # changes on a commit or a checkout, and on little else
_MAX_WAIT_SECONDS = 2  # the limit on a burst of events, in case a writer never pauses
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
    """Calls `on_change` from a background thread when an observed file or folder changes."""

    def __init__(
        self,
        observations: Callable[[], Observations],
        on_change: Callable[[], None],
        lock: threading.Lock,
        quiet_seconds: float,
        *,
        is_one_of_many: bool,
    ) -> None:
        """`on_change` is called under the lock, once no event has come for `quiet_seconds`.

        One of many watchers only polls. Together they would use up the watches that the system
        allows a user, whose editor needs some too.
        """
        self._only_polls = is_one_of_many
        self._least_pause = _MIN_POLL_SECONDS_AMONG_MANY if is_one_of_many else _MIN_POLL_SECONDS
        self._observations = observations
        self._on_change = on_change
        self._lock = lock
        self._quiet_seconds = quiet_seconds
        self._event_paths: SimpleQueue[str] = SimpleQueue()
        self._observer = Observer()
        self._watches: dict[tuple[str, bool], ObservedWatch] = {}
        self._watched: Observations | None = None
        self._changed_folders: set[str] = set()  # folders that were created, deleted or moved
        self._next_poll = 0.0
        self._is_stopped = False

    def start(self) -> None:
        self._observer.start()
        self._update_watches()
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
                self._changed_folders.add(path)
            if self._may_matter(path, is_edit=event.event_type == "modified"):
                self._event_paths.put(path)

    def _may_matter(self, path: str, *, is_edit: bool) -> bool:
        """Return whether an event concerns an observed file, or the names in an observed folder.

        Other events are ignored, so that a busy log file cannot keep extending a burst.
        """
        observations = self._observations()
        if path in observations.files:
            return True
        return not is_edit and path.rpartition("/")[0] in observations.folders

    def _run(self) -> None:
        while not self._is_stopped:
            paths = self._collect_burst(max(0, self._next_poll - time.monotonic()))
            with self._lock:
                has_changed = self._observations().files_have_changed(paths)
                if has_changed:
                    self._on_change()
                    self._next_poll = time.monotonic() + _MIN_POLL_SECONDS
            if not has_changed and self._poll():
                self._collect_burst(self._quiet_seconds)  # the save may still be under way
                with self._lock:
                    if self._observations().files_have_changed():  # MkDocs may have built since
                        self._on_change()
            self._update_watches()

    def _collect_burst(self, timeout: float) -> set[str]:
        """Return the paths in the next burst of events, waiting up to `timeout` for it to start.

        Saving a file causes several events, and a checkout causes many.
        """
        paths = set[str]()
        with suppress(Empty):
            paths.add(self._event_paths.get(timeout=timeout))
            deadline = time.monotonic() + _MAX_WAIT_SECONDS
            while time.monotonic() < deadline:
                paths.add(self._event_paths.get(timeout=self._quiet_seconds))
        return paths

    def _poll(self) -> bool:
        """Check every file if a poll is due, and return whether that found a change."""
        if time.monotonic() < self._next_poll:
            return False
        with self._lock:
            started = time.thread_time()
            has_changed = self._observations().files_have_changed()
            pause = (time.thread_time() - started) / _POLL_CPU_SHARE
        self._next_poll = time.monotonic() + max(self._least_pause, pause)
        return has_changed

    def _update_watches(self) -> None:
        """Add and remove file system watches to match the files that are now observed."""
        if self._only_polls:
            return
        with self._lock:  # so that no build is half done
            observations = self._observations()
            if observations is self._watched and not self._changed_folders:
                return
            files = list(observations.files)
        self._watched = observations
        changed_folders, self._changed_folders = self._changed_folders, set()
        wanted = {*folders_to_watch(files).items(), (_GIT_LOGS, False)}
        for folder, is_recursive in list(self._watches):
            # A watch follows its folder, so it must be renewed if the folder is moved or replaced.
            has_moved = not changed_folders.isdisjoint([folder, *folders_above(folder)])
            if has_moved or (folder, is_recursive) not in wanted:
                with suppress(OSError, KeyError):  # the watch may be gone with its folder
                    self._observer.unschedule(self._watches.pop((folder, is_recursive)))
        for folder, is_recursive in wanted - self._watches.keys():
            full = Path(observations.root, folder)
            with suppress(OSError):  # past the system's limit, polling still finds the change
                if full.is_dir():
                    self._watches[folder, is_recursive] = self._observer.schedule(
                        self, str(full), recursive=is_recursive, event_filter=_CHANGES
                    )


def folders_to_watch(files: Iterable[str]) -> dict[str, bool]:
    """Return a few folders that cover the files, each with whether to watch it recursively.

    The watches are as narrow as possible: `.claude/` can contain whole checkouts, and the system's
    limit on watches is shared with other programs.
    """
    below: dict[str, set[str]] = defaultdict(set)
    for folder in {path.rpartition("/")[0] for path in filter(_is_source, files)}:
        while folder:
            below[folder.rpartition("/")[0]].add(folder)
            folder = folder.rpartition("/")[0]
    found = {"": False} | dict.fromkeys(below[""], True)
    while recursive_folders := [folder for folder, is_recursive in found.items() if is_recursive]:
        narrowest = min(recursive_folders, key=lambda folder: (len(below[folder]), folder))
        if len(found) + len(below[narrowest]) > _MAX_WATCHES:
            break
        found |= {narrowest: False} | dict.fromkeys(below[narrowest], True)
    return found


def _is_source(path: str) -> bool:
    is_git_file = path.startswith(".git/") or path.endswith(".gitignore")
    return not (is_git_file or os.path.isabs(path))  # noqa: PTH117 (it is called for every file)
