"""Which items of a hub's list can be its members, and under what names."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from learnsite.errors import LearnsiteError
from learnsite.source.config.repository_root import readable_name
from learnsite.source.git.command import Git

if TYPE_CHECKING:
    from learnsite.source.config.options import Listed

# A name is a folder of the site, and a part of an address.
_NOT_IN_A_NAME = re.compile(r"^[.-]+|\.+$|[^\w.-]+")
# What the hub's own site has at its top.
_RESERVED = re.compile(r"assets|pagefind|livereload|cname|.*\.(html|json|xml|txt|gz)", re.I)


class Member(NamedTuple):
    """One repository of a hub."""

    name: str  # "" for the hub's own folder, and for a repository that is in no hub
    folder: Path
    is_built: bool = False  # the folder holds a built site

    @classmethod
    def of(cls, listed: Listed, root: Path) -> Member:
        """Return the member that an item of the list would be. `root` is the hub's."""
        folder = listed.folder(root)
        name = listed.name or name_for(Path(listed.path) if listed.is_found else folder)
        return cls(unicodedata.normalize("NFC", name), folder, listed.is_built)

    def is_named(self, name: str) -> bool:
        """Return whether it has this name, in any letter case, which a file system may ignore."""
        return self.name.casefold() == unicodedata.normalize("NFC", name).casefold()

    def refuse_other_root(self, root: Path) -> None:
        """Raise an error if the member's options lead out of its folder, such as to a neighbour."""
        if self.name and not root.is_relative_to(self.folder):
            raise LearnsiteError("Its option `root` leads out of its folder.")


class Fault(NamedTuple):
    """Why a member is left out."""

    code: str
    cause: str  # it follows "The repository 'NAME'"
    remedy: str


def name_for(folder: Path) -> str:
    """Return a member's default name, which is its folder's as far as the site allows."""
    typed = unicodedata.normalize("NFC", readable_name(folder))
    name = _NOT_IN_A_NAME.sub("-", typed).strip("-.") or "repository"
    return f"{name}-repository" if _RESERVED.fullmatch(name) else name


def is_second_name(listed: Listed, root: Path) -> bool:
    """Return whether a folder that was found is only a link, or a linked worktree."""
    folder = root / listed.path
    return listed.is_found and (folder.is_symlink() or bool(Git(folder).main_checkout))


def fault_of(member: Member, listed: Listed, root: Path, earlier: Iterable[Member]) -> Fault | None:
    """Return why a member, made from this item, cannot stand beside the earlier ones, or None."""
    if _NOT_IN_A_NAME.search(member.name) or _RESERVED.fullmatch(member.name):
        remedy = "Give it another `name`, of letters, digits and dashes."
        return Fault("broken-repository", "has a name that no folder of the site can have.", remedy)
    if not _has_files(member.folder):
        remedy = "Put it there yourself, or correct the list: learnsite fetches nothing."
        return Fault("missing-repository", f"is missing: '{listed.path}' has no files.", remedy)
    checkouts = {member.folder, Git(member.folder).main_checkout if listed.is_found else None}
    for other in earlier:
        if other.folder in checkouts or _share_notes(member, other, root):
            cause = f"has the same notes as '{other.name}', so it is left out."
            return Fault("duplicate-repository", cause, "List only one of them in `repositories`.")
        if other.is_named(member.name):
            cause = f"is named twice, so the one in '{listed.path}' is left out."
            return Fault("duplicate-repository", cause, "Give each its own `name`.")
    if listed.is_found and not member.folder.is_relative_to(root):
        cause = "is a link that leads out of this folder, so it is left out."
        return Fault("outside-root", cause, "To follow the link, list it in `repositories`.")
    return None


def _share_notes(one: Member, other: Member, root: Path) -> bool:
    """Return whether one member is a package of the other. The hub itself reads no member."""
    outer, inner = sorted((one.folder, other.folder))
    if one.is_built or other.is_built or outer == root or not inner.is_relative_to(outer):
        return False
    return Git(inner).top == Git(outer).top


def _has_files(folder: Path) -> bool:
    """Return whether a folder has anything. A submodule that is not checked out has nothing."""
    try:
        return any(folder.iterdir())
    except OSError:
        return False
