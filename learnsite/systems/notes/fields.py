"""The front matter keys and header lines that each field of an entry is read from."""

from __future__ import annotations

from dataclasses import dataclass

from learnsite.model.entry import RelationType

_RELATIONS: tuple[tuple[str, RelationType], ...] = (
    ("deps", "depends-on"),
    ("dependencies", "depends-on"),
    ("depends_on", "depends-on"),
    ("blocked_by", "depends-on"),
    ("parent", "parent"),
    ("parent_task_id", "parent"),
    ("supersedes", "supersedes"),
    ("superseded_by", "superseded-by"),
    ("replaced_by", "superseded-by"),
    ("amends", "changes"),
    ("supersedes_in_part", "changes"),
    ("partially_supersedes", "changes"),
    ("amended_by", "changed-by"),
    ("superseded_in_part_by", "changed-by"),
    ("partially_superseded_by", "changed-by"),
    ("related", "related"),
    ("related_docs", "related"),
    ("origin", "related"),
)


@dataclass(frozen=True, eq=False)
class Fields:
    """The keys to read for each field of an entry. Of several, the first with a value is used."""

    title: tuple[str, ...] = ("title",)
    summary: tuple[str, ...] = ("knowledge-base-summary", "summary", "description")
    type: tuple[str, ...] = ("type",)
    status: tuple[str, ...] = ("status",)
    date: tuple[str, ...] = (
        "updated",
        "last_updated",
        "updated_date",
        "date",
        "source_date",
        "created",
        "created_date",
        "generated",
        "captured_at",
    )
    tags: tuple[str, ...] = ("tags", "labels")
    names: tuple[str, ...] = ("aliases", "id")  # all of these keys are used, not only the first
    successor: tuple[str, ...] = ("superseded_by", "superseded-by", "replaced_by")
    relations: tuple[tuple[str, RelationType], ...] = _RELATIONS  # all are used here too
    shown_elsewhere: tuple[str, ...] = ()  # further keys that the system itself puts on the page
    is_yaml: bool = True  # if False, front matter that is invalid YAML is not reported
    is_tracker: bool = False  # if True, e-mail addresses are removed from properties and tags


USUAL_FIELDS = Fields()
