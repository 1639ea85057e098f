"""Adding to one list in front matter, with every other byte left as it is."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

import yaml

from learnsite.text import frontmatter

# The opening line of YAML, TOML or JSON front matter, possibly after comments.
_OTHER_FRONT_MATTER = re.compile(r"\s*(?><!--.*?-->\s*)*(---|\+\+\+|;;;)", re.DOTALL)


def with_items(text: str, key: str, items: list[str]) -> str | None:
    """Return the text with items appended to a key's list, or None if that would be unsafe."""
    before, _, body_line = frontmatter.split(text)
    quoted = [json.dumps(item, ensure_ascii=False) for item in items]
    if body_line == 1:
        if _OTHER_FRONT_MATTER.match(text):
            return None
        return f"---\n{key}: {_flow_list(quoted)}\n---\n{text}"
    result = _with_items_unchecked(text, key, quoted)
    after, _, _ = frontmatter.split(result)
    if after.invalid_line is not None and before.invalid_line is None:
        return None
    return result if after.items(key) == (*before.items(key), *items) else None


def _with_items_unchecked(text: str, key: str, quoted: list[str]) -> str:
    """Return the text with the items added to its front matter, or unchanged on failure."""
    front_matter, _, body_line = frontmatter.split(text)
    lines = text.split("\n")
    closing = max(number for number in range(body_line) if lines[number].startswith(("---", "...")))
    starts = sorted(field.line - 1 for field in front_matter.fields.values())
    if key not in front_matter.fields:
        first = lines[starts[0]] if starts else ""
        indent = first.removesuffix(first.lstrip())
        lines.insert(closing, f"{indent}{key}: {_flow_list(quoted)}")
        return "\n".join(lines)
    start = front_matter.fields[key].line - 1
    if start >= closing:  # a flow mapping's keys are not numbered by the lines of the file
        return text
    end = min(line for line in (*starts, closing) if line > start)
    new = _extended("\n".join(lines[start:end]), quoted)
    return "\n".join([*lines[:start], new, *lines[end:]]) if new else text


def _extended(typed: str, quoted: list[str]) -> str | None:
    """Append items to the source of one `key: value`, keeping comments. Return None on failure."""
    try:
        mapping = yaml.compose(typed, yaml.BaseLoader)
    except yaml.YAMLError:
        return None
    if not isinstance(mapping, yaml.MappingNode) or len(mapping.value) != 1:
        return None
    key, value = mapping.value[0]
    if isinstance(value, yaml.ScalarNode):
        return _extended_scalar(typed, key, value, quoted)
    if not isinstance(value, yaml.SequenceNode):
        return None
    if value.flow_style:
        return _extended_flow_list(typed, value, quoted)
    return _extended_block_list(typed, value, quoted)


def _extended_scalar(typed: str, key: yaml.Node, value: yaml.Node, quoted: list[str]) -> str:
    start = value.start_mark.index
    end = value.end_mark.index
    listed = [] if value.value in frontmatter.EMPTY_VALUES else [typed[start:end]]
    space = "" if start > key.end_mark.index + len(":") else " "
    return typed[:start] + space + _flow_list(listed + quoted) + typed[end:]


def _extended_flow_list(typed: str, value: yaml.Node, quoted: list[str]) -> str:
    added = ", ".join(quoted)
    if value.value:
        at = value.value[-1].end_mark.index
        return f"{typed[:at]}, {added}{typed[at:]}"
    at = value.start_mark.index + len("[")
    return typed[:at] + added + typed[at:]


def _extended_block_list(typed: str, value: yaml.Node, quoted: list[str]) -> str | None:
    lines = typed.split("\n")
    last = value.value[-1]
    dash = re.match(r"\s*- *", lines[last.start_mark.line])
    if not dash:
        return None
    at = last.end_mark.line + 1
    lines[at:at] = [dash[0] + item for item in quoted]
    return "\n".join(lines)


def _flow_list(items: Sequence[str]) -> str:
    return f"[{', '.join(items)}]"
