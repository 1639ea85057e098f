"""The JSON Schema files, published at the site root."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from learnsite import schemas
from learnsite.model.kinds import KINDS
from learnsite.site.context import Context
from learnsite.site.page import Output, StaticFile

_KINDS_PLACEHOLDER = b'"$comment": "A site puts the enum of the kinds here."'


def outputs(site: Context) -> Iterator[Output]:
    for file in sorted(schemas.FOLDER.glob("*.json")):
        yield StaticFile(file.name, partial(_with_kinds, file))


def _with_kinds(file: Path) -> bytes:
    """Return a schema with the `enum` of entry kinds filled in.

    The schema is edited as text, to preserve its formatting.
    """
    enum = f'"enum": {json.dumps(list(KINDS))}'
    return file.read_bytes().replace(_KINDS_PLACEHOLDER, enum.encode())
