"""The images that published notes use. No other file of the repository is copied.

This is the one module of the site that reads the repository.
"""

from __future__ import annotations

import base64
import hashlib
import re
from functools import cached_property, partial
from html import escape

from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem, Refusal
from learnsite.site.page import StaticFile
from learnsite.site.urls import RelativeLinks
from learnsite.source.config.options import Options
from learnsite.source.privacy.masking import Masking
from learnsite.source.protocol import MEGABYTE, Source
from learnsite.source.reporter import Reporter
from learnsite.text.paths import IMAGES

FOLDER = "assets/learnsite/images"
MAX_IMAGE_BYTES = 25 * MEGABYTE
_NAME_LENGTH = 100
_HASH_LENGTH = 10

_SVG_COMMENT_OR_METADATA = re.compile(
    r"<!--.*?(?:-->|\Z)|<metadata\b[^<>]*(?<!/)>.*?(?:</metadata>|\Z)", re.DOTALL
)
_SVG_ROOT = re.compile(r"<svg\b[^<>]*>")
_SVG_SIZE = re.compile(r"""\s(width|height|viewBox)\s*=\s*["']([^"']*)["']""")


class Images:
    """The images to publish. Each is read once, on first use."""

    def __init__(self, catalog: Catalog, options: Options, source: Source) -> None:
        self._catalog = catalog
        self._options = options
        self._source = source
        self._reporter = Reporter()
        self._files: dict[str, bytes] = {}  # by path in the site
        # For each path in the repository, its path in the site.
        self._addresses: dict[str, str | None] = {}

    def address(self, path: str, here: RelativeLinks) -> str | None:
        """Return the `src` URL for a repository file, or None if it is not a usable image."""
        address = self._address(path)
        return address and here.file(address)

    def shown(self, path: str, here: RelativeLinks) -> str | None:
        """Return an image's URL if some note shows that image, or else None."""
        if _is_image(path) and path in self._shown:
            return self.address(path, here)
        return None

    def downloads(self) -> list[StaticFile]:
        """Return the files of the images that notes show."""
        addresses = dict.fromkeys(self._shown.values())  # identical copies share an address
        return [
            StaticFile(address, partial(self._files.__getitem__, address))
            for address in addresses
            if address
        ]

    def problems(self) -> list[Problem]:
        """Read all the images that notes show, and return the problems found."""
        return self._reporter.problems if self._shown else []

    @cached_property
    def _shown(self) -> dict[str, str | None]:
        return {path: self._address(path) for path in self._catalog.images}

    def _address(self, path: str) -> str | None:
        if path not in self._addresses:
            self._addresses[path] = self._publish(path) if _is_image(path) else None
        return self._addresses[path]

    def _publish(self, path: str) -> str | None:
        """Read an image and return its path in the site, or None if the source refuses it."""
        try:
            data = self._source.read(path, MAX_IMAGE_BYTES)
        except Refusal as refusal:
            self._reporter.problems.append(refusal.at(path))
            return None
        if path.lower().endswith(".svg"):
            masked = Masking.of(self._options).apply(
                self._reporter, data.decode(errors="replace"), path
            )
            data = _sandboxed_svg(masked)
        name = re.sub(r"[^\w.-]", "-", path.rpartition("/")[2])[-_NAME_LENGTH:]
        address = f"{FOLDER}/{hashlib.sha256(data).hexdigest()[:_HASH_LENGTH]}-{name}"
        self._files[address] = data
        return address


def _is_image(path: str) -> bool:
    return path.lower().endswith(IMAGES)


def _sandboxed_svg(svg: str) -> bytes:
    """Return an SVG that embeds the given SVG as an image, without its comments and metadata.

    A browser runs the scripts of an SVG that is opened by its URL, but not of an embedded image.
    """
    svg = _SVG_COMMENT_OR_METADATA.sub("", svg)
    root = _SVG_ROOT.search(svg)
    sizes = dict(_SVG_SIZE.findall(root[0] if root else ""))
    if "viewBox" in sizes:  # the inner image has the offset already
        sizes["viewBox"] = " ".join(["0", "0", *sizes["viewBox"].replace(",", " ").split()[2:]])
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in sizes.items())
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    image = f'<image width="100%" height="100%" href="{address}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg"{attributes}>{image}</svg>'.encode()
