"""The pages that show an entry's recent versions as diffs, with the option `commits: diffs`."""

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
from learnsite.text import word_diff
from learnsite.text.word_diff import Line

_MAX_DIFF_LINES = 60  # in the diff of one version
_MAX_FIRST_LINES = 20  # shown of an entry's first version


class VersionDiff(NamedTuple):
    version: Version
    lines: list[Line]
    is_cut: bool


def outputs(site: Context) -> Iterator[Output]:
    for entry, folder in site.version_pages.items():
        title = f"Versions of {title_text(entry.title)}"
        render = partial(_html, site, entry, folder)
        yield Page(index_file(folder), title, render, entry.section, render_on_request=True)


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    if top_folder(folder) == VERSIONS:
        yield from outputs(site)


def _html(site: Context, entry: Entry, folder: str) -> str:
    versions = site.catalog.versions[entry]
    shown = [_diff(version) for version in versions if version.after]
    earlier = len(versions) - len(shown)
    return site.render("versions", site.here(folder), entry=entry, shown=shown, earlier=earlier)


def _diff(version: Version) -> VersionDiff:
    assert version.after
    before = version.before.body if version.before else ""
    limit = _MAX_DIFF_LINES if version.before else _MAX_FIRST_LINES
    lines = list(islice(word_diff.between(before, version.after.body), limit + 1))
    return VersionDiff(version, lines[:limit], is_cut=len(lines) > limit)
