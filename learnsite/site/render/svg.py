"""An SVG image as a file of the site."""

from __future__ import annotations

import base64
import re
from html import escape

_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<metadata\b[^<>]*(?<!/)>.*?(?:</metadata>|\Z)", re.DOTALL)
_ROOT = re.compile(r"<svg\b[^<>]*>")
_SIZE = re.compile(r"""\s(width|height|viewBox)\s*=\s*["']([^"']*)["']""")


def sealed(svg: str) -> bytes:
    """Return an SVG that shows this one as an image, without its comments.

    A browser runs the scripts of an SVG that is opened by its address, but none in an image.
    """
    svg = _UNSEEN.sub("", svg)
    root = _ROOT.search(svg)
    sizes = dict(_SIZE.findall(root[0] if root else ""))
    if "viewBox" in sizes:  # the inner image has the offset already
        sizes["viewBox"] = " ".join(["0", "0", *sizes["viewBox"].replace(",", " ").split()[2:]])
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in sizes.items())
    address = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    image = f'<image width="100%" height="100%" href="{address}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg"{attributes}>{image}</svg>'.encode()
