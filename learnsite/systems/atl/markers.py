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
            if b"learning" in line:  # the pieces of an over-long line are not JSON, and so are skipped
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
    prose = "\n".join("" if number in outline.code else line for number, line in enumerate(outline.lines))
    for match in _CODE_OR_MARKER.finditer(prose):
        if match["inside"] is not None and (marker := _marker(match["inside"])):
            yield marker


def _marker(inside: str) -> Marker | None:
    if inside.lstrip(" \t").startswith(":"):
        body = inside.partition(":")[2].strip()
        return {"topic": None, "kind": None, "body": body, "marker": v2_hash(body)} if body else None
    fields: dict[str, list[str]] = {}
    last = ""
    for line in inside.split("\n"):
        key, colon, value = line.partition(":")
        name = re.sub(r"^doc.?impact$", "doc-impact", key.strip().lower())
        if colon and name in _FIELDS:
            fields[last := name] = [value.strip()]
        elif last in ("body", "replaces"):
            fields[last].append(line)
    first = {name: lines[0] for name, lines in fields.items()}
    marker: Marker = {name: _whole(lines) or None for name, lines in fields.items()}
    if not TOPIC.fullmatch(first.get("topic", "")) or not marker.get("body"):
        return None
    # atl hashes the body's first line alone, so we do too, though we keep all of it.
    return {"kind": None} | marker | {"marker": v1_hash(first["topic"], first.get("kind", ""), first["body"])}


def _whole(lines: list[str]) -> str:
    first = "" if lines[0] in ("|", "|-", ">", ">-") else lines[0]
    return f"{first}\n{textwrap.dedent(chr(10).join(lines[1:]))}".strip()
