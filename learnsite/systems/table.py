"""The table of systems that learnsite implements in full. They claim files before any layout."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from learnsite.model.edit import Edit
from learnsite.model.found import Found
from learnsite.source.privacy.declarations import Privacy
from learnsite.source.tree import Tree
from learnsite.systems import atl, canon, ledger, rota, vault
from learnsite.systems.layouts import configured_folders
from learnsite.systems.layouts.readers.layout import Layout, Taken
from learnsite.systems.layouts.table import LAYOUTS, is_boilerplate


class System(NamedTuple):
    name: str
    read: Callable[[Tree], Iterable[Found]]
    places: tuple[str, ...] = ()  # where it looks for files, as shown to the user
    # Plans the edits that update its managed blocks. The flag is sync's `reset`.
    edits: Callable[[Tree, bool], Iterable[Edit]] | None = None
    privacy: Privacy = Privacy()
    status_file: str = ""  # the file, next to its entries' file, that stores their statuses


# A file belongs to the first system that claims it, so the user's own `folders` come first.
SYSTEMS = (
    System(configured_folders.NAME, configured_folders.read),
    System(atl.NAME, atl.read, atl.PLACES, atl.edits, atl.PRIVACY),
    System(canon.NAME, canon.read, canon.PLACES, canon.edits, canon.PRIVACY),
    System(rota.NAME, rota.read, rota.PLACES, rota.edits, status_file=rota.STATUS_FILE),
    System(ledger.NAME, ledger.read, ledger.PLACES),
    System(vault.NAME, vault.read, vault.PLACES, privacy=vault.PRIVACY),
)


def reader_of(name: str) -> System:
    """Return the system of this name, or the layout of this name in the form of a system."""
    return _READERS[name]


def _as_system(layout: Layout) -> System:
    return System(
        layout.name, lambda tree: layout.read(tree, Taken(tree, is_boilerplate=is_boilerplate))
    )


_READERS = {system.name: system for system in (*map(_as_system, LAYOUTS), *SYSTEMS)}

# These declarations apply to every file, whichever reader claims it, even if a layout is disabled.
PRIVACY = (*(system.privacy for system in SYSTEMS), *(layout.privacy for layout in LAYOUTS))
