"""The base class of every layout, and `Taken`, which tracks the files that are unavailable."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from collections.abc import Set as AbstractSet
from dataclasses import KW_ONLY, dataclass, field

from learnsite.model.entry import Entry
from learnsite.model.found import Found, Reserved
from learnsite.source.privacy.declarations import Privacy
from learnsite.source.tree import Tree
from learnsite.text.paths import folder_of, folders_above, name_of

# A prefix for `boilerplate` patterns: the folders where tools install agent commands and skills.
INSTALLED_COMMANDS = r"\.[^/]+/(commands?|prompts|agents|workflows|skills)/"

_DOCS_FOLDERS = ("doc", "docs")


@dataclass(frozen=True)
class Taken:
    """The files that earlier readers have claimed, and the files that no layout may claim."""

    tree: Tree  # the tree that records the claims
    entries: Mapping[str, Entry] = field(default_factory=dict)  # whole-file entries, by path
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

    name: str  # its name in the `layouts` option, and the `system` of its entries
    _: KW_ONLY
    # `boilerplate` and `privacy` apply to every reader, even if this layout is disabled.
    # Regexes for the files that the tool installs, matched from the start of any path segment.
    boilerplate: tuple[str, ...] = ()
    privacy: Privacy = field(default_factory=Privacy)

    @abstractmethod
    def files(self, tree: Tree, taken: Taken) -> list[str]:
        """Return the files that `read` would claim, reading as few of them as possible."""

    @abstractmethod
    def read(self, tree: Tree, taken: Taken) -> Iterable[Found]:
        """Claim the layout's files, and yield their entries."""

    def reserves(self, tree: Tree, taken: Taken) -> Iterable[Reserved]:
        """Return the folders without notes, which neither this layout nor a later one may claim."""
        return ()


def package_of(folder: str, ending: str) -> str:
    """Return the package that contains `folder`, whose path ends with `ending`.

    With the ending `adr`, `api/docs/adr` gives `api`. Both `docs/adr` and `adr` give "", the root.
    """
    package = folder[: len(folder) - len(ending)].rstrip("/")
    return folder_of(package) if name_of(package).lower() in _DOCS_FOLDERS else package
