"""The site's card, from which a hub makes its front page and its links to the site."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

import msgspec

from learnsite.model.kinds import KINDS
from learnsite.site import labels
from learnsite.site.context import Context
from learnsite.site.hub import card
from learnsite.site.page import Output, StaticFile, index_file
from learnsite.site.pages.overview import is_news
from learnsite.site.parts.starting_points import StartingPoints
from learnsite.site.urls import from_root
from learnsite.source.git.forge import plain_address
from learnsite.text.paths import is_inside, join

_NEWEST = 3
_LARGEST_SECTIONS = 3


def outputs(site: Context) -> Iterator[Output]:
    if not site.settings.exporting:
        yield StaticFile.of_text(card.FILE, partial(_json, site))


def _json(site: Context) -> str:
    catalog = site.catalog
    points = StartingPoints(site)
    readme = points.readme()
    has_health = site.shows("health") and catalog.entries
    news = list(filter(is_news, catalog.entries))
    documents = (entry for entry in catalog.entries if KINDS[entry.kind].is_secondary)
    made = card.Card(
        version=card.VERSION,
        summary=readme.summary if readme else site.settings.description,
        sizes=_sizes(site),
        notes=len(catalog.entries) - len(catalog.copies),
        claims=sum(catalog.claims[one].total for one in catalog.entries if one in catalog.claims),
        failed=sum(len(catalog.stale(entry)) for entry in catalog.entries),
        health=_url(site, index_file(site.pages["health"])) if has_health else "",
        newest=[
            card.News(
                event.entry.title,
                _url(site, index_file(event.entry.page), event.entry.anchor),
                event.date or "",
            )
            for event in points.newest(news or documents, _NEWEST)
        ],
        addresses=sorted({card.fingerprint(plain_address(one)) for one in site.settings.addresses}),
        files=_files(site),
    )
    # Unlike msgspec, `json` takes a file name that is not UTF-8.
    return json.dumps(msgspec.to_builtins(made), ensure_ascii=False, separators=(",", ":"))


def _sizes(site: Context) -> str:
    """Return the sizes of the largest sections. Copies and translations are not counted."""
    sizes = Counter(one.section for one in site.catalog.entries if one not in site.catalog.copies)
    largest = sizes.most_common(_LARGEST_SECTIONS)
    return " · ".join(f"{labels.SECTIONS[name].title} {size:,}" for name, size in largest)


def _files(site: Context) -> dict[str, list[tuple[int, str]]]:
    files = defaultdict(list)
    for source, file in site.catalog.own_pages.items():
        if is_inside(source):
            files[join(site.settings.prefix, source)].append((1, _url(site, file)))
    for entry in sorted(site.catalog.entries, key=lambda entry: entry.line):
        url = _url(site, index_file(entry.page), entry.anchor)
        files[join(site.settings.prefix, entry.source)].append((entry.line, url))
    return files


def _url(site: Context, file: str, anchor: str = "") -> str:
    return from_root(file, anchor, site.settings.directory_urls)
