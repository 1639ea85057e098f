"""The search record: one possible search result, as an HTML document for Pagefind to index."""

from __future__ import annotations

import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from html import escape, unescape
from typing import NamedTuple

from learnsite.cache import stored
from learnsite.text import search_terms

# The browser scripts read these three constants from a settings file beside the index.
HIDDEN_MARK = "⁂"  # the text after this mark is indexed, but never displayed
# Appended to a whole title or id, to make a single word that no stemmer changes.
EXACT_ENDING = "0t0"
EXACT_LENGTH = 60  # that word has only so many of a name's last characters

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
    """The searchable text of a page, or of one of the entries that share a page."""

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
        original: str = "",
        repeats: str = "",
        about: Iterable[str] = (),
        ids: Iterable[str] = (),
        source: str = "",
    ) -> Record:
        """Build a record.

        `file` is the path of its page in the site.
        `place` says what the result belongs to, such as its parent or its group.
        `original` is an id that all copies and translations of one page share.
        `repeats` is "copy" or "translation", unless it is the original.
        `about` holds the texts that the page shows above the body.
        `ids` are further names that, like the title, can be matched exactly.
        `source` is the path of its file, if it has one to itself. That is a name too.
        """
        given = {"kind": kind, "status": status, "repeats": repeats, "layer": layer}
        filters = {name: value for name, value in given.items() if value}
        # Pagefind searches metadata too, so the id is given as a word that nobody would type.
        head = _head(filters, {"place": place, "page": original and filter_word("page", original)})
        body, words, names = _body(title, html, list(about), list(ids), source)
        # The layer's word is the last before the names. So its place tells the browser scripts how
        # long the text is, and that a later match is in the title.
        filter_words = (filter_word(name, value) for name, value in filters.items())
        hidden = " ".join([*words, *filter_words, *names])
        document = (
            f'<html lang="en"><head>{head}</head>'
            f"<body>{body}<p>{HIDDEN_MARK} {_escape_text(hidden)}</p></body></html>"
        )
        return cls(record_name(file, anchor), document.encode(errors="replace"))

    def from_origin(self, origin: str) -> Record:
        """Return the record marked with its site. Pagefind's id for it is a hash of its content.

        So without the mark, the same note in two members of a hub would be one result.
        """
        mark = _head({}, {"site": filter_word("site", origin)}).encode()
        return self._replace(document=self.document.replace(b"<head>", b"<head>" + mark, 1))

    @property
    def meta(self) -> dict[str, str]:
        """The record's title and place, under their Pagefind metadata keys."""
        document = self.document.decode()
        found = {"title": _TITLE.search(document), "place": _PLACE.search(document)}
        return {name: _text(match[0]) for name, match in found.items() if match}

    @property
    def filters(self) -> dict[str, str]:
        """The record's filter values, by filter name."""
        head = self.document.partition(b"</head>")[0].decode()
        return {name: unescape(value) for name, value in _FILTER.findall(head)}

    @property
    def text(self) -> str:
        """All the words that are indexed."""
        return unescape(_TAG.sub(" ", self.document.decode()))


def record_name(file: str, anchor: str) -> str:
    """Return the file name under which Pagefind indexes a record.

    Pagefind turns the name into a URL, and a browser script recovers the anchor from that URL.
    """
    return f"{file}#{anchor}.html" if anchor else file


def filter_word(name: str, value: str) -> str:
    """Return the hidden word that marks the records with this filter value.

    Nobody would type such a word. The browser scripts filter by these words instead of using
    Pagefind's filters. Once Pagefind has loaded a filter, every search counts that filter's values,
    which takes time quadratic in the size of the site.
    """
    return f"ʬ{name}{zlib.crc32(value.encode(errors='replace'))}"


@stored
def _body(
    title: str, html: str, about: list[str], ids: list[str], source: str
) -> tuple[str, list[str], list[str]]:
    """Return the visible part of a record, its hidden words, and the words of its names."""
    sections = "".join(_sections(_without_title(_SKIPPED.sub("", html))))
    above = "".join(f"<p>{_escape_text(text)}</p>" for text in about)
    # The id tells the browser scripts where the text starts.
    body = f'<h1>{_escape_text(title)}</h1>{above}<div id="top">{sections}</div>'
    exact = search_terms.exact_names([title, *ids], source)
    words = [*ids, *(name[-EXACT_LENGTH:] + EXACT_ENDING for name in exact), *_spelled_out(body)]
    called = " ".join([title, *ids, search_terms.file_names(source)[0]])
    return body, list(dict.fromkeys(words)), [called, *_spelled_out(_escape_text(called))]


def _head(filters: dict[str, str], meta: dict[str, str]) -> str:
    tags = [
        f'<meta data-pagefind-filter="{name}[content]" content="{escape(value)}">'
        for name, value in filters.items()
    ]
    tags += (
        f'<meta data-pagefind-meta="{name}[content]" content="{escape(value)}">'
        for name, value in meta.items()
        if value
    )
    return "".join(tags)


def _without_title(html: str) -> str:
    """Remove the first heading if it is an H1. A later H1 starts a section, as others do."""
    first = _HEADING.search(html)
    return html.replace(first[0], "", 1) if first and first[0].startswith("<h1") else html


def _sections(html: str) -> Iterator[str]:
    """Yield the text of some HTML as plain paragraphs, between headings that keep their ids."""
    offset = 0
    for heading in _HEADING.finditer(html):
        yield f"<p>{_escape_text(_text(html[offset : heading.start()]))}</p>"
        name = f' id="{heading[1]}"' if heading[1] else ""
        yield f"<h3{name}>{_escape_text(_text(heading[2]))}</h3>"
        offset = heading.end()
    yield f"<p>{_escape_text(_text(html[offset:]))}</p>"


def _text(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", _INLINE_TAG.sub("", html))).split())


def _escape_text(text: str) -> str:
    return escape(text.replace(HIDDEN_MARK, " "), quote=False)


def _spelled_out(body: str) -> Iterable[str]:
    """Return extra words to index, which Pagefind would not extract from some HTML by itself.

    They are names such as `C++`, and the n-grams of text that is written without spaces.
    """
    words = search_terms.signed_names(body)
    if search_terms.unspaced_run(body):
        text = unicodedata.normalize("NFKC", unescape(_TAG.sub(" ", body)))
        for word in filter(search_terms.unspaced_run, text.split()):
            words += (
                gram
                for run in re.finditer(search_terms.UNSPACED, word)
                for gram in search_terms.grams(run)
            )
            # Also index the ordinary words that are attached to the unspaced text.
            words += re.findall(r"\w+", re.sub(search_terms.UNSPACED, " ", word))
    return dict.fromkeys(words)
