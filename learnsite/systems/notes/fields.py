"""Which keys of front matter, and which header lines, give each field of an entry."""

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
    ("related", "related"),
    ("related_docs", "related"),
    ("origin", "related"),
)


@dataclass(frozen=True, eq=False)
class Fields:
    """Of several keys for one field, the first that has a value counts."""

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
    names: tuple[str, ...] = ("aliases", "id")  # here, all of them count
    successor: tuple[str, ...] = ("superseded_by", "superseded-by", "replaced_by")
    relations: tuple[tuple[str, RelationType], ...] = _RELATIONS  # likewise
    shown_elsewhere: tuple[str, ...] = ()  # further keys that the system itself puts on the page
    is_yaml: bool = True  # if not, front matter that YAML rejects is not worth a word
    is_tracker: bool = False  # it records people's e-mail addresses, which are never shown


USUAL_FIELDS = Fields()
