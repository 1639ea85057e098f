"""Reading BMAD's YAML files. Agents write them, so a fault must not cost the rest of a file."""

from __future__ import annotations

from typing import NamedTuple

from learnsite.model.problem import Refusal
from learnsite.source.tree import Tree
from learnsite.text import frontmatter
from learnsite.text.editing import blocks
from learnsite.text.frontmatter import FrontMatter
from learnsite.text.privacy import marks

_STATUSES = "development_status"


class SprintRow(NamedTuple):
    """A story's or an epic's line in a sprint file."""

    key: str
    status: str
    source: str
    line: int


def _read(tree: Tree, path: str) -> tuple[FrontMatter, str]:
    """Return a file's keys and text. Both are empty if it is unpublished or has a conflict."""
    text = "" if tree.gate.is_marked_later(path) else tree.text(path) or ""
    if reason := tree.policy.why_by_text(path, f"---\n{text}\n---\n"):
        tree.withhold(path, reason)
        return FrontMatter(), ""
    try:
        blocks.refuse_conflicts(text)
    except Refusal as refusal:
        tree.problems.append(refusal.at(path))
        return FrontMatter(), ""
    keys = frontmatter.of_settings(text)
    if keys.invalid_line:
        line = min(keys.invalid_line, text.rstrip().count("\n") + 1)
        message = "The file is not valid YAML; it was read line by line."
        tree.report("warning", "invalid-yaml", path, line, message, "Mend that line.")
    return keys, text


def keys_of(tree: Tree, path: str) -> FrontMatter:
    return _read(tree, path)[0].without(tree.hidden_keys)


def sprint_rows(tree: Tree, path: str) -> list[SprintRow]:
    """Return the rows under `development_status`. Every key is text: `2.10` is not `2.1`."""
    keys, text = _read(tree, path)
    statuses = keys.fields.get(_STATUSES)
    if statuses is None:
        _report_no_rows(tree, path, keys, text, 1)
        return []
    later = (field.line - 1 for field in keys.fields.values() if field.line > statuses.line)
    lines = text.split("\n")[statuses.line : min(later, default=None)]
    rows = frontmatter.of_settings("\n".join(line.lstrip() for line in lines))
    # Some projects give a story a mapping, with its status inside.
    nested = {
        leaf.keys[-2].lower(): leaf.text
        for leaf in statuses.leaves or ()
        if len(leaf.keys) > 1 and leaf.keys[-1] == "status"
    }
    if not rows.fields and text.split("\n", statuses.line)[-1].strip():
        _report_no_rows(tree, path, keys, text, statuses.line)
    return [
        SprintRow(row.name, nested.get(key) or rows.text(key), path, statuses.line + row.line)
        for key, row in rows.fields.items()
        if not marks.IN_DATA.search(lines[row.line - 1])
    ]


def _report_no_rows(tree: Tree, path: str, keys: FrontMatter, text: str, line: int) -> None:
    if text.strip() and not keys.invalid_line:  # invalid YAML has its own problem
        message = f"No statuses were found below `{_STATUSES}`, so each story's own is used."
        remedy = "Give each story an indented line below it, such as `1-2-log-in: done`."
        tree.report("warning", "not-recognised", path, line, message, remedy)
