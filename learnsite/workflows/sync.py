"""Bringing the managed blocks up to date."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model import Edit
from learnsite.repo.disk import Disk
from learnsite.repo.options import Options
from learnsite.repo.tree import Tree
from learnsite.systems.table import SYSTEMS
from learnsite.workflows.apply import Plan, apply, plan


def _edits(tree: Tree) -> Iterator[Edit]:
    for system in SYSTEMS:
        yield from system.edits(tree)


def sync(options: Options, *, write: bool, disk: Disk | None = None) -> Plan:
    return (apply if write else plan)(disk or Disk(options.root), options, _edits)
