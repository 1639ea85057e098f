"""Pages that show an entry's recent versions as diffs and whole, with `commits: diffs`."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from learnsite.model.catalog import Target, target_key
from learnsite.model.entry import Entry
from learnsite.model.past import Version
from learnsite.site.context import VERSIONS, Context
from learnsite.site.page import Output, Page, index_file, top_folder
from learnsite.site.render.inline import title_text
from learnsite.site.render.note_html import Renderer
from learnsite.text import word_diff
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.slots import Reference
from learnsite.text.word_diff import Line

_MAX_DIFF_LINES = 60  # in the diff of one version


class VersionDiff(NamedTuple):
    version: Version
    lines: list[Line]
    is_cut: bool
    folder: str  # of the page with its whole text


def outputs(site: Context) -> Iterator[Output]:
    for entry, folder in site.version_pages.items():
        title = f"Versions of {title_text(entry.title)}"
        render = partial(_html, site, entry, folder)
        yield Page(index_file(folder), title, render, entry.section, render_on_request=True)
        for version in _shown(site, entry):
            whole = _folder_of(version, folder)
            title = f"{title_text(entry.title)}, as of {version.commit.arrived}"
            render = partial(_whole_html, site, entry, version, whole)
            yield Page(index_file(whole), title, render, entry.section, render_on_request=True)


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    if top_folder(folder) == VERSIONS:
        yield from outputs(site)


def _shown(site: Context, entry: Entry) -> list[Version]:
    """Return the versions whose text may be shown, the last to reach the main line first."""
    with_text = (version for version in site.catalog.versions[entry] if version.after)
    return sorted(with_text, key=lambda version: version.commit.order)


def _folder_of(version: Version, folder: str) -> str:
    return f"{folder}/{version.commit.hash[:7]}"


def _html(site: Context, entry: Entry, folder: str) -> str:
    shown = [_diff(version, folder) for version in _shown(site, entry)]
    earlier = [version.commit for version in site.catalog.versions[entry] if not version.after]
    return site.render("versions", site.here(folder), entry=entry, shown=shown, earlier=earlier)


def _diff(version: Version, folder: str) -> VersionDiff:
    assert version.after
    changes = word_diff.between(version.before.body, version.after.body) if version.before else ()
    lines = list(islice(changes, _MAX_DIFF_LINES + 1))
    is_cut = len(lines) > _MAX_DIFF_LINES
    return VersionDiff(version, lines[:_MAX_DIFF_LINES], is_cut, _folder_of(version, folder))


def _whole_html(site: Context, entry: Entry, version: Version, folder: str) -> str:
    assert version.after
    text = version.after.body
    if not text and version.verb == "retired":  # by a status file, so its text did not change
        earlier = (one for one in _shown(site, entry) if one.commit.order > version.commit.order)
        text = next((one.after.body for one in earlier if one.after and one.after.body), "")
    here = site.here(folder)
    body = _renderer(site, entry, text).html(entry, text, here)
    has_title = entry.whole_file and bool(parse(text).title)
    return site.render("version", here, entry=entry, version=version, body=body, titled=has_title)


def _renderer(site: Context, entry: Entry, text: str) -> Renderer:
    """Return a renderer for an earlier text of an entry.

    The catalog knows only today's links. Of the others, those to the web lead where they did. The
    rest show as text, since they may name a file that is gone or unpublished.
    """
    links = (slot for slot in parse(text).slots if isinstance(slot, Reference))
    to_the_web = {
        target_key(entry, link.form, link.target): Target(url=link.target)
        for link in links
        if link.form == "link" and link.target.startswith(("https://", "http://"))
    }
    renderer = copy(site.renderer)
    renderer.catalog = replace(site.catalog, targets={**to_the_web, **site.catalog.targets})
    return renderer
