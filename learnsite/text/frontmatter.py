"""Front matter, with every value kept as the text that was typed.

Much of it only looks like YAML (`title: Bug #2`, `description: Use when: cold`), so each top-level key is read on
its own, and one that YAML rejects costs nothing but its quoting.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml
from frontmatter.default_handlers import YAMLHandler

from learnsite.cache import cached

# YAML, Jekyll and MkDocs also let `...` end it.
_HANDLER = YAMLHandler(fm_boundary=re.compile(r"^-{3,}\s*$|(?<=\n)\.{3}\s*$", re.MULTILINE))
_KEY = re.compile(r"""(["']?)([^\s:#"'{\[-][^:]*?)\1[ \t]*:(?!//)(.*)""")
_COMMENT = re.compile(r"\s+#(\s.*)?$")
_PROSE_KEYS = ("title", "description", "summary", "knowledge-base-summary")


@dataclass(frozen=True, slots=True)
class Field:
    text: str
    line: int
    items: tuple[str, ...] | None = None  # set for a YAML list


@dataclass(frozen=True, slots=True)
class FrontMatter:
    fields: dict[str, Field] = field(default_factory=dict)
    invalid_line: int | None = None  # where YAML gave up
    aliases: int = 0  # none is ever expanded

    def text(self, *keys: str) -> str:
        """The first of these keys that has a value, on one line."""
        for key in keys:
            if key in self.fields and (value := " ".join(self.fields[key].text.split())) not in (
                "",
                "null",
                "~",
            ):
                return value
        return ""

    def items(self, key: str) -> tuple[str, ...]:
        """A YAML list, or a comma list."""
        listed = self.fields[key].items if key in self.fields else None
        values = self.text(key).strip("[]").split(",") if listed is None else listed
        return tuple(dict.fromkeys(filter(None, map(str.strip, values))))


@cached
def split(text: str) -> tuple[FrontMatter, str, int]:
    """The front matter, the body, and the line on which the body starts."""
    opened = text.lstrip()
    try:
        head, body = _HANDLER.split(opened) if _HANDLER.detect(opened) else ("", text)
    except ValueError:  # never closed: a horizontal rule
        return FrontMatter(), text, 1
    first_line = text.count("\n", 0, len(text) - len(opened)) + 1
    fields = dict(_fields(textwrap.dedent(head), first_line))
    if not fields and head.strip():
        return FrontMatter(), text, 1
    body_line = text.count("\n", 0, len(text) - len(body)) + 1
    aliases = len(re.findall(r"[\s,\[]\*\w+(?=[,\]\n])", head)) if "&" in head else 0
    return FrontMatter(fields, _invalid_line(head, first_line), aliases), body, body_line


def _fields(head: str, first_line: int) -> Iterator[tuple[str, Field]]:
    if head.lstrip().startswith("{") and "*" not in head:
        head = _as_block_mapping(head)
    chunks: list[tuple[str, int, list[str]]] = []
    for number, line in enumerate(head.split("\n"), first_line):
        if match := _KEY.fullmatch(line):
            chunks.append((match[2].lower(), number, [match[3]]))
        elif chunks and not line.startswith("#"):
            chunks[-1][2].append(line)
    for key, number, lines in chunks:
        yield key, _value(key, "\n".join(lines).rstrip(), number)


def _as_block_mapping(head: str) -> str:
    """Front matter typed as JSON, or any `{flow: mapping}`."""
    try:
        return yaml.dump(yaml.load(head, yaml.BaseLoader), width=10**9, allow_unicode=True)
    except (yaml.YAMLError, RecursionError):
        return head


def _value(key: str, typed: str, line: int) -> Field:
    plain = " ".join(typed.split())
    if not re.match(r"""[ \t]*(["'\[|>]|(#.*)?\s*\n\s*["'\[-])""", typed):
        return Field(plain if key in _PROSE_KEYS else _COMMENT.sub("", f" {plain}").strip(), line)
    try:
        # Events, not objects: nothing is built, so an alias is never expanded.
        events = list(yaml.parse(f"key: {typed}", yaml.CBaseLoader))[4:]
    except yaml.YAMLError:
        quoted = len(plain) > 1 and plain[0] == plain[-1] and plain[0] in "\"'"
        return Field(plain[1:-1] if quoted else plain, line)
    if isinstance(events[0], yaml.ScalarEvent):
        return Field(events[0].value, line)
    return Field(
        plain, line, tuple(event.value for event in events if isinstance(event, yaml.ScalarEvent))
    )


def _invalid_line(head: str, first_line: int) -> int | None:
    try:
        for _ in yaml.parse(head, yaml.CBaseLoader):
            pass
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        return first_line + (mark.line if mark else 0)
    return None
