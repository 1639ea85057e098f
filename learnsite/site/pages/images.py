"""The copies of the images that notes show."""

from __future__ import annotations

from collections.abc import Iterator

from learnsite.site.context import Context
from learnsite.site.page import Output
from learnsite.site.render import images


def outputs(site: Context) -> Iterator[Output]:
    yield from site.images.downloads()


def in_folder(site: Context, folder: str) -> Iterator[Output]:
    if folder == images.FOLDER:
        yield from outputs(site)
