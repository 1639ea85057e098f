"""One walk through the whole repository, by which layouts are found in any package of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from learnsite.source.paths import MAX_DEPTH, is_note, join, name_of
from learnsite.source.protocol import Item

# Whatever lies in a folder of such a name was written by others, or is no knowledge.
_VENDORED = (
    "node_modules bower_components vendor vendors vendored third_party third-party thirdparty "
    "site-packages pods .yarn .terraform"
)
_MADE_BY_TOOLS = (
    ".git .hg .svn .venv .tox .nox .cache .next .obsidian .trash __pycache__ .pytest_cache dist"
)
_FIXTURES = "fixtures __fixtures__ testdata test-data test_data __snapshots__ _snaps"
_TEMPLATES = "template templates _templates issue_template pull_request_template"
_FOREIGN = frozenset(f"{_VENDORED} {_MADE_BY_TOOLS} {_FIXTURES} {_TEMPLATES}".split())
# A folder that holds one of these is another repository, a Python environment or a built site.
_FOREIGN_SIGNS = (
    ".git",
    "pyvenv.cfg",
    "sitemap.xml.gz",
    ".learnsite-export",
    ".learnsite-unfinished",
)
# At the root, these are the five systems' own. What a system leaves out of them stays out.
_OF_THE_SYSTEMS = (".atl", ".tickets", ".rota", ".hv", ".learning-ledger")

_TESTS = re.compile(r"((integration|e2e|unit)[-_])?tests?|__tests__", re.IGNORECASE)
_ABOUT_TESTS = ("readme.md",)  # all else there is test data
_IN_DOCS = re.compile(r"(^|/)docs?/", re.IGNORECASE)


class Survey:
    """It follows no symlink. It knows of a git-ignored folder, but not of what lies in it."""

    def __init__(
        self,
        listing: Callable[[str], Mapping[str, Item]],
        is_ignored: Callable[[str], bool],
        *,
        descends: bool,
    ) -> None:
        self.notes: list[str] = []  # the shallowest first, as all that it returns
        self._folders: dict[str, list[str]] = {}  # by name, in lower case
        pending = [""]
        for folder in pending:  # which grows as subfolders are met
            items = listing(folder)
            if folder and any(sign in items for sign in _FOREIGN_SIGNS):
                continue
            if _TESTS.fullmatch(name_of(folder)) and not _IN_DOCS.search(folder):
                items = {name: item for name, item in items.items() if name.lower() in _ABOUT_TESTS}
            below = self._add(folder, items)
            if descends and folder.count("/") + 1 < MAX_DEPTH:
                pending += [path for path in below if not is_ignored(f"{path}/")]

    def _add(self, folder: str, items: Mapping[str, Item]) -> list[str]:
        """Note what a folder holds, and return the subfolders that may be entered."""
        below = []
        for name, item in items.items():
            path = join(folder, name)
            if not item.is_folder:
                if is_note(name):
                    self.notes.append(path)
            elif name.lower() not in _FOREIGN and path.lower() not in _OF_THE_SYSTEMS:
                self._folders.setdefault(name.lower(), []).append(path)
                if not item.is_link:
                    below.append(path)
        return below

    def folders(self, name: str) -> list[str]:
        """Return the folders of this name, in any letter case."""
        return self._folders.get(name.lower(), [])

    def folders_matching(self, pattern: re.Pattern[str]) -> list[str]:
        """Return the folders whose whole name, in lower case, matches."""
        names = filter(pattern.fullmatch, self._folders)
        found = [path for name in names for path in self._folders[name]]
        return sorted(found, key=lambda path: (path.count("/"), path))

    def notes_named(self, *names: str) -> list[str]:
        """Return the notes that have one of these names, in any letter case."""
        endings = tuple(f"/{name.lower()}" for name in names)
        return [path for path in self.notes if f"/{path.lower()}".endswith(endings)]
