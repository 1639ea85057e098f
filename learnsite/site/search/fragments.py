"""Pagefind's fragments, the files from which a result is shown, made safe to outlive an edit."""

from __future__ import annotations

import gzip
import json
from collections.abc import Callable
from urllib.parse import unquote

from learnsite.site.search.search_record import Record
from learnsite.text.words import lower_words

SUFFIX = ".pf_fragment"

_SIGNATURE = b"pagefind_dcd"


def still_published(data: bytes, record_named: Callable[[str], Record | None]) -> bytes:
    """Return an old fragment less all that its record has lost since. The record may be gone."""
    fragment = json.loads(gzip.decompress(data).removeprefix(_SIGNATURE))
    name = unquote(fragment["url"]).removeprefix("/")
    record = record_named(name if name.endswith(".html") else f"{name}index.html")
    if record is None:
        fragment = {"url": "", "content": "", "meta": {}, "filters": {}, "anchors": []}
    else:
        kept = set(lower_words(record.text))
        fragment["content"] = _only(kept, fragment["content"])
        fragment["meta"] = record.meta
        fragment["anchors"] = [
            anchor for anchor in fragment["anchors"] if kept.issuperset(lower_words(anchor["text"]))
        ]
    return gzip.compress(_SIGNATURE + json.dumps(fragment).encode())


def _only(kept: set[str], content: str) -> str:
    """Return a text with its other words left empty, since the index knows each by its place."""
    words = content.split(" ")
    return " ".join(word if kept.issuperset(lower_words(word)) else "" for word in words)
