"""The Pagefind index.

It is built from records, not from pages, so that one bullet is a result of its own.
"""

from __future__ import annotations

import hashlib
import io
import re
import zipfile
from collections.abc import Callable
from html import escape, unescape
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import Store
from learnsite.site.pagefind import Pagefind
from learnsite.text.words import character_pairs

FOLDER = "pagefind"
PAIRS_MARK = "⁂"  # search.js cuts excerpts here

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
_HEADING = re.compile(r"<h[2-4]\b[^>]*>(.*?)</h[2-4]>", re.DOTALL)
_TITLE = re.compile(r"<h1\b.*?</h1>", re.DOTALL)


class Record(NamedTuple):
    """One result, as a file for Pagefind to read."""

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
        keywords: str = "",
    ) -> Record:
        """Return a record. `file` is its page in the site, and `place` what it belongs to."""
        content = _TITLE.sub("", _SKIPPED.sub("", html), count=1)
        parts = [_text(part) for part in _HEADING.split(content)]
        head = _head({"kind": kind, "layer": layer, "status": status}, place)
        pairs = character_pairs(" ".join([title, keywords, *parts]))
        hidden = " ".join([keywords, *pairs])
        document = (
            f'<html lang="en"><head>{head}</head><body><h1>{escape(title)}</h1>{_body(parts)}'
            f"<p>{PAIRS_MARK} {escape(hidden)}</p></body></html>"
        )
        # Pagefind takes a result's URL from its file's path. search.js turns this ending back into
        # an anchor.
        name = f"{file}#{anchor}.html" if anchor else file
        return cls(name, document.encode(errors="replace"))


def _head(filters: dict[str, str], place: str) -> str:
    tags = [
        f'<meta data-pagefind-filter="{name}[content]" content="{escape(value)}">'
        for name, value in filters.items()
        if value
    ]
    if place:
        tags.append(f'<meta data-pagefind-meta="place[content]" content="{escape(place)}">')
    return "".join(tags)


def _body(parts: list[str]) -> str:
    """Return the HTML of parts that are text and a heading by turns."""
    tags = cycle(("p", "h3"))
    return "".join(f"<{tag}>{escape(part)}</{tag}>" for part, tag in zip(parts, tags, strict=False))


def _text(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", _INLINE_TAG.sub("", html))).split())


class Index:
    """Pagefind cannot update an index. So the last is kept, and used again for the same records."""

    def __init__(self, records: list[Record], store: Store) -> None:
        """Start at once on our own records, which are most of the work."""
        self._store = store
        self._digest = _digest(records)
        self._is_empty = not records
        self._unsent = records
        self._pagefind: Pagefind | None = None
        self._kept = store.fetch("search", self._digest)
        if self._kept is None:
            self._send_records()

    def write(self, more: list[Record], folder: Path) -> Callable[[], None]:
        """Add more records and start writing. Return what waits for that, which must be called."""
        facts = {"more": _digest(more)}
        if self._kept and self._kept.facts == facts:
            zipfile.ZipFile(io.BytesIO(self._kept.data)).extractall(folder)
            self._unsent = []
            self._kept = None
            return lambda: None
        self._unsent = [*self._unsent, *more]
        if self._is_empty and not more:  # it refuses to build an empty index
            self._unsent.append(Record.of("index.html", "Overview", "", "Page"))
        pagefind = self._send_records()
        pagefind.write(folder)

        def finish() -> None:
            pagefind.wait()
            for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):  # we bring our own
                for unused in folder.glob(pattern):
                    unused.unlink()
            self._store.put("search", self._digest, facts, [_zipped(folder)])

        return finish

    def _send_records(self) -> Pagefind:
        """Start Pagefind if need be, and give it the records that it does not have yet."""
        self._pagefind = self._pagefind or Pagefind()
        self._pagefind.add((name, document.decode()) for name, document in self._unsent)
        self._unsent = []
        return self._pagefind

    def close(self) -> None:
        if self._pagefind:
            self._pagefind.close()


def _digest(records: list[Record]) -> str:
    digest = hashlib.sha256()
    for name, document in records:
        digest.update(b"%b\0%b\0" % (name.encode(errors="replace"), document))
    return digest.hexdigest()


def _zipped(folder: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in filter(Path.is_file, folder.rglob("*")):
            archive.writestr(file.relative_to(folder).as_posix(), file.read_bytes())
    return buffer.getvalue()
