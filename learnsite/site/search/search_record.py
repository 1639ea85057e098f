"""One result of the site's search, as a file for Pagefind to read."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from html import escape, unescape
from typing import NamedTuple

from learnsite.text import terms

# The scripts get these with the index.
HIDDEN_MARK = "⁂"  # what follows it in a record is indexed, but not for reading
EXACT_ENDING = "0t0"  # it makes a whole title or id one word, which no stemmer changes
EXACT_LENGTH = 60  # of that word, before its ending

_SKIPPED = re.compile(
    r"<(?:"
    r"(script|style)\b.*?</\1>"
    r'|a class="headerlink".*?</a>'  # a heading's link to itself
    r'|pre class="mermaid">.*?</pre>'  # a diagram
    r"|!--.*?-->"  # a comment
    r")",
    re.DOTALL,
)
_INLINE_TAG = re.compile(r"</?(?:a|b|code|em|i|kbd|s|span|strong|sub|sup)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_HEADING = re.compile(r'<h[1-6]\b(?:[^>]*? id="([^"]*)")?[^>]*>(.*?)</h[1-6]>', re.DOTALL)
_TITLE = re.compile(r"<h1\b.*?</h1>", re.DOTALL)
_FILTER = re.compile(r'-filter="(\w+)\[content]" content="([^"]*)')
_PLACE = re.compile(r'(?<="place\[content]" content=")[^"]*')


class Record(NamedTuple):
    """A page, or one of the entries that share a page."""

    name: str
    document: bytes

    @classmethod
    def of(
        cls,
        file: str,
        title: str,
        html: str,
        kind: str,
        *,
        anchor: str = "",
        layer: str = "current",
        status: str = "",
        place: str = "",
        about: Iterable[str] = (),
        ids: Iterable[str] = (),
    ) -> Record:
        """Return a record. `file` is its page in the site, and `place` what it belongs to.

        `about` are the texts that the page shows above its body. `ids` name it, as its title does.
        """
        given = {"kind": kind, "layer": layer, "status": status}
        filters = {name: value for name, value in given.items() if value}
        head = _head(filters, place)
        content = _TITLE.sub("", _SKIPPED.sub("", html), count=1)
        # The id ends the last section, so that a match in `about` leads to the top of the page.
        above = "".join(f"<p>{_safe(text)}</p>" for text in about)
        body = f'<h1>{_safe(title)}</h1>{"".join(_sections(content))}<div id="top">{above}</div>'
        filter_words = (filter_word(name, value) for name, value in filters.items())
        hidden = " ".join([*_hidden_words(body, title, list(ids)), *filter_words])
        document = (
            f'<html lang="en"><head>{head}</head>'
            f"<body>{body}<p>{HIDDEN_MARK} {_safe(hidden)}</p></body></html>"
        )
        return cls(record_name(file, anchor), document.encode(errors="replace"))

    @property
    def meta(self) -> dict[str, str]:
        """Its title and its place, as Pagefind names them."""
        document = self.document.decode()
        found = {"title": _TITLE.search(document), "place": _PLACE.search(document)}
        return {name: _text(match[0]) for name, match in found.items() if match}

    @property
    def filters(self) -> dict[str, str]:
        """The value of each filter that it has one for."""
        head = self.document.partition(b"</head>")[0].decode()
        return {name: unescape(value) for name, value in _FILTER.findall(head)}

    @property
    def text(self) -> str:
        """All the words that are indexed."""
        return unescape(_TAG.sub(" ", self.document.decode()))


def record_name(file: str, anchor: str) -> str:
    """Return a record's name. Pagefind makes a URL of it, and a script makes the anchor again."""
    return f"{file}#{anchor}.html" if anchor else file


def filter_word(name: str, value: str) -> str:
    """Return the hidden word of the records that have this value. Nobody would type it.

    The scripts filter by these words. Once Pagefind has loaded a filter of its own, every search
    counts that filter's values, in time that grows with the square of the site.
    """
    return f"ʬ{name}{zlib.crc32(value.encode(errors='replace'))}"


def _head(filters: dict[str, str], place: str) -> str:
    tags = [
        f'<meta data-pagefind-filter="{name}[content]" content="{escape(value)}">'
        for name, value in filters.items()
    ]
    if place:
        tags.append(f'<meta data-pagefind-meta="place[content]" content="{escape(place)}">')
    return "".join(tags)


def _sections(html: str) -> Iterator[str]:
    """Yield the text of some HTML as plain paragraphs, between headings that keep their ids."""
    done = 0
    for heading in _HEADING.finditer(html):
        yield f"<p>{_safe(_text(html[done : heading.start()]))}</p>"
        name = f' id="{heading[1]}"' if heading[1] else ""
        yield f"<h3{name}>{_safe(_text(heading[2]))}</h3>"
        done = heading.end()
    yield f"<p>{_safe(_text(html[done:]))}</p>"


def _text(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", _INLINE_TAG.sub("", html))).split())


def _safe(text: str) -> str:
    return escape(text.replace(HIDDEN_MARK, " "), quote=False)


def _hidden_words(body: str, title: str, ids: list[str]) -> Iterable[str]:
    """Return the words that Pagefind would not make of a record by itself."""
    names = filter(None, map(terms.exact_form, [title, *ids]))
    words = [*ids, *(name[:EXACT_LENGTH] + EXACT_ENDING for name in names)]
    words += terms.signed_names(body)
    if terms.unspaced_run(body):
        text = unicodedata.normalize("NFKC", unescape(_TAG.sub(" ", body)))
        for word in filter(terms.unspaced_run, text.split()):
            words += (
                gram for run in re.finditer(terms.UNSPACED, word) for gram in terms.grams(run)
            )
            words += re.findall(r"\w+", re.sub(terms.UNSPACED, " ", word))  # which touch a run
    return dict.fromkeys(words)
