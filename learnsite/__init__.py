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
    """Read a repository or a hub, with the options of its mkdocs.yml. Nothing is written."""
    # Imported here so that the command starts fast.
    from pathlib import Path

    from learnsite import cache
    from learnsite.catalog import public_records
    from learnsite.catalog.health import report
    from learnsite.source.config.hub import Hub
    from learnsite.source.config.project import open_project

    loaded = public_records.Repository([], [])
    with cache.using(cache.Memory()):
        hub = Hub.of(open_project(Path(root).resolve()))
        for name, _, catalog, findings in report.examine_each(hub):
            loaded.entries.extend(
                public_records.record(catalog, entry, name) for entry in catalog.entries
            )
            loaded.problems.extend(findings)
    loaded.problems.extend(report.of_members(hub))
    return loaded
