"""One walk through the whole repository, which lets layouts be found in any subfolder."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path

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
THIRD_PARTY = "third-party code"
GENERATED = "generated"
_REASONS_BY_NAME = {
    **dict.fromkeys(_VENDORED.split(), THIRD_PARTY),
    **dict.fromkeys(_GENERATED.split(), GENERATED),
    **dict.fromkeys(_FIXTURES.split(), "test data"),
    **dict.fromkeys(_TEMPLATES.split(), "a template"),
}
# A folder that contains one of these is skipped too.
_REASONS_BY_MARKER = {
    ".git": "in another git repository",
    "pyvenv.cfg": THIRD_PARTY,  # a Python environment
    "sitemap.xml.gz": GENERATED,  # a built site
    ".learnsite-export": GENERATED,
    ".learnsite-unfinished": GENERATED,
}
# At the root, only the five systems read these folders. No layout may pick up what they skip.
_SYSTEM_FOLDERS = (".atl", ".tickets", ".rota", ".hv", ".learning-ledger")
# A tool's settings file that may name any folder as the place of its notes.
SETTINGS_FILES = ("backlog.config.yml", ".adr-dir")

_TESTS = re.compile(r"((integration|e2e|unit)[-_])?tests?|__tests__", re.IGNORECASE)
_NOTES_IN_TESTS = ("readme.md", "agents.md", "claude.md")  # any other file there is test data
_IN_DOCS = re.compile(r"(^|/)docs?/", re.IGNORECASE)


def why_skipped(folder: str, items: Mapping[str, Item]) -> str | None:
    """Return why no layout looks at the files in a folder, or at any depth below it, or None."""
    if folder.lower() in _SYSTEM_FOLDERS:
        return f"no note of the system that keeps `{folder}`"
    by_marker = (reason for name, reason in _REASONS_BY_MARKER.items() if folder and name in items)
    return _REASONS_BY_NAME.get(name_of(folder).lower()) or next(by_marker, None)


def is_test_data(folder: str, name: str) -> bool:
    """Return whether a file or subfolder of this folder belongs to tests, and is not about them."""
    is_tests = _TESTS.fullmatch(name_of(folder)) and not _IN_DOCS.search(folder)
    return bool(is_tests) and name.lower() not in _NOTES_IN_TESTS


def may_descend(root: Path) -> bool:
    """Return whether to look below the root. In the home folder, that is all that the user has."""
    return root != Path.home()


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
        self._settings: list[str] = []
        self._folders: dict[str, list[str]] = {}  # by name, in lower case
        pending = [""]
        for folder in pending:  # breadth first: the loop appends the subfolders
            items = listing(folder)
            if why_skipped(folder, items):
                continue
            if is_test_data(folder, ""):
                items = {name: items[name] for name in items if not is_test_data(folder, name)}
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
                elif name.lower() in SETTINGS_FILES:
                    self._settings.append(path)
            elif not why_skipped(path, {}):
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

    def settings_named(self, name: str) -> list[str]:
        """Return the files that have this name, which must be one of `SETTINGS_FILES`."""
        return [path for path in self._settings if name_of(path).lower() == name]

    def notes_named(self, *names: str) -> list[str]:
        """Return the notes that have one of these names, in any letter case."""
        endings = tuple(f"/{name.lower()}" for name in names)
        return [path for path in self.notes if f"/{path.lower()}".endswith(endings)]
