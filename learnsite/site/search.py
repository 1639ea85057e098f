"""The Pagefind index. It is built from records, not from pages, so that one bullet is a result of its own."""

from __future__ import annotations

import hashlib
import io
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple

from learnsite.model import LearnsiteError
from learnsite.repo.places import program_stamp, store
from learnsite.repo.writes import write_tree
from learnsite.text.words import character_pairs

FOLDER = "pagefind"
PAIRS_MARK = "⁂"  # search.js cuts excerpts here

_SKIPPED = re.compile(
    r'<(?:(script|style)\b.*?</\1>|a class="headerlink".*?</a>|pre class="mermaid">.*?</pre>|!--.*?-->)', re.DOTALL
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
        parts = [_text(part) for part in _HEADING.split(_TITLE.sub("", _SKIPPED.sub("", html), count=1))]
        body = "".join(
            f"<h3>{escape(part)}</h3>" if i % 2 else f"<p>{escape(part)}</p>" for i, part in enumerate(parts)
        )
        head = "".join(
            f'<meta data-pagefind-filter="{name}[content]" content="{escape(value)}">'
            for name, value in {"kind": kind, "layer": layer, "status": status}.items()
            if value
        )
        head += f'<meta data-pagefind-meta="place[content]" content="{escape(place)}">' if place else ""
        hidden = " ".join([keywords, *character_pairs(" ".join([title, keywords, *parts]))])
        document = (
            f'<html lang="en"><head>{head}</head><body><h1>{escape(title)}</h1>{body}'
            f"<p>{PAIRS_MARK} {escape(hidden)}</p></body></html>"
        )
        # Pagefind takes a result's URL from its file's path; search.js turns this ending back into an anchor.
        return cls(f"{file}#{anchor}.html" if anchor else file, document.encode(errors="replace"))


def _text(html: str) -> str:
    return " ".join(unescape(_TAG.sub(" ", _INLINE_TAG.sub("", html))).split())


def start_index(records: Sequence[Record], output: Path, cache: Path) -> Callable[[], None]:
    """Returns what waits for Pagefind, and must be called.

    Pagefind cannot update an index, so the last one is kept, and used again if the records are the same.
    """
    records = records or [Record.of("index.html", "Overview", "", "Page")]  # it refuses to build an empty index
    digest, kept = hashlib.sha256(str(program_stamp()).encode()), cache / "search-1.zip"
    for name, document in records:
        digest.update(b"%b\0%b\0" % (name.encode(errors="replace"), document))
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(kept) as archive:
        if archive.comment == digest.hexdigest().encode():
            write_tree(output, {name: archive.read(name) for name in archive.namelist() if _is_plain(name)})
            return lambda: None
    staging = tempfile.TemporaryDirectory(prefix="learnsite-")
    write_tree(Path(staging.name), dict(records))
    pagefind = _start_pagefind(staging.name, output)

    def finish() -> None:
        with staging:
            _, errors = pagefind.communicate()
        if pagefind.returncode:
            raise LearnsiteError(f"Pagefind could not build the search index: {errors.strip()}")
        for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):  # we bring our own
            for unused in output.glob(pattern):
                unused.unlink()
        store(kept, [_zipped(output, digest.hexdigest())])

    return finish


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"(\w+/)?\w[\w.-]*", name))


def _start_pagefind(staging: str, output: Path) -> subprocess.Popen[str]:
    from pagefind.service import get_executable

    executable = get_executable()
    if executable is None:
        raise LearnsiteError("Pagefind is missing. Install it with: pip install 'pagefind[bin]'")
    options = ["--site", staging, "--output-path", str(output), "--force-language", "en", "--silent"]
    # In the staging folder, no pagefind.yml of the user's can be picked up.
    return subprocess.Popen(
        [executable, *options], cwd=staging, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )


def _zipped(folder: Path, comment: str) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment.encode()
        for file in filter(Path.is_file, folder.rglob("*")):
            archive.writestr(file.relative_to(folder).as_posix(), file.read_bytes())
    return buffer.getvalue()
