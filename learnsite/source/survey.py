"""One walk through the whole repository, which lets layouts be found in any subfolder."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from learnsite.source.protocol import Item
from learnsite.text.paths import MAX_DEPTH, is_note, join, name_of

# Folders with these names are skipped: they contain third-party or generated files, or samples.
_VENDORED = (
    "node_modules bower_components vendor vendors vendored third_party third-party thirdparty "
    "site-packages pods .yarn .terraform"
)
_GENERATED = (
    ".git .hg .svn .venv .tox .nox .cache .next .obsidian .trash __pycache__ .pytest_cache dist"
)
_FIXTURES = "fixtures __fixtures__ testdata test-data test_data __snapshots__ _snaps"
_TEMPLATES = "template templates _templates issue_template pull_request_template"
_SKIPPED_NAMES = frozenset(f"{_VENDORED} {_GENERATED} {_FIXTURES} {_TEMPLATES}".split())
# A folder that contains one of these is another repository, a Python environment or a built site.
_SKIP_MARKERS = (
    ".git",
    "pyvenv.cfg",
    "sitemap.xml.gz",
    ".learnsite-export",
    ".learnsite-unfinished",
)
# At the root, only the five systems read these folders. No layout may pick up what they skip.
_SYSTEM_FOLDERS = (".atl", ".tickets", ".rota", ".hv", ".learning-ledger")

_TESTS = re.compile(r"((integration|e2e|unit)[-_])?tests?|__tests__", re.IGNORECASE)
_NOTES_IN_TESTS = ("readme.md",)  # every other file in a tests folder is test data
_IN_DOCS = re.compile(r"(^|/)docs?/", re.IGNORECASE)


class Survey:
    """The repository's own notes and folders, at any depth, the shallowest first.

    A symlinked or git-ignored folder is listed, but not entered.
    """

    def __init__(
        self,
        listing: Callable[[str], Mapping[str, Item]],
        is_ignored: Callable[[str], bool],
        *,
        descends: bool,
    ) -> None:
        self.notes: list[str] = []
        self._folders: dict[str, list[str]] = {}  # by name, in lower case
        pending = [""]
        for folder in pending:  # breadth first: the loop appends the subfolders
            items = listing(folder)
            if folder and any(marker in items for marker in _SKIP_MARKERS):
                continue
            if _TESTS.fullmatch(name_of(folder)) and not _IN_DOCS.search(folder):
                items = {
                    name: item for name, item in items.items() if name.lower() in _NOTES_IN_TESTS
                }
            below = self._add(folder, items)
            if descends and folder.count("/") + 1 < MAX_DEPTH:
                pending += [path for path in below if not is_ignored(f"{path}/")]

    def _add(self, folder: str, items: Mapping[str, Item]) -> list[str]:
        """Record a folder's notes and subfolders, and return the subfolders that may be entered."""
        below = []
        for name, item in items.items():
            path = join(folder, name)
            if not item.is_folder:
                if is_note(name):
                    self.notes.append(path)
            elif name.lower() not in _SKIPPED_NAMES and path.lower() not in _SYSTEM_FOLDERS:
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
