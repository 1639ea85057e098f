"""The Pagefind index. It is built from records, not from pages, so that one bullet is a result of its own."""

from __future__ import annotations

import hashlib
import io
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path

from learnsite.model import LearnsiteError
from learnsite.repo.places import program_stamp, store
from learnsite.text.words import character_pairs

FOLDER = "pagefind"
PAIRS_MARK = "⁂"  # search.js cuts excerpts here

_SKIPPED = re.compile(
    r'<(script|style)\b.*?</\1>|<a class="headerlink".*?</a>|<pre class="mermaid">.*?</pre>|<!--.*?-->', re.DOTALL
)
_INLINE_TAG = re.compile(r"</?(a|b|code|em|i|kbd|s|span|strong|sub|sup)\b[^>]*>")
_HEADING = re.compile(r"<h[2-4]\b[^>]*>(.*?)</h[2-4]>", re.DOTALL)
_TITLE = re.compile(r"<h1\b.*?</h1>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Record:
    file: str  # its page's file in the site
    anchor: str
    title: str
    html: str
    kind: str
    layer: str = "current"
    status: str = ""
    place: str = ""  # what it belongs to
    keywords: str = ""


NOTHING = Record("index.html", "", "Overview", "", "Page")  # Pagefind refuses to build an empty index


def _text(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", _INLINE_TAG.sub("", html))).split())


def _document(record: Record) -> str:
    html = _TITLE.sub("", _SKIPPED.sub("", record.html), count=1)
    parts = [_text(part) for part in _HEADING.split(html)]
    body = "".join(f"<h3>{escape(part)}</h3>" if i % 2 else f"<p>{escape(part)}</p>" for i, part in enumerate(parts))
    fields = {"kind": record.kind, "layer": record.layer, "status": record.status}
    filters = "".join(
        f'<meta data-pagefind-filter="{name}[content]" content="{escape(value)}">'
        for name, value in fields.items()
        if value
    )
    place = f'<meta data-pagefind-meta="place[content]" content="{escape(record.place)}">' if record.place else ""
    hidden = " ".join([record.keywords, *character_pairs(" ".join([record.title, record.keywords, *parts]))])
    return (
        f'<html lang="en"><head>{filters}{place}</head><body><h1>{escape(record.title)}</h1>{body}'
        f"<p>{PAIRS_MARK} {escape(hidden)}</p></body></html>"
    )


def write_index(records: Sequence[Record], site_dir: Path, cache: Path) -> None:
    """Pagefind cannot update an index, so the last one is kept, and used again if the records are the same."""
    digest = hashlib.sha256(str(program_stamp()).encode())
    for record in records:
        digest.update(repr(record).encode(errors="replace"))
    kept = cache / "search-1.zip"
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(kept) as archive:
        if archive.comment == digest.hexdigest().encode():
            archive.extractall(site_dir / FOLDER)
            return
    _run_pagefind(records, site_dir / FOLDER)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        archive.comment = digest.hexdigest().encode()
        for file in filter(Path.is_file, (site_dir / FOLDER).rglob("*")):
            archive.write(file, file.relative_to(site_dir / FOLDER))
    store(kept, [buffer.getvalue()])


def _run_pagefind(records: Sequence[Record], output: Path) -> None:
    from pagefind.service import get_executable

    executable = get_executable()
    if executable is None:
        raise LearnsiteError("Pagefind is missing. Install it with: pip install 'pagefind[bin]'")
    with tempfile.TemporaryDirectory(prefix="learnsite-") as staging:
        for record in records:
            # Pagefind takes a result's URL from its file's path; search.js turns this ending back into an anchor.
            file = Path(staging, f"{record.file}#{record.anchor}.html" if record.anchor else record.file)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(_document(record), "utf-8", "replace")
        options = ["--site", staging, "--output-path", str(output), "--force-language", "en", "--silent"]
        # Run in the staging folder, where no pagefind.yml of the user's can be picked up.
        done = subprocess.run([executable, *options], cwd=staging, capture_output=True, text=True, check=False)
    if done.returncode:
        raise LearnsiteError(f"Pagefind could not build the search index: {done.stderr.strip()}")
    for pattern in ("pagefind-*ui.*", "pagefind-highlight.js"):  # we bring our own
        for unused in output.glob(pattern):
            unused.unlink()
