"""Pairing GSD's plans with their summaries. A plan is done once its summary exists."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.source.note import Note
from learnsite.source.tree import Tree
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.paths import folder_of, is_markdown, name_of

# `02-01-PLAN.md`, `PLAN.md`, or with the plan's number after the word: `2-PLAN-01-setup.md`.
_PLAN = re.compile(r"(?:(?P<before>.*)-)?PLAN(?P<after>-\d+(?!\d))?(?(after)[^.]*)\.md", re.I)
_OUTLINE = "-outline.md"  # the draft of a plan
_COMPLETED_KEYS = ("completed", "completed_date", "completed_at")
_COMPLETED_LINE = re.compile(r"\bcompleted:\s*(\S+)", re.IGNORECASE)


class PlanFiles(NamedTuple):
    number: str  # as in its name, such as `02-01`; empty for `PLAN.md`
    plan: str
    summary: str | None


def in_folder(tree: Tree, folder: str | None) -> list[PlanFiles]:
    """Return the plans in the folder of a phase or a quick task, and in its `plans/`."""
    paths = [*tree.files(folder), *tree.files(tree.folder(folder, "plans") if folder else None)]
    found = []
    for path in filter(is_markdown, paths):
        name = _PLAN.fullmatch(name_of(path))
        if name and not path.lower().endswith(_OUTLINE):
            before, after = name["before"] or "", name["after"] or ""
            same_name = re.sub(r"(?i)(.*)\bPLAN\b", r"\1SUMMARY", name[0])
            summary = tree.find(folder_of(path), same_name, f"{before}{after}-SUMMARY.md")
            found.append(PlanFiles(f"{before}{after}".strip("-"), path, summary))
    if len(found) == 1 and not found[0].summary:  # a lone plan's summary may lack its number
        summaries = (path for path in paths if path.lower().endswith("summary.md"))
        return [found[0]._replace(summary=next(summaries, None))]
    return found


def completed_on(summary: Note | None) -> str | None:
    """Return the day of completion in a summary's front matter, at any depth, or in its text."""
    if summary is None:
        return None
    leaves = (leaf for field in summary.fields.fields.values() for leaf in field.leaves or ())
    nested = (leaf.text for leaf in leaves if leaf.keys and leaf.keys[-1] in _COMPLETED_KEYS)
    in_text = _COMPLETED_LINE.findall(parse(summary.body).text)
    typed = (summary.fields.text(*_COMPLETED_KEYS), *nested, *in_text)
    return next(filter(None, map(dates.leading_day, typed)), None)
