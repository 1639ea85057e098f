"""A finished page, as the engine receives it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from learnsite.site.urls import Forge
from learnsite.text.document import Heading


@dataclass(frozen=True)
class Settings:
    """What the site needs to know of its surroundings."""

    name: str
    url: str = ""  # where it will be served, if that is known
    description: str = ""
    forge: Forge | None = None
    directory_urls: bool = True
    overrides: tuple[Path, ...] = ()
    exporting: bool = False  # for an engine that makes a folder of each page, and a page of each Markdown file

    @property
    def markdown_copies(self) -> bool:
        return not self.exporting


@dataclass(slots=True)
class Page:
    file: str  # its path in the site
    title: str  # plain text, not yet escaped
    html: str
    section: str  # the one to mark in the navigation
    description: str = ""
    headings: list[Heading] = field(default_factory=list)
    source: str = ""  # set when it shows one whole file


def index_file(page: str) -> str:
    return f"{page}/index.html".lstrip("/")
