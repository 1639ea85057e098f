"""Parsing JSON so that each value knows the line on which it starts."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from learnsite.model.problem import Refusal
from learnsite.text.editing import json_members


@dataclass(frozen=True)
class Located:
    """A value in a JSON text."""

    value: Any
    line: int
    text: str  # the whole JSON text
    offset: int

    @cached_property
    def members(self) -> dict[str | int, Located]:
        """The members of an object by key, or of an array by index. A scalar has none."""
        if not isinstance(self.value, dict | list):
            return {}
        offsets = json_members.members_at(self.text, self.offset)
        found = {}
        line, counted = self.line, self.offset
        for key, member in sorted(offsets.items(), key=lambda item: item[1].value):
            line += self.text.count("\n", counted, member.value)
            counted = member.value
            found[key] = Located(self.value[key], line, self.text, member.value)  # type: ignore[index]
        return found

    def member(self, key: str) -> Located | None:
        return self.members.get(key)


def loads(text: str) -> Any:
    """Parse JSON, or raise Refusal with the line of the fault."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "nested too deeply").removesuffix(" starting at")
        message = f"The file is not JSON: {cause.removesuffix(' at')}."
        line = getattr(error, "lineno", 1)
        raise Refusal("invalid-json", message, "Mend that line.", line) from None


def parse(text: str) -> Located:
    """Return the outermost value of a JSON text, or raise Refusal."""
    offset = len(text) - len(text.lstrip())
    return Located(loads(text), text.count("\n", 0, offset) + 1, text, offset)
