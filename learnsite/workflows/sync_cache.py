"""Remembering that sync had nothing to do. A warm answer must not cost the imports of a cold one."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import astuple

from learnsite.model import Problem
from learnsite.repo.disk import Disk
from learnsite.repo.options import Options
from learnsite.repo.places import cache_folder, program_stamp, store
from learnsite.repo.seen import Seen
from learnsite.workflows.plan import Plan

_FILE = "sync-1.ndjson"  # the number is the format's version


def sync_if_needed(options: Options, disk: Disk, *, write: bool) -> Plan:
    file, key = cache_folder(options.root) / _FILE, [options.typed, program_stamp(), disk.git.ignored_paths()]
    with suppress(OSError, ValueError):
        data, digest = file.read_bytes().splitlines()
        if digest == _digest(data) and (kept := json.loads(data))["key"] == key:
            seen, ignored = Seen(**kept["seen"]), {path for path, answer in kept["asked"].items() if answer}
            if not seen.changed() and disk.git.would_ignore(kept["asked"]) == ignored:
                disk.seen.files |= seen.files
                disk.seen.folders |= seen.folders
                return Plan(problems=[Problem(*fields) for fields in kept["problems"]])

    from learnsite.workflows.sync import sync

    plan = sync(options, write=write, disk=disk)
    if not plan.changes and not plan.refused:
        problems = list(map(astuple, plan.problems))
        data = json.dumps({"key": key, "seen": vars(disk.seen), "asked": disk.git.asked, "problems": problems}).encode()
        store(file, [data, b"\n", _digest(data)])
    return plan


def _digest(data: bytes) -> bytes:
    return json.dumps(hashlib.sha256(data).hexdigest()).encode()
