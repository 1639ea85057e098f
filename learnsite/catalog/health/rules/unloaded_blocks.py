"""Managed blocks in a file that one of the repository's agents never loads."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.model.catalog import Catalog
from learnsite.model.hosts import AGENTS_MD, CLAUDE_MD, Host
from learnsite.model.problem import Problem


def find(catalog: Catalog) -> Iterator[Problem]:
    for host in catalog.hosts:
        loaded = {load.path for load in catalog.loads if load.agent == host.name}
        files = catalog.instruction_files
        # A block may be in several files, and one loaded copy is enough.
        seen = {marker for file in files if file.path in loaded for marker in file.blocks}
        for file in files:
            if unseen := [line for marker, line in file.blocks.items() if marker not in seen]:
                message = f"{host.label} does not load this file, and misses its blocks."
                remedy = _remedy(host, file.path)
                yield Problem("warning", "unloaded-block", file.path, unseen[0], message, remedy)


def _remedy(host: Host, path: str) -> str:
    if host.session and host.session.follows_imports:
        return f"Add the line `@{path}` to {CLAUDE_MD}."
    return f"Move them to {AGENTS_MD}, and import that in {CLAUDE_MD}."
