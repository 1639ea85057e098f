"""BMAD's QA gates: a YAML file with a reviewer's verdict on one story."""

from __future__ import annotations

from learnsite.source.note import Note, note_of
from learnsite.source.tree import Tree
from learnsite.systems.layouts.bmad import yaml_files
from learnsite.systems.layouts.readers.features import screened_value
from learnsite.text import dates
from learnsite.text.markdown.document import parse
from learnsite.text.strings import one_line

TAB = "qa-gate"


def as_note(tree: Tree, path: str) -> Note | None:
    """Return a gate as a note with its verdict, the reason for it, and the main findings."""
    gate = yaml_files.keys_of(tree, path)
    if not gate.fields:
        return None
    verdict = one_line(screened_value(tree, gate.text("gate", "decision")))
    day = dates.leading_day(gate.text("updated", "review_date"))
    issues = gate.fields["top_issues"].leaves if "top_issues" in gate.fields else None
    findings = (leaf.text for leaf in issues or () if leaf.keys[-1:] == ("finding",))
    items = [f"- {text}" for one in findings if (text := one_line(screened_value(tree, one)))]
    blocks = [
        f"---\ndate: {day}\n---" if day else "",
        f"# QA gate: {verdict}" if verdict else "# QA gate",
        screened_value(tree, gate.text("status_reason", "summary")),
        "\n".join(["## Findings", "", *items]) if items else "",
    ]
    return note_of(path, "\n\n".join(filter(None, blocks)), False, tree.hidden_keys)


def verdict(gate: Note) -> str:
    """Return the verdict of a note that `as_note` made, such as `PASS`."""
    return parse(gate.body).title.partition(": ")[2]
