"""Turn what coding agents leave in a repository into one searchable site. `load` is the whole Python API."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from os import PathLike

    from learnsite.workflows.records import Repository

__all__ = ["load"]


def load(root: str | PathLike[str]) -> Repository:
    """Read a repository, with the options in its mkdocs.yml if it has one. Nothing in it is written."""
    # Imported here so that the command starts fast.
    from pathlib import Path

    from learnsite.repo.project import open_project
    from learnsite.workflows import health, load, records

    loaded = load.load(open_project(Path(root).resolve()).options)
    return records.Repository(list(map(records.record, loaded.catalog.entries)), health.Health(loaded).problems)
