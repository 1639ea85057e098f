"""The systems that learnsite reads. Another one is a new package and a new row."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from learnsite.model import Edit
from learnsite.repo.tree import Tree
from learnsite.systems import atl, canon, folder, ledger, rota, vault
from learnsite.systems.notes import Part


class System(Protocol):
    NAME: str

    @property
    def PLACES(self) -> tuple[str, ...]:
        """Where it looks, as told to the user."""

    def notes(self, tree: Tree) -> Iterable[str]:
        """The files that it will probably read as whole notes. Only a hint, so that they can be parsed ahead."""

    def parts(self, tree: Tree) -> Iterable[Part]:
        """Its entries, in as many parts as can be read apart: after an edit, `serve` reads only that file's part."""

    def edits(self, tree: Tree, *, reset: bool) -> Iterable[Edit]:
        """What brings its managed blocks up to date; with `reset`, in their specified form, whatever was curated."""


# A file belongs to the first system that claims it, so the user's own `folders` come first.
SYSTEMS: tuple[System, ...] = (folder, atl, canon, rota, ledger, vault)
