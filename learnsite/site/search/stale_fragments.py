"""Removes text that is no longer published from the fragments of an outdated Pagefind index.

A fragment is the file from which the browser displays one search result.
"""

from __future__ import annotations

import gzip
import json
from collections.abc import Callable
from urllib.parse import unquote

from learnsite.site.search.search_record import Record
from learnsite.text.strings import lower_words

SUFFIX = ".pf_fragment"

_SIGNATURE = b"pagefind_dcd"


def still_published(data: bytes, record_named: Callable[[str], Record | None]) -> bytes:
    """Return an old fragment without the words that its record no longer contains.

    If the record itself is gone, return an empty fragment.
    """
    fragment = json.loads(gzip.decompress(data).removeprefix(_SIGNATURE))
    name = unquote(fragment["url"]).removeprefix("/")
    record = record_named(name if name.endswith(".html") else f"{name}index.html")
    if record is None:
        fragment = {"url": "", "content": "", "meta": {}, "filters": {}, "anchors": []}
    else:
        kept = set(lower_words(record.text))
        fragment["content"] = _blank_other_words(kept, fragment["content"])
        fragment["meta"] = record.meta
        fragment["anchors"] = [
            anchor for anchor in fragment["anchors"] if kept.issuperset(lower_words(anchor["text"]))
        ]
    return gzip.compress(_SIGNATURE + json.dumps(fragment).encode())


def _blank_other_words(kept: set[str], content: str) -> str:
    """Return the content with each word that is not in `kept` replaced by an empty string.

    The spaces stay, because the index refers to words by position.
    """
    words = content.split(" ")
    return " ".join(word if kept.issuperset(lower_words(word)) else "" for word in words)
