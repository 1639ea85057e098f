"""The pages and other files of a site, as the engine receives them.

Each carries a function that produces its content, so nothing is rendered until it is needed.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from learnsite.model.entry import Heading
from learnsite.model.problem import Problem
from learnsite.source.git.forge import Forge

if TYPE_CHECKING:
    from learnsite.site.hub.members import Members

STYLESHEETS = tuple(
    f"assets/learnsite/{name}.css"
    for name in ("theme", "pages", "note", "ways", "lists", "related", "past", "search", "hub")
)
SCRIPT = "assets/learnsite/main.js"
CATALOG = "catalog.json"
FEED = "feed.xml"


class Overrides(NamedTuple):
    """The user's templates, which replace built-in templates of the same name."""

    folders: tuple[Path, ...] = ()
    digest: str = ""  # a hash of the files' paths and contents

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
    """The settings that the engine passes to the site, such as its name and URL."""

    name: str
    url: str = ""  # where it will be served, if that is known
    description: str = ""
    forge: Forge | None = None
    directory_urls: bool = True
    overrides: Overrides = field(default_factory=Overrides)
    addresses: tuple[str, ...] = ()  # the repository's web addresses, which a site must not show
    prefix: str = ""  # the root's path from the top of the repository
    members: Members | None = None  # of a hub
    # True when exporting for another engine. That engine gives each page a folder of its own,
    # and turns every Markdown file into a page.
    exporting: bool = False

    @property
    def markdown_copies(self) -> bool:
        return not self.exporting


@dataclass
class Page:
    """An HTML page. `render` returns the content, and the theme adds the layout around it."""

    file: str  # its path in the site
    title: str  # plain text, not yet escaped
    render: Callable[[], str]
    section: str  # the section to highlight in the navigation
    description: str = ""
    headings: list[Heading] = field(default_factory=list)
    source: str = ""  # the source file's path, if the page shows one whole file
    # True for a page that is slow to render and seldom read. `serve` renders it on request.
    render_on_request: bool = False


@dataclass
class StaticFile:
    """A file of the site that is not a page, such as a stylesheet, an image or the feed."""

    file: str
    make: Callable[[], bytes]
    # True to write the file after the engine finishes, so that it is not mistaken for a source.
    late: bool = False

    @classmethod
    def of_text(cls, file: str, make: Callable[[], str]) -> StaticFile:
        return cls(file, lambda: make().encode(errors="replace"), late=True)


Output = Page | StaticFile


@dataclass
class Site:
    """All the files of a site, and what the engine needs to know about their sources."""

    outputs: list[Output]
    problems: list[Problem]
    claimed: set[str]  # the source files that learnsite handles, published or not
    summary: list[str] = field(default_factory=list)  # what was found and left out, for the console
    withheld: set[str] = field(default_factory=set)  # the claimed files that are not published

    @property
    def pages(self) -> list[Page]:
        return [output for output in self.outputs if isinstance(output, Page)]

    @property
    def downloads(self) -> list[StaticFile]:
        return [output for output in self.outputs if isinstance(output, StaticFile)]


def index_file(page: str) -> str:
    """Return the path of the `index.html` in a page's folder."""
    return f"{page}/index.html".lstrip("/")


def top_folder(folder: str) -> str:
    """Return a folder's first segment, without the `~N` that an export adds to a list's pages.

    For example, both `wiki/setup` and `wiki~2` give `wiki`.
    """
    return folder.partition("/")[0].partition("~")[0]
