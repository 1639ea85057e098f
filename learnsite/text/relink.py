"""Rewriting the links in Markdown that is going to be served from somewhere else."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby

from learnsite.text.document import Form, Reference, parse
from learnsite.text.obsidian import WIKILINK
from learnsite.text.words import as_label

_TARGET = r"(?:<(?P<angled{n}>[^<>\n]*)>|(?P<bare{n}>(?:[^\s()]|\([^\s()]*\))+))"
_START = re.compile(r"[\\`<!\[]")  # far quicker to look for than the pieces themselves
_PIECES = re.compile(
    r"(?P<code>\\.|(?<!`)(?P<ticks>`+)(?!`)(?:[^\n]|\n(?!\n))+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<comment><!--.*?-->)"
    rf"|(?P<wikilink>{WIKILINK.pattern})"
    rf"|(?P<bang>!?)\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\]){{0,1000}})\]\(\s*{_TARGET.format(n=1)}(?P<title>\s+[\"'][^\n]*?[\"'])?\s*\)"
    rf"|(?:^|(?<=^ )|(?<=^  )|(?<=^   ))(?P<name>\[(?!\^)[^\]\n]+\]:[ \t]*)"
    rf"{_TARGET.format(n=2)}(?P<rest>[ \t]*(?:[\"'(][^\n]*)?)$"
    r"""|(?P<tag><(?:a|img)\b[^<>]*?\s)(?P<attribute>href|src)=(?P<quote>["'])(?P<value>[^"']*)(?P=quote)""",
    re.DOTALL | re.MULTILINE,
)

# Gives a reference's new address and whether that is an image; with no address, only its label is left.
Address = Callable[[Reference], tuple[str | None, bool]]


def relink(text: str, address: Address) -> str:
    """Code stays as it is. Comments go, as they do on the site, and wikilinks become ordinary links."""
    code = parse(text).code_lines
    runs = groupby(enumerate(text.split("\n")), key=lambda pair: pair[0] in code)
    parts = (("\n".join(line for _, line in lines), is_code) for is_code, lines in runs)
    return "\n".join(part if is_code else _in_prose(part, address) for part, is_code in parts)


def _in_prose(text: str, address: Address) -> str:
    def new(form: Form, target: str) -> str | None:
        found, _ = address(Reference(form, target, 0, ""))
        return found and found.replace(" ", "%20").replace("(", "%28").replace(")", "%29")

    def change(match: re.Match[str]) -> str:
        if match["code"] or match["comment"]:
            return match["code"] or ""
        if link := WIKILINK.fullmatch(match["wikilink"] or ""):
            url, is_image = address(
                Reference("embed" if link[1] else "wikilink", link[2].strip(), 0, "")
            )
            label = as_label(link[3] or link[2])
            return f"{'!' * is_image}[{label}]({url})" if url else label
        if match["name"]:
            url = new("link", match["angled2"] or match["bare2"] or "")
            return f"{match['name']}{url}{match['rest']}" if url else ""
        if match["tag"]:
            url = new("image" if match["attribute"] == "src" else "link", match["value"])
            return f'{match["tag"]}{match["attribute"]}="{url}"' if url else match["tag"]
        label = _in_prose(match["label"], address)
        url = new("image" if match["bang"] else "link", match["angled1"] or match["bare1"] or "")
        return f"{match['bang']}[{label}]({url}{match['title'] or ''})" if url else label

    parts, done, last_end = [], 0, text.rfind("-->")
    for start in _START.finditer(text):
        unclosed = start.start() > last_end and text.startswith("<!--", start.start())
        if start.start() >= done and not unclosed and (piece := _PIECES.match(text, start.start())):
            parts += [text[done : piece.start()], change(piece)]
            done = piece.end()
    return "".join([*parts, text[done:]])
