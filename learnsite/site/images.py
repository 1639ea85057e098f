"""The images that published notes use. No other file of the repository is copied."""

from __future__ import annotations

import base64
import hashlib
import re
from functools import cached_property, partial

from learnsite.catalog.links import IMAGES
from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem, Refusal
from learnsite.site.page import Download
from learnsite.site.urls import Here
from learnsite.source.options import Options
from learnsite.source.protocol import MEGABYTE, Source
from learnsite.source.tree import Tree

FOLDER = "assets/learnsite/images"
MAX_IMAGE_BYTES = 25 * MEGABYTE


class Images:
    def __init__(self, catalog: Catalog, options: Options, source: Source) -> None:
        self._catalog = catalog
        self._tree = Tree(source, options, masked=True)
        self._files: dict[str, bytes] = {}  # by path in the site
        self._addresses: dict[str, str | None] = {}

    def address(self, path: str, here: Here) -> str | None:
        """What an `img` may load for this file of the repository, if it is an image."""
        address = self._address(path)
        return here.file(address) if address in self._files and address else address

    def shown(self, path: str, here: Here) -> str | None:
        """The same, but only if some note shows it."""
        return (
            self.address(path, here)
            if path.lower().endswith(IMAGES) and path in self._shown
            else None
        )

    @cached_property
    def _shown(self) -> dict[str, str | None]:
        return {path: self._address(path) for path in self._catalog.images}

    def downloads(self) -> list[Download]:
        used = dict.fromkeys(
            address for address in self._shown.values() if address and address in self._files
        )
        return [Download(address, partial(self._files.__getitem__, address)) for address in used]

    def problems(self) -> list[Problem]:
        return self._tree.problems if self._shown else []

    def _address(self, path: str) -> str | None:
        if path not in self._addresses:
            self._addresses[path] = self._publish(path) if path.lower().endswith(IMAGES) else None
        return self._addresses[path]

    def _publish(self, path: str) -> str | None:
        try:
            data = self._tree.source.read(path, MAX_IMAGE_BYTES)
        except Refusal as refusal:
            self._tree.problems.append(refusal.at(path))
            return None
        if path.lower().endswith(
            ".svg"
        ):  # as a file of the site, it could be opened and run its scripts
            data = self._tree.mask(data.decode(errors="replace"), path).encode()
            return f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}"
        name = re.sub(r"[^\w.-]", "-", path.rpartition("/")[2])[-100:]
        address = f"{FOLDER}/{hashlib.sha256(data).hexdigest()[:10]}-{name}"
        self._files[address] = data
        return address
