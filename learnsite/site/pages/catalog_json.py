"""catalog.json, which holds the entries as `learnsite list --json` prints them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial

from learnsite.catalog.public_records import entries_json
from learnsite.site.context import Context
from learnsite.site.page import CATALOG, Output, StaticFile


def outputs(site: Context) -> Iterator[Output]:
    yield StaticFile(CATALOG, partial(_json, site))


def _json(site: Context) -> bytes:
    commit_fields = site.options.at.json_fields if site.options.at else {}
    data = entries_json(site.catalog)
    if site.settings.members:
        data["entries"] += site.settings.members.entries()
    return json.dumps(data | commit_fields).encode()
