"""Adding to a page that the theme has finished."""

from __future__ import annotations

import re

_BODY = re.compile(r"<body\b[^>]*>")


def with_head_tag(html: str, tag: str) -> str:
    """Return a page with a tag at the end of its head."""
    return html.replace("</head>", f"{tag}</head>", 1)


def with_first_element(html: str, element: str) -> str:
    """Return a page with an element at the start of its body."""
    return _BODY.sub(lambda body: body[0] + element, html, count=1)
