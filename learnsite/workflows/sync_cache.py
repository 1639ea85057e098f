"""Remembering that sync had nothing to do. A warm answer must not cost the imports of a cold one."""

from __future__ import annotations

from dataclasses import astuple

from learnsite.model import Problem
from learnsite.repo.disk import Disk
from learnsite.repo.options import Options
from learnsite.repo.places import cache_folder, program_stamp, store_json, stored_json
from learnsite.repo.seen import Seen
from learnsite.workflows.plan import Plan

_FILE = "sync-1"  # the number is the format's version


def sync_if_needed(options: Options, disk: Disk, *, write: bool) -> Plan:
    file, key = cache_folder(options.root) / _FILE, [options.typed, program_stamp(), disk.git.ignored_paths()]
    if (kept := stored_json(file)) and kept["key"] == key:
        seen, ignored = Seen(**kept["seen"]), {path for path, answer in kept["asked"].items() if answer}
        if not seen.changed() and disk.git.would_ignore(kept["asked"]) == ignored:
            return Plan(problems=[Problem(*fields) for fields in kept["problems"]])

    from learnsite.workflows.sync import sync

    plan = sync(options, write=write, disk=disk)
    if not plan.changes and not plan.refused:
        problems = list(map(astuple, plan.problems))
        store_json(file, {"key": key, "seen": vars(disk.seen), "asked": disk.git.asked, "problems": problems})
    return plan
