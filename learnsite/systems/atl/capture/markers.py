"""Parsing the learning markers in Claude Code's transcripts.

A marker is an HTML comment in the assistant's reply. In atl's v1 format it has lines such as
`topic: ...` and `body: ...`. In v2 it is only `<!-- learning: the body -->`.
"""

from __future__ import annotations

import hashlib
import json
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from learnsite.systems.atl.capture.learning import Learning
from learnsite.text.markdown.outline import Outline

TOPIC = re.compile(r"[a-z0-9]+([-.][a-z0-9]+)*")

_MAX_LINE_BYTES = 8 * 1024 * 1024
_V1_HASH_DIGITS = 16
_FIELDS = ("topic", "kind", "body", "doc-impact", "agent", "skill", "replaces")
_MULTILINE_FIELDS = ("body", "replaces")  # these may span several lines
_YAML_BLOCK_INDICATORS = ("|", "|-", ">", ">-")  # the value starts on the next line
_CODE_OR_MARKER = re.compile(
    r"(?<!`)(`+)(?!`)(?:[^\n]|\n(?!\n))+?(?<!`)\1(?!`)"  # a code span, to be skipped
    r"|<!--\s*learning(?![\w-])(?P<inside>(?:(?!<!--).)*?)-->",
    re.DOTALL,
)


def v1_hash(topic: str, kind: str, body: str) -> str:
    """Return atl's hash of a marker with fields."""
    return _sha256(f"{topic}|{kind}|{body}")[:_V1_HASH_DIGITS]


def v2_hash(body: str) -> str:
    """Return atl's hash of a marker that is only a body."""
    return _sha256(f"learning\0{body}")


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def in_transcript(file: Path) -> Iterator[Learning]:
    """Yield the markers in the assistant's messages."""
    with file.open("rb") as stream:
        # The pieces of an over-long line are not JSON, and so are skipped.
        while line := stream.readline(_MAX_LINE_BYTES):
            if b"learning" in line:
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


def in_text(text: str) -> Iterator[Learning]:
    """Yield the markers in a Markdown text, ignoring any inside code."""
    if "<!--" not in text:
        return
    outline = Outline("\n" + text.replace("\r\n", "\n"))
    original = "\n".join(outline.lines)
    # Mask code blocks so that no marker is found in them. The mask keeps all offsets, so a marker
    # that contains code can still be sliced from the original.
    prose = "\n".join(
        "\0" * len(line) if number in outline.code else line
        for number, line in enumerate(outline.lines)
    )
    for match in _CODE_OR_MARKER.finditer(prose):
        if match["inside"] is None:
            continue
        inside = original[match.start("inside") : match.end("inside")]
        is_v2 = inside.lstrip(" \t").startswith(":")
        marker = _v2_marker(inside) if is_v2 else _v1_marker(inside)
        if marker:
            yield marker


def _v2_marker(inside: str) -> Learning | None:
    body = inside.partition(":")[2].strip()
    if not body:
        return None
    return {"topic": None, "kind": None, "body": body, "marker": v2_hash(body)}


def _v1_marker(inside: str) -> Learning | None:
    lines = inside.split("\n")
    marker: Learning = {"kind": None}
    for name, value_lines in _fields(lines).items():
        marker[name] = _field_value(value_lines) or None
    if not TOPIC.fullmatch(marker.get("topic") or "") or not marker.get("body"):
        return None
    # atl parses each line separately, and hashes the last value of each field.
    # The hash must match atl's, although the marker keeps its whole multi-line body.
    last = {name: value for name, value in map(_field, lines) if name}
    marker["marker"] = v1_hash(last["topic"], last.get("kind", ""), last["body"])
    return marker


def _field(line: str) -> tuple[str | None, str]:
    """Return the name of the field that a line starts, or None, and the text after the colon."""
    key, colon, value = line.partition(":")
    name = re.sub(r"^doc.?impact$", "doc-impact", key.strip().lower())
    is_field = colon and name in _FIELDS
    return (name if is_field else None), value.strip()


def _fields(lines: list[str]) -> dict[str, list[str]]:
    """Return the lines of each field's value, by the field's name.

    A multi-line field continues until a line starts a new field. A line does not count as a new
    field if it is indented further or repeats an earlier field's name.
    """
    fields: dict[str, list[str]] = {}
    current = ""
    current_indent = 0
    for line in lines:
        name, value = _field(line)
        indent = len(line) - len(line.lstrip())
        if current in _MULTILINE_FIELDS and (not name or indent > current_indent or name in fields):
            fields[current].append(line)
        elif name:
            current = name
            current_indent = indent
            fields[name] = [value]
    return fields


def _field_value(lines: list[str]) -> str:
    first = "" if lines[0] in _YAML_BLOCK_INDICATORS else lines[0]
    rest = textwrap.dedent("\n".join(lines[1:]))
    return f"{first}\n{rest}".strip()
