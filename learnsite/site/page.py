"""The pages and other files of a site, as the engine receives them.

Each is made only when it is asked for.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from learnsite.model.entry import Heading
from learnsite.model.problem import Problem
from learnsite.source.git.forge import Forge

STYLESHEETS = tuple(
    f"assets/learnsite/{name}.css"
    for name in ("theme", "pages", "note", "ways", "lists", "related", "past", "search")
)
SCRIPT = "assets/learnsite/main.js"
FEED = "feed.xml"


class Overrides(NamedTuple):
    """The user's templates."""

    folders: tuple[Path, ...] = ()
    digest: str = ""  # of their text

    @classmethod
    def at(cls, folder: Path) -> Overrides:
        """Return the templates in a theme's `custom_dir`."""
        files = []
        if (folder / "learnsite").is_dir():
            files = [file for file in sorted(folder.rglob("*")) if file.is_file()]
        contents = [(file, file.read_bytes()) for file in files]
        return cls((folder,), hashlib.sha256(repr(contents).encode()).hexdigest())


@dataclass(frozen=True)
class Settings:
    """What the site needs to know of its surroundings."""

    name: str
    url: str = ""  # where it will be served, if that is known
    description: str = ""
    forge: Forge | None = None
    directory_urls: bool = True
    overrides: Overrides = field(default_factory=Overrides)
    # It is for an engine that makes a folder of each page, and a page of each Markdown file.
    exporting: bool = False

    @property
    def markdown_copies(self) -> bool:
        return not self.exporting


@dataclass
class Page:
    """A file of the site whose content the theme frames."""

    file: str  # its path in the site
    title: str  # plain text, not yet escaped
    render: Callable[[], str]
    section: str  # the one to mark in the navigation
    description: str = ""
    headings: list[Heading] = field(default_factory=list)
    source: str = ""  # set when it shows one whole file
    can_wait: bool = False  # it is slow to make and seldom read, so a server makes it on request


@dataclass
class Download:
    """A file of the site that is no page."""

    file: str
    make: Callable[[], bytes]
    late: bool = False  # written after the engine has finished, so that it takes none for a source

    @classmethod
    def of_text(cls, file: str, make: Callable[[], str]) -> Download:
        return cls(file, lambda: make().encode(errors="replace"), late=True)


Output = Page | Download


@dataclass
class Site:
    """All the files of a site, and what the engine must know of their sources."""

    outputs: list[Output]
    problems: list[Problem]
    claimed: set[str]  # the sources that are ours, published or not
    summary: list[str] = field(default_factory=list)  # what was found and left out, for the console
    withheld: set[str] = field(default_factory=set)  # those of the sources that are not published

    @property
    def pages(self) -> list[Page]:
        return [output for output in self.outputs if isinstance(output, Page)]

    @property
    def downloads(self) -> list[Download]:
        return [output for output in self.outputs if isinstance(output, Download)]


def index_file(page: str) -> str:
    """Return the file of the page that lies in this folder."""
    return f"{page}/index.html".lstrip("/")


def top_folder(folder: str) -> str:
    """Return a folder's first segment, less the number that an export gives a list's pages."""
    return folder.partition("/")[0].partition("~")[0]
