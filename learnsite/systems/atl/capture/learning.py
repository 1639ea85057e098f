"""The `Learning` type: one thing that an agent learned, from a marker or from JSON input."""

from __future__ import annotations

from typing import Any

from learnsite.text.editing import blocks
from learnsite.text.strings import first_sentence, one_line, shorten

Learning = dict[str, Any]  # as in schemas/learnings.schema.json; `note add` also gives a `title`

WIKI_KINDS = ("decision", "pattern", "anti-pattern", "convention", "discovery")
WORKFLOW_KINDS = ("pattern", "workflow")
KINDS = (*WIKI_KINDS, "bug-fix", "workflow")

_LINE_LENGTH = 200  # characters


def summary_of(learning: Learning) -> str:
    """Return the one-line summary that indexes show for a file created from this learning."""
    summary = learning.get("summary") or shorten(first_sentence(learning["body"]), _LINE_LENGTH)
    return blocks.escape_line(summary)


def quotation_of(learning: Learning) -> str:
    """Return the start of a learning's body, for quoting in a proposal."""
    return blocks.escape_line(shorten(one_line(learning["body"]), _LINE_LENGTH))
