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
    from learnsite.workflows import load, records

    catalog = load.load(open_project(Path(root).resolve()).options).catalog
    return records.Repository([records.record(entry) for entry in catalog.entries], catalog.problems)
