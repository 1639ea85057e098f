"""The images that published notes use. No other file of the repository is copied.

This is the one module of the site that reads the repository.
"""

from __future__ import annotations

import hashlib
import re
from functools import cached_property, partial

from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem, Refusal
from learnsite.site.page import Download
from learnsite.site.render import svg
from learnsite.site.urls import Here
from learnsite.source.config.options import Options
from learnsite.source.paths import IMAGES
from learnsite.source.privacy.masking import Masking
from learnsite.source.protocol import MEGABYTE, Source
from learnsite.source.reporter import Reporter

FOLDER = "assets/learnsite/images"
MAX_IMAGE_BYTES = 25 * MEGABYTE
_NAME_LENGTH = 100
_HASH_LENGTH = 10


class Images:
    """It reads each image once, when it is first asked for."""

    def __init__(self, catalog: Catalog, options: Options, source: Source) -> None:
        self._catalog = catalog
        self._options = options
        self._source = source
        self._reporter = Reporter()
        self._files: dict[str, bytes] = {}  # by path in the site
        # For each path in the repository, its path in the site.
        self._addresses: dict[str, str | None] = {}

    def address(self, path: str, here: Here) -> str | None:
        """Return what an `img` may load for this file of the repository, if it is an image."""
        address = self._address(path)
        return address and here.file(address)

    def shown(self, path: str, here: Here) -> str | None:
        """Return an image's address, but only if some note shows it."""
        if _is_image(path) and path in self._shown:
            return self.address(path, here)
        return None

    def downloads(self) -> list[Download]:
        """Return the files of the images that notes show."""
        addresses = dict.fromkeys(self._shown.values())  # two copies of an image share one
        return [
            Download(address, partial(self._files.__getitem__, address))
            for address in addresses
            if address
        ]

    def problems(self) -> list[Problem]:
        """Read all the images that notes show, and return what is wrong with them."""
        return self._reporter.problems if self._shown else []

    @cached_property
    def _shown(self) -> dict[str, str | None]:
        return {path: self._address(path) for path in self._catalog.images}

    def _address(self, path: str) -> str | None:
        if path not in self._addresses:
            self._addresses[path] = self._publish(path) if _is_image(path) else None
        return self._addresses[path]

    def _publish(self, path: str) -> str | None:
        try:
            data = self._source.read(path, MAX_IMAGE_BYTES)
        except Refusal as refusal:
            self._reporter.problems.append(refusal.at(path))
            return None
        if path.lower().endswith(".svg"):
            masked = Masking.of(self._options).apply(
                self._reporter, data.decode(errors="replace"), path
            )
            data = svg.sealed(masked)
        name = re.sub(r"[^\w.-]", "-", path.rpartition("/")[2])[-_NAME_LENGTH:]
        address = f"{FOLDER}/{hashlib.sha256(data).hexdigest()[:_HASH_LENGTH]}-{name}"
        self._files[address] = data
        return address


def _is_image(path: str) -> bool:
    return path.lower().endswith(IMAGES)
