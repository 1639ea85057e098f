"""What a session has learned comes as signals. This module turns one into Markdown."""

from __future__ import annotations

import re
from typing import Any

from learnsite.text.editing import appending, blocks, frontmatter_lists, passages
from learnsite.text.markdown.outline import Outline
from learnsite.text.strings import one_line

Signal = dict[str, Any]  # as schemas/session.schema.json has it

# What the specification asks of each type of signal, besides a body.
_ASKED_FOR = {
    "decision": ("rationale", "alternatives", "owner", "review_condition"),
    "pattern": ("trigger", "execute", "verify", "state"),
    "gap": ("probe",),
}
# The fields that a note lists after the body, in this order.
_LISTED_FIELDS = (
    "old_belief",
    "trigger",
    "execute",
    "verify",
    "state",
    "rationale",
    "alternatives",
    "owner",
    "review_condition",
)
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)


def missing_fields(signal: Signal) -> list[str]:
    """Return the fields that the specification asks for, and that the signal leaves empty."""
    return [key for key in _ASKED_FOR.get(signal["type"], ()) if not signal.get(key, "").strip()]


def has_content(signal: Signal) -> bool:
    """Return whether the signal says anything besides its title."""
    return any(signal.get(key, "").strip() for key in ("body", *_LISTED_FIELDS))


def as_body(signal: Signal, title: str, today: str) -> str:
    """Return what follows the front matter of a new note."""
    content = _with_callout(signal["type"], _content(signal), today)
    return f"\n# {blocks.escape_line(title)}\n\n{content}\n"


def merged_into(text: str, signal: Signal, new_aliases: list[str], today: str) -> str:
    """Return a note with the signal after what is there, so that an old belief stays in view."""
    content = _content(signal)
    if aliases := list(dict.fromkeys(map(one_line, new_aliases))):
        if with_aliases := frontmatter_lists.with_items(text, "aliases", aliases):
            text = with_aliases
        else:
            item = appending.as_item(f"**Also called:** {', '.join(aliases)}")
            content = "\n".join([content, *item])
    if _states_all(text, content):
        return text
    addition = _with_callout(signal["type"], content, today)
    if signal["type"] != "correction":  # whose callout has the day
        addition = f"## Update {today}\n\n{addition}"
    return blocks.insert(Outline(text), addition.split("\n"))


def _states_all(text: str, content: str) -> bool:
    """Return whether a note has every line of the content already, perhaps in a callout."""
    unquoted = _QUOTE_MARK.sub("", text)
    return all(passages.is_stated(unquoted, line) for line in content.split("\n") if line.strip())


def _content(signal: Signal) -> str:
    """Return the signal's body, and then a list of its other fields."""
    labelled = [(key.replace("_", " ").capitalize(), signal.get(key, "")) for key in _LISTED_FIELDS]
    labelled += [("Evidence", piece) for piece in signal["evidence"]]
    links = (f"[[{one_line(name).strip('[]')}]]" for name in signal.get("links", ()))
    labelled.append(("Related", ", ".join(links)))
    items: list[str] = []
    for label, value in labelled:
        if value.strip():
            items += appending.as_item(f"**{label}:** {value}")
    body = appending.escape_comments(signal.get("body", ""))
    return "\n\n".join(filter(None, [body, "\n".join(items)]))


def _with_callout(signal_type: str, content: str, today: str) -> str:
    """Return a correction inside a callout, an idea after one, and anything else as it is."""
    if signal_type == "correction":
        quoted = [f"> {line}".rstrip() for line in content.split("\n")]
        return "\n".join([f"> [!updated] {today}", *quoted])
    if signal_type == "idea":
        return f"> [!note] Provisional\n> An idea that has not been tested.\n\n{content}"
    return content
