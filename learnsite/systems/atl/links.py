"""The one link on a line of an index."""

from __future__ import annotations

import posixpath
import re
from urllib.parse import quote, unquote

# A bracket that is never closed ends the search at the next one, so a line of them takes linear time.
_LABEL = r"(?:\\.|[^\[\]\\]|\[[^\[\]\\]*+\])*+"
LINK = rf"(?<!\\)\[(?P<label>{_LABEL})\]\((?P<target><[^<>]*>|(?:[^()]|\([^()]*\))*+)\)"


def decode_target(target: str) -> str:
    """The file that a link's target names."""
    path = re.sub(r"""\s+["'].*""", "", target.strip()).strip("<>").partition("#")[0]
    return posixpath.normpath(unquote(path)) if path else ""


def encode_target(path: str) -> str:
    return re.sub(r"""[\s()<>#%"'`\\@&]""", lambda character: quote(character[0]), path)
