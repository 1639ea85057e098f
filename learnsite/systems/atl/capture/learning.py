"""One thing that an agent has learned, as a marker or a handed-in list gives it."""

from __future__ import annotations

from typing import Any

from learnsite.text.editing import blocks
from learnsite.text.words import first_sentence, one_line, shorten

Learning = dict[str, Any]  # as schemas/learnings.schema.json has it

WIKI_KINDS = ("decision", "pattern", "anti-pattern", "convention", "discovery")
WORKFLOW_KINDS = ("pattern", "workflow")
KINDS = (*WIKI_KINDS, "bug-fix", "workflow")

_LINE_LENGTH = 200  # characters


def summary_of(learning: Learning) -> str:
    """Return the line that an index or an owner's section shows for a learning's new file."""
    summary = learning.get("summary") or shorten(first_sentence(learning["body"]), _LINE_LENGTH)
    return blocks.inert(summary)


def quotation_of(learning: Learning) -> str:
    """Return the start of a learning, as a proposal repeats it."""
    return blocks.inert(shorten(one_line(learning["body"]), _LINE_LENGTH))
