"""The images that published notes use. No other file of the repository is copied."""

from __future__ import annotations

import base64
import hashlib
import re

from learnsite.analysis.resolver import IMAGES
from learnsite.model import Refusal
from learnsite.repo.disk import MEGABYTE
from learnsite.repo.tree import Tree
from learnsite.site.urls import Here

MAX_IMAGE_BYTES = 25 * MEGABYTE


class Images:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.files: dict[str, bytes] = {}  # by path in the site
        self._addresses: dict[str, str | None] = {}

    def address(self, path: str, here: Here) -> str | None:
        """What an `img` may load for this file of the repository, if it is an image."""
        if path not in self._addresses:
            self._addresses[path] = self._publish(path) if path.lower().endswith(IMAGES) else None
        return self.published(path, here)

    def published(self, path: str, here: Here) -> str | None:
        """The same, for an image that some note has shown."""
        address = self._addresses.get(path)
        return here.file(address) if address in self.files and address else address

    def _publish(self, path: str) -> str | None:
        try:
            data = self.tree.disk.read(path, MAX_IMAGE_BYTES)
        except Refusal as refusal:
            self.tree.problems.append(refusal.at(path))
            return None
        if path.lower().endswith(".svg"):  # as a file of the site, it could be opened and run its scripts
            data = self.tree.mask(data.decode(errors="replace"), path).encode()
            return f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}"
        name = re.sub(r"[^\w.-]", "-", path.rpartition("/")[2])[-100:]
        address = f"assets/learnsite/images/{hashlib.sha256(data).hexdigest()[:10]}-{name}"
        self.files[address] = data
        return address
