"""Making a finished page a part of a hub's site: the way back and across, and links to members.

This works on HTML, since a member may have been built on a machine that knew no other member.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from html import escape, unescape
from urllib.parse import quote

from learnsite.site.hub.card import Card, fingerprint
from learnsite.site.page import index_file
from learnsite.site.render.finished_page import with_first_element, with_head_tag
from learnsite.site.urls import from_root
from learnsite.source.git.forge import files_at

_WEB_LINK = re.compile(r'(<a\s(?:[^<>]*?\s)?href=")(https?://[^"]+)')
# Material keeps a reader's choice of dark mode for the site at this address.
_SETTINGS_SCOPE = re.compile(r'(?<=__md_scope=new URL\(")[./]*(?=")')
_MOST_IN_MENU = 24  # so that a page does not grow with the hub


class Dressing:
    """Dresses the pages of one hub, as its members stand now."""

    def __init__(self, title: str, cards: Mapping[str, Card], *, directory_urls: bool) -> None:
        self._title = title
        self._cards = cards
        self._directory_urls = directory_urls

    def page(self, html: str, file: str, member: str = "") -> str:
        """Return a page of a member or of the hub itself. `file` is its path in the whole site."""
        root = "../" * file.count("/") or "./"
        html = _WEB_LINK.sub(partial(self._link, root, member), html)
        html = with_head_tag(html, f'<meta name="learnsite-hub" content="{root}">')
        if not member:
            return html
        html = _SETTINGS_SCOPE.sub(root, html, count=1)
        return with_first_element(html, self._bar(root, member))

    def _bar(self, root: str, member: str) -> str:
        """Return the line above a member's header, with a link back and a menu of the members."""
        names = list(self._cards)
        place = names.index(member) if member in names else 0
        start = max(0, min(place - _MOST_IN_MENU // 2, len(names) - _MOST_IN_MENU))
        links = [
            f'<a href="{self._front(root, name)}"{" aria-current=true" * (name == member)}>'
            f"{escape(name)}</a>"
            for name in names[start : start + _MOST_IN_MENU]
        ]
        if len(names) > _MOST_IN_MENU:
            links.append(f'<a href="{self._front(root, "")}">All {len(names)} repositories</a>')
        return (
            '<nav class="ls-hub" aria-label="Repositories"><div class="md-grid">'
            f'<a href="{self._front(root, "")}">{escape(self._title)}</a>'
            f"<details><summary>{escape(member)}</summary><div>{''.join(links)}</div></details>"
            "</div></nav>"
        )

    def _front(self, root: str, name: str) -> str:
        return root + from_root(index_file(name), "", self._directory_urls)

    def _link(self, root: str, member: str, link: re.Match[str]) -> str:
        """Return a link that leads to another member's note, if its address is that note's file."""
        notes = dict(self._notes_at(unescape(link[2])))
        if not notes or member in notes:  # a link to a site's own file is there to show the source
            return link[0]
        name, url = next(iter(notes.items()))
        return link[1] + escape(f"{root}{quote(name)}/{url}")

    def _notes_at(self, address: str) -> Iterator[tuple[str, str]]:
        """Yield each member that has published the file at a forge's address, with the URL."""
        for repository, path in files_at(address):
            for name in self._by_address.get(fingerprint(repository), ()):
                url = self._cards[name].url_of(path, address.partition("#")[2])
                if url is not None:
                    yield name, url

    @cached_property
    def _by_address(self) -> dict[str, list[str]]:
        """The members at each address. The packages of one repository share theirs."""
        names: dict[str, list[str]] = {}
        for name, card in self._cards.items():
            for address in card.addresses:
                names.setdefault(address, []).append(name)
        return names
