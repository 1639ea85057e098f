"""Adding to one list in front matter, with every other byte left as it is."""

from __future__ import annotations

import json
import re

import yaml

from learnsite.text import frontmatter

_OTHER_FRONT_MATTER = re.compile(r"\s*(?><!--.*?-->\s*)*(---|\+\+\+|;;;)", re.DOTALL)


def with_items(text: str, key: str, items: list[str]) -> str | None:
    """Return the text with more items under a key, or None if its front matter has no safe place for them."""
    before, _, body_line = frontmatter.split(text)
    quoted = [json.dumps(item, ensure_ascii=False) for item in items]
    lines = text.split("\n")
    if body_line == 1:
        return (
            None
            if _OTHER_FRONT_MATTER.match(text)
            else f"---\n{key}: [{', '.join(quoted)}]\n---\n{text}"
        )
    closing = max(number for number in range(body_line) if lines[number].startswith(("---", "...")))
    starts = sorted(field.line - 1 for field in before.fields.values())
    if key in before.fields:
        start = before.fields[key].line - 1
        end = min(line for line in (*starts, closing) if line > start) if start < closing else start
        new = _extended("\n".join(lines[start:end]), quoted)
    else:
        start = end = closing
        first = lines[starts[0]] if starts else ""
        new = f"{first[: len(first) - len(first.lstrip())]}{key}: [{', '.join(quoted)}]"
    result = "\n".join([*lines[:start], new, *lines[end:]]) if new else text
    after = frontmatter.split(result)[0]
    is_valid = after.invalid_line is None or before.invalid_line is not None
    return result if is_valid and after.items(key) == (*before.items(key), *items) else None


def _extended(typed: str, quoted: list[str]) -> str | None:
    """Return one `key: value`, comments and all, with more items in its value."""
    try:
        mapping = yaml.compose(typed, yaml.BaseLoader)
    except yaml.YAMLError:
        return None
    if not isinstance(mapping, yaml.MappingNode) or len(mapping.value) != 1:
        return None
    ((key, value),) = mapping.value
    start, end = value.start_mark.index, value.end_mark.index
    if isinstance(value, yaml.ScalarNode):
        listed = [] if value.value in ("", "null", "~") else [typed[start:end]]
        space = "" if start > key.end_mark.index + 1 else " "
        return f"{typed[:start]}{space}[{', '.join([*listed, *quoted])}]{typed[end:]}"
    if not isinstance(value, yaml.SequenceNode):
        return None
    if value.flow_style:
        at = value.value[-1].end_mark.index if value.value else start + 1
        return typed[:at] + (", " if value.value else "") + ", ".join(quoted) + typed[at:]
    lines, last = typed.split("\n"), value.value[-1]
    dash = re.match(r"\s*- *", lines[last.start_mark.line])
    at = last.end_mark.line + 1
    return (
        "\n".join([*lines[:at], *(dash[0] + item for item in quoted), *lines[at:]])
        if dash
        else None
    )
