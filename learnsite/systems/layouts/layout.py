"""The base class of every layout, and the record of the files that are no longer free to take."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import KW_ONLY, dataclass, field

from learnsite.model.entry import Entry
from learnsite.model.found import Found
from learnsite.source.paths import folder_of, folders_above, name_of
from learnsite.source.privacy.declarations import Privacy
from learnsite.source.tree import Tree

# A start for `boilerplate`: the folders in which tools install commands and skills for an agent.
INSTALLED_COMMANDS = r"\.[^/]+/(commands?|prompts|agents|workflows|skills)/"

_NO_PACKAGES = ("doc", "docs")


@dataclass(frozen=True)
class Taken:
    """What the readers before a layout have taken, and what no layout may take."""

    tree: Tree  # the one through which they claimed their files
    entries: Mapping[str, Entry] = field(default_factory=dict)  # what each whole file has become
    reserved: AbstractSet[str] = frozenset()  # files and folders
    is_boilerplate: Callable[[str], bool] = lambda path: False

    def available(self, paths: Iterable[str]) -> list[str]:
        """Return the files among `paths` that a layout may still take."""
        return [path for path in paths if self._is_available(path)]

    def _is_available(self, path: str) -> bool:
        real = self.tree.source.real(path) or path
        if real in self.tree.claimed or self.is_boilerplate(path):
            return False
        places = {path, real, *folders_above(path), *folders_above(real)}
        return self.tree.options.docs_dir not in places and self.reserved.isdisjoint(places)


@dataclass(frozen=True, eq=False)
class Layout(ABC):
    """One tool's way of keeping notes. Most are a `NoteFolders` or a `Features`."""

    name: str  # in the `layouts` option, and its entries' `system`
    _: KW_ONLY
    # These two apply to every reader, even where this layout is not enabled.
    # Each pattern matches the path of a file that the tool installs, from the start of any name.
    boilerplate: tuple[str, ...] = ()
    privacy: Privacy = field(default_factory=Privacy)

    @abstractmethod
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        """Return the files that `read` would claim, reading as few of them as possible."""

    @abstractmethod
    def read(self, tree: Tree, taken: Taken) -> Iterable[Found]:
        """Claim the layout's files, and yield their entries."""

    def reserves(self, tree: Tree, taken: Taken) -> Iterable[str]:
        """Return the folders that hold no notes, which neither this nor a later layout takes."""
        return ()


def package_of(folder: str, ending: str) -> str:
    """Return the package whose folder this is. That is the root for `docs/adr` and for `adr`."""
    package = folder[: len(folder) - len(ending)].rstrip("/")
    return folder_of(package) if name_of(package).lower() in _NO_PACKAGES else package
