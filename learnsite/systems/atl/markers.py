"""Learning markers in Claude Code's transcripts, in both of atl's forms."""

from __future__ import annotations

import hashlib
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from learnsite.text.outline import Outline

MAX_LINE_BYTES = 8 << 20
TOPIC = re.compile(r"[a-z0-9]+([-.][a-z0-9]+)*")
_FIELDS = ("topic", "kind", "body", "doc-impact", "agent", "skill", "replaces")
_CODE_OR_MARKER = re.compile(
    r"(?<!`)(`+)(?!`)(?:[^\n]|\n(?!\n))+?(?<!`)\1(?!`)|<!--\s*learning(?![\w-])(?P<inside>(?:(?!<!--).)*?)-->",
    re.DOTALL,
)

Marker = dict[str, Any]  # as `capture --from` takes it


def v1_hash(topic: str, kind: str, body: str) -> str:
    return hashlib.sha256(f"{topic}|{kind}|{body}".encode(errors="replace")).hexdigest()[:16]


def v2_hash(body: str) -> str:
    return hashlib.sha256(f"learning\0{body}".encode(errors="replace")).hexdigest()


def in_transcript(file: Path) -> Iterator[Marker]:
    with file.open("rb") as stream:
        while line := stream.readline(MAX_LINE_BYTES):
            if (
                b"learning" in line
            ):  # the pieces of an over-long line are not JSON, and so are skipped
                yield from in_text(_assistant_text(line))


def _assistant_text(line: bytes) -> str:
    try:
        message = json.loads(line)["message"]
        content = message["content"] if message["role"] == "assistant" else ""
        if isinstance(content, str):
            return content
        return "\n".join(part["text"] for part in content if part.get("type") == "text")
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        return ""


def in_text(text: str) -> Iterator[Marker]:
    if "<!--" not in text:
        return
    outline = Outline("\n" + text.replace("\r\n", "\n"))
    # Code is filled in, so that no marker is found there, and yet a marker's own code can be read at its place.
    prose = "\n".join(
        "\0" * len(line) if number in outline.code else line
        for number, line in enumerate(outline.lines)
    )
    typed = "\n".join(outline.lines)
    for match in _CODE_OR_MARKER.finditer(prose):
        if match["inside"] is not None and (
            marker := _marker(typed[match.start("inside") : match.end("inside")])
        ):
            yield marker


def _marker(inside: str) -> Marker | None:
    if inside.lstrip(" \t").startswith(":"):
        body = inside.partition(":")[2].strip()
        return (
            {"topic": None, "kind": None, "body": body, "marker": v2_hash(body)} if body else None
        )
    lines = inside.split("\n")
    marker: Marker = {name: _whole(value) or None for name, value in _fields(lines).items()}
    if not TOPIC.fullmatch(marker.get("topic") or "") or not marker.get("body"):
        return None
    # atl takes every line for a field, and hashes the last of each name. So we do too, though we keep all the body.
    last = {name: value for name, value in map(_field, lines) if name}
    return (
        {"kind": None}
        | marker
        | {"marker": v1_hash(last["topic"], last.get("kind", ""), last["body"])}
    )


def _field(line: str) -> tuple[str | None, str]:
    key, colon, value = line.partition(":")
    name = re.sub(r"^doc.?impact$", "doc-impact", key.strip().lower())
    return name if colon and name in _FIELDS else None, value.strip()


def _fields(lines: list[str]) -> dict[str, list[str]]:
    """Return each field's lines. In a body, a line that is indented further, or repeats a field, is more of it."""
    fields: dict[str, list[str]] = {}
    current, depth = "", 0
    for line in lines:
        (name, value), indent = _field(line), len(line) - len(line.lstrip())
        is_long = current in ("body", "replaces")
        if name and not (is_long and (indent > depth or name in fields)):
            current, depth = name, indent
            fields[name] = [value]
        elif is_long:
            fields[current].append(line)
    return fields


def _whole(lines: list[str]) -> str:
    first = "" if lines[0] in ("|", "|-", ">", ">-") else lines[0]
    return f"{first}\n{textwrap.dedent(chr(10).join(lines[1:]))}".strip()
