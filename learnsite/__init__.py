"""Turn what coding agents leave in a repository into one searchable site.

`load` is the whole Python API.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from os import PathLike

    from learnsite.catalog.public_records import Repository

__all__ = ["load"]


def load(root: str | PathLike[str]) -> Repository:
    """Read a repository, with the options of its mkdocs.yml if it has one. Nothing is written."""
    # Imported here so that the command starts fast.
    from pathlib import Path

    from learnsite import cache
    from learnsite.catalog import public_records
    from learnsite.catalog.health import report
    from learnsite.source.config.project import open_project

    with cache.using(cache.Memory()):
        catalog, problems = report.examine(open_project(Path(root).resolve()).options)
    entries = [public_records.record(catalog, entry) for entry in catalog.entries]
    return public_records.Repository(entries, problems)
