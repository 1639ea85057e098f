"""The Pagefind index. It is built from records, not from pages, so that one bullet is a result of its own."""

from __future__ import annotations

import hashlib
import io
import re
import zipfile
from collections.abc import Callable
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple

from learnsite.cache import Store
from learnsite.site.pagefind import Pagefind
from learnsite.text.words import character_pairs

FOLDER = "pagefind"
PAIRS_MARK = "⁂"  # search.js cuts excerpts here

_SKIPPED = re.compile(
    r'<(?:(script|style)\b.*?</\1>|a class="headerlink".*?</a>|pre class="mermaid">.*?</pre>|!--.*?-->)',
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
        """`file` is its page's file in the site, and `place` what it belongs to."""
        parts = [
            _text(part) for part in _HEADING.split(_TITLE.sub("", _SKIPPED.sub("", html), count=1))
        ]
        body = "".join(
            f"<h3>{escape(part)}</h3>" if i % 2 else f"<p>{escape(part)}</p>"
            for i, part in enumerate(parts)
        )
        head = "".join(
            f'<meta data-pagefind-filter="{name}[content]" content="{escape(value)}">'
            for name, value in {"kind": kind, "layer": layer, "status": status}.items()
            if value
        )
        head += (
            f'<meta data-pagefind-meta="place[content]" content="{escape(place)}">' if place else ""
        )
        hidden = " ".join([keywords, *character_pairs(" ".join([title, keywords, *parts]))])
        document = (
            f'<html lang="en"><head>{head}</head><body><h1>{escape(title)}</h1>{body}'
            f"<p>{PAIRS_MARK} {escape(hidden)}</p></body></html>"
        )
        # Pagefind takes a result's URL from its file's path; search.js turns this ending back into an anchor.
        return cls(f"{file}#{anchor}.html" if anchor else file, document.encode(errors="replace"))


def _text(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", _INLINE_TAG.sub("", html))).split())


class Index:
    """Pagefind cannot update an index, so the last one is kept, and used again if the records are the same."""

    def __init__(self, records: list[Record], store: Store) -> None:
        """Takes our own records, which are most of the work, so as to start on them at once."""
        self._store, self._digest, self._empty = store, _digest(records), not records
        self._unsent = records
        self._pagefind: Pagefind | None = None
        self._kept = store.fetch("search", self._digest)
        if self._kept is None:
            self._started()

    def write(self, more: list[Record], folder: Path) -> Callable[[], None]:
        """Returns what waits for the index to be there, and must be called."""
        facts = {"more": _digest(more)}
        if self._kept and self._kept.facts == facts:
            zipfile.ZipFile(io.BytesIO(self._kept.data)).extractall(folder)
            self._unsent, self._kept = [], None
            return lambda: None
        self._unsent = [*self._unsent, *more]
        if self._empty and not more:  # it refuses to build an empty index
            self._unsent.append(Record.of("index.html", "Overview", "", "Page"))
        pagefind = self._started()
        pagefind.write(folder)

        def finish() -> None:
            pagefind.wait()
            for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):  # we bring our own
                for unused in folder.glob(pattern):
                    unused.unlink()
            self._store.put("search", self._digest, facts, [_zipped(folder)])

        return finish

    def _started(self) -> Pagefind:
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
