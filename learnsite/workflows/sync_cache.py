"""Remembering that sync had nothing to do. A warm answer must not cost the imports of a cold one."""

from __future__ import annotations

from dataclasses import astuple
from typing import Any

from learnsite.model import Problem
from learnsite.repo.disk import Disk
from learnsite.repo.options import Options
from learnsite.repo.places import cache_folder, program_stamp, store_json, stored_json
from learnsite.repo.seen import Seen
from learnsite.workflows.plan import Plan

_FILE = "sync-2"  # the number is the format's version


def sync_if_needed(options: Options, disk: Disk, *, write: bool) -> Plan:
    file, key = cache_folder(options.root) / _FILE, [options.typed, program_stamp(), disk.ignores.state()]
    if (kept := stored_json(file)) and kept["key"] == key and _still_holds(kept, disk):
        return Plan(problems=[Problem(*fields) for fields in kept["problems"]])

    from learnsite.workflows.sync import sync

    plan = sync(options, write=write, disk=disk)
    if not plan.changes and not plan.refused:
        answers = {"asked": disk.ignores.asked, "nested": disk.ignores.nested_states()}
        problems = list(map(astuple, plan.problems))
        store_json(file, answers | {"key": key, "seen": vars(disk.seen), "problems": problems})
    return plan


def _still_holds(kept: dict[str, Any], disk: Disk) -> bool:
    excused = {path for path, answer in kept["asked"].items() if answer}
    return (
        not Seen(**kept["seen"]).changed()
        and disk.ignores.may_be_absent(kept["asked"]) == excused
        and disk.ignores.has_nested_states(kept["nested"])
    )
