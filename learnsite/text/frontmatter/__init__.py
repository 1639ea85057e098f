"""Parsing front matter, with every value kept as the text that was typed.

Much front matter only looks like YAML (`title: Bug #2`, `description: Use when: cold`). So each
top-level key is parsed separately, and a value that YAML rejects is read as plain text.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from learnsite.cache import cached, stored
from learnsite.text.strings import key_form

# YAML, Jekyll and MkDocs also accept `...` as the closing line.
_HANDLER = YAMLHandler(fm_boundary=re.compile(r"^-{3,}\s*$|(?<=\n)\.{3}\s*$", re.MULTILINE))
# A top-level `key: value`. The key may be quoted, and the colon in `https://` does not end a key.
_KEY = re.compile(r"""(["']?)(?P<key>[^\s:#"'{\[-][^:]*?)\1[ \t]*:(?!//)(?P<value>.*)""")
# A value in quotes, a flow list or a block scalar; or, on the next line, quotes or any list.
_NEEDS_YAML = re.compile(r"""[ \t]*(["'\[|>]|(#.*)?\s*\n\s*["'\[-])""")
# A value that contains a mapping: in braces, or as a `key:` on a later line, perhaps in a list.
_CONTAINS_MAPPING = re.compile(r"""[ \t]*\[?\s*\{|[ \t]*(#.*)?\n(?s:.*?)(?<!\S)[\w"'-]+:(\s|$)""")
_COMMENT = re.compile(r"\s+#(\s.*)?$")
_ALIAS = re.compile(r"[\s,\[]\*\w+(?=[,\]\n])")
_PROSE_KEYS = ("title", "description", "summary", "knowledge-base-summary")
_EVENTS_BEFORE_VALUE = 4  # the starts of the stream, the document and the mapping, and the key
_NO_WRAPPING = 10**9  # columns

EMPTY_VALUES = ("", "null", "~")


class Leaf(NamedTuple):
    """One value inside a nested mapping."""

    keys: tuple[str, ...]  # the path of keys to the value
    text: str


@dataclass(frozen=True, slots=True)
class Field:
    """The value of one top-level key."""

    text: str
    line: int
    items: tuple[str, ...] | None = None  # set for a YAML list
    name: str = ""  # its key, as typed
    leaves: tuple[Leaf, ...] | None = None  # set if it holds a mapping


@dataclass(frozen=True, slots=True)
class FrontMatter:
    fields: dict[str, Field] = field(default_factory=dict)
    invalid_line: int | None = None  # the line of the first YAML syntax error
    aliases: int = 0  # the number of YAML aliases, which are never expanded

    def text(self, *keys: str) -> str:
        """Return the first non-empty value among these keys, joined into one line."""
        for key in keys:
            if key in self.fields:
                value = " ".join(self.fields[key].text.split())
                if value not in EMPTY_VALUES:
                    return value
        return ""

    def items(self, key: str) -> tuple[str, ...]:
        """Return the distinct items of a YAML list, or of a comma-separated value."""
        listed = self.fields[key].items if key in self.fields else None
        values = self.text(key).strip("[]").split(",") if listed is None else listed
        stripped = (value.strip() for value in values)
        return tuple(dict.fromkeys(value for value in stripped if value not in EMPTY_VALUES))

    def without(self, hidden: frozenset[str]) -> FrontMatter:
        """Return a copy without these keys, at any depth. Pass the keys in their `key_form`."""
        if not hidden:
            return self
        kept = {
            key: _without_leaves(value, hidden)
            for key, value in self.fields.items()
            if key_form(key) not in hidden
        }
        return replace(self, fields=kept)


def _without_leaves(value: Field, hidden: frozenset[str]) -> Field:
    leaves = value.leaves or ()
    kept = tuple(leaf for leaf in leaves if hidden.isdisjoint(map(key_form, leaf.keys)))
    return value if len(kept) == len(leaves) else Field("", value.line, None, value.name, kept)


@cached
def split(text: str) -> tuple[FrontMatter, str, int]:
    """Return the front matter, the body, and the line on which the body starts."""
    opened = text.lstrip()
    if not _HANDLER.detect(opened):
        return FrontMatter(), text, 1
    try:
        head, body = _HANDLER.split(opened)
    except ValueError:  # never closed: a horizontal rule
        return FrontMatter(), text, 1
    front_matter = _of_head(head, _line_of_suffix(text, opened))
    if not front_matter.fields and head.strip():
        return FrontMatter(), text, 1
    return front_matter, body, _line_of_suffix(text, body)


@stored
def _of_head(head: str, first_line: int) -> FrontMatter:
    fields = dict(_fields(textwrap.dedent(head), first_line))
    aliases = len(_ALIAS.findall(head)) if "&" in head else 0
    return FrontMatter(fields, _invalid_line(head, first_line), aliases)


def of_settings(text: str) -> FrontMatter:
    """Return the keys of a tool's YAML file, parsed as leniently as front matter."""
    lines = ("" if line.startswith(("---", "...")) else line for line in text.split("\n"))
    head = "\n".join(lines)
    return FrontMatter(dict(_fields(head, first_line=1)), _invalid_line(head, first_line=1))


def _line_of_suffix(text: str, rest: str) -> int:
    """Return the line, counting from 1, on which the suffix `rest` starts in the text."""
    return text.count("\n", 0, len(text) - len(rest)) + 1


def _fields(head: str, first_line: int) -> Iterator[tuple[str, Field]]:
    if head.lstrip().startswith("{") and "*" not in head:
        head = _as_block_mapping(head)
    chunks: list[tuple[str, int, list[str]]] = []
    value_lines: list[str] = []
    for number, line in enumerate(head.split("\n"), first_line):
        if match := _KEY.fullmatch(line):
            value_lines = [match["value"]]
            chunks.append((match["key"], number, value_lines))
        elif not line.startswith("#"):
            value_lines.append(line)
    for name, number, lines in chunks:
        typed = "\n".join(lines).rstrip()
        value = _value(name.lower(), typed, number)
        yield name.lower(), Field(value.text, number, value.items, name, _leaves(typed))


def _leaves(typed: str) -> tuple[Leaf, ...] | None:
    """Return the scalars nested in a value that contains a mapping, or None for other values."""
    if not _CONTAINS_MAPPING.match(typed):
        return None
    leaves: list[Leaf] = []
    try:
        events = list(yaml.parse(f"key: {typed}", yaml.CBaseLoader))[_EVENTS_BEFORE_VALUE:]
        _collect_leaves(events[0], iter(events[1:]), (), leaves)
    except (yaml.YAMLError, RecursionError):
        return None
    return tuple(leaves) if any(leaf.keys for leaf in leaves) else None


def _collect_leaves(
    first: yaml.Event, rest: Iterator[yaml.Event], keys: tuple[str, ...], leaves: list[Leaf]
) -> None:
    """Consume the YAML events of the value that starts with `first`, adding to `leaves`."""
    if isinstance(first, yaml.ScalarEvent):
        leaves.append(Leaf(keys, first.value))
    if not isinstance(first, yaml.CollectionStartEvent):
        return
    for event in rest:
        if isinstance(event, yaml.CollectionEndEvent):
            return
        if isinstance(first, yaml.MappingStartEvent) and isinstance(event, yaml.ScalarEvent):
            _collect_leaves(next(rest), rest, (*keys, event.value), leaves)
        else:
            _collect_leaves(event, rest, keys, leaves)


def _as_block_mapping(head: str) -> str:
    """Rewrite front matter typed as JSON or `{flow: mapping}` as YAML with one key per line."""
    try:
        return yaml.dump(yaml.load(head, yaml.BaseLoader), width=_NO_WRAPPING, allow_unicode=True)
    except (yaml.YAMLError, RecursionError):
        return head


def _value(key: str, typed: str, line: int) -> Field:
    plain = " ".join(typed.split())
    if not _NEEDS_YAML.match(typed):
        if key not in _PROSE_KEYS:
            plain = _COMMENT.sub("", f" {plain}").strip()
        return Field(plain, line)
    try:
        # Parse to events instead of loading objects, so that aliases are never expanded.
        events = list(yaml.parse(f"key: {typed}", yaml.CBaseLoader))[_EVENTS_BEFORE_VALUE:]
    except yaml.YAMLError:
        is_quoted = len(plain) > 1 and plain[0] == plain[-1] and plain[0] in "\"'"
        return Field(plain[1:-1] if is_quoted else plain, line)
    if isinstance(events[0], yaml.ScalarEvent):
        return Field(events[0].value, line)
    items = tuple(event.value for event in events if isinstance(event, yaml.ScalarEvent))
    return Field(plain, line, items)


def _invalid_line(head: str, first_line: int) -> int | None:
    try:
        for _ in yaml.parse(head, yaml.CBaseLoader):
            pass
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        return first_line + (mark.line if mark else 0)
    return None
