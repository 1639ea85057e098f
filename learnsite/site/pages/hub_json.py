"""A hub's list of its members, whose indexes the search box merges."""

from __future__ import annotations

import json
from collections.abc import Iterator

from learnsite.site.context import Context
from learnsite.site.hub.card import HUB_FILE
from learnsite.site.page import Output, StaticFile


def outputs(site: Context) -> Iterator[Output]:
    if members := site.settings.members:
        yield StaticFile.of_text(HUB_FILE, lambda: json.dumps({"members": list(members.cards())}))
