"""The page of an entry's last versions, which only `commits: diffs` makes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from learnsite.model.entry import Entry
from learnsite.model.past import Version
from learnsite.site.context import VERSIONS, Context
from learnsite.site.page import Output, Page, index_file, top_folder
from learnsite.site.render.inline import title_text
from learnsite.text import prose_difference
from learnsite.text.prose_difference import Line

_MOST_LINES = 60  # of one version
_FIRST_LINES = 20  # of the first


class Shown(NamedTuple):
    version: Version
    lines: list[Line]
    is_cut: bool


def outputs(site: Context) -> Iterator[Output]:
    for entry, folder in site.version_pages.items():
        title = f"Versions of {title_text(entry.title)}"
        render = partial(_html, site, entry, folder)
        yield Page(index_file(folder), title, render, entry.section, can_wait=True)


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    if top_folder(folder) == VERSIONS:
        yield from outputs(site)


def _html(site: Context, entry: Entry, folder: str) -> str:
    versions = site.catalog.versions[entry]
    shown = [_shown(version) for version in versions if version.after]
    earlier = len(versions) - len(shown)
    return site.render("versions", site.here(folder), entry=entry, shown=shown, earlier=earlier)


def _shown(version: Version) -> Shown:
    assert version.after
    before = version.before.body if version.before else ""
    most = _MOST_LINES if version.before else _FIRST_LINES
    lines = list(islice(prose_difference.between(before, version.after.body), most + 1))
    return Shown(version, lines[:most], is_cut=len(lines) > most)
