"""The site's stylesheets and scripts."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from learnsite.site.context import Context
from learnsite.site.page import Output, StaticFile

_FOLDER = Path(__file__).parent.with_name("assets")


def outputs(site: Context) -> Iterator[Output]:
    for file in sorted(_FOLDER.iterdir()):
        yield StaticFile(f"assets/learnsite/{file.name}", file.read_bytes)
