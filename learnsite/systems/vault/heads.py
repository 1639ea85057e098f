"""The front matter of a new note. A vault that has schemas for its notes gets what they require."""

from __future__ import annotations

import json
import posixpath
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from learnsite.errors import LearnsiteError
from learnsite.source.tree import Tree

_SCHEMA_FOLDERS = ("contracts/notes", "system/contracts/v8.1/notes")
_ENDING = ".schema.json"
_STATUSES = {"concept": "seed", "idea": "provisional"}  # any other note starts as active
_FRESH_DAYS = 30  # of the default freshness tier
_BARE = ("type", "status")


@dataclass(frozen=True)
class NewNote:
    kind: str
    title: str
    path: str
    aliases: list[str]
    source_ids: list[str]


class Heads:
    def __init__(self, tree: Tree, session: str, run: str, today: str) -> None:
        self._session, self._run, self._today = session, run, today
        files = (path for folder in _SCHEMA_FOLDERS for path in tree.files(tree.folder("", folder)))
        known = len(tree.problems)
        self._schemas = {
            posixpath.basename(path).removesuffix(_ENDING): tree.json(path)
            for path in files
            if path.endswith(_ENDING)
        }
        self._damaged = tree.problems[known:]

    def text(self, note: NewNote) -> tuple[str, list[str]]:
        """Return the front matter, and the keys that the vault requires and that only a person can supply."""
        if self._damaged:  # the note might lack what that schema requires
            raise LearnsiteError(str(self._damaged[0]))
        fields: dict[str, Any] = {
            "title": note.title,
            "type": note.kind,
            "status": _STATUSES.get(note.kind, "active"),
            "aliases": note.aliases,
            "created": self._today,
            "session": self._session,
        }
        missing = self._conform(fields, note) if self._schemas else []
        # A schema wants a date as text, and YAML takes a bare one for a date.
        bare = _BARE if self._schemas else (*_BARE, "created")
        lines = (
            f"{key}: {value if key in bare else json.dumps(value, ensure_ascii=False)}\n"
            for key, value in fields.items()
        )
        return f"---\n{''.join(lines)}---\n", missing

    def _conform(self, fields: dict[str, Any], note: NewNote) -> list[str]:
        kind = (
            "output" if note.kind == "idea" and "idea" not in self._schemas else note.kind
        )  # where it is filed
        schema = self._schemas.get(kind) or self._common_schema()
        known = fields | self._defaults(note, kind)
        required = schema.get("required")
        missing = []
        for key in dict.fromkeys(
            [*fields, *map(str, required if isinstance(required, list) else ())]
        ):
            value = _allowed(_rule(schema, key), known.get(key))
            if value is None:
                missing.append(key)
            else:
                fields[key] = value
        return missing

    def _common_schema(self) -> dict[str, Any]:
        """Decisions and procedures have no schema, but every note of such a vault names its contract."""
        rules = (_rule(schema, "contract_version") for schema in self._schemas.values())
        rule = next(filter(None, rules), None)
        return (
            {"required": ["contract_version"], "properties": {"contract_version": rule}}
            if rule
            else {}
        )

    def _defaults(self, note: NewNote, kind: str) -> dict[str, Any]:
        folder = posixpath.basename(posixpath.dirname(note.path))
        review = date.fromisoformat(self._today) + timedelta(days=_FRESH_DAYS)
        return {
            "type": kind,
            "aliases": note.aliases or [note.title],
            "tags": [f"domain/{folder}", f"type/{note.kind}"],
            "updated": self._today,
            "valid_as_of": self._today,
            "last_verified": self._today,
            "next_review": review.isoformat(),
            "freshness_tier": "dynamic",
            "freshness_status": "current",
            "knowledge_stage": "captured",
            "evidence_level": "multi-source" if len(note.source_ids) > 1 else "single-source",
            "entity_category": folder if folder != "entities" else "products",
            "output_type": "decision-memo",
            "source_ids": note.source_ids or [self._session],
            "run_id": self._run,
        }


def _rule(schema: dict[str, Any], key: str) -> dict[str, Any]:
    rules = schema.get("properties")
    rule = rules.get(key) if isinstance(rules, dict) else None
    return rule if isinstance(rule, dict) else {}


def _allowed(rule: dict[str, Any], wanted: Any) -> Any:
    """Return the value if the rule allows it, and otherwise the one that the rule fixes or names first."""
    if "const" in rule:
        return rule["const"]
    choices = rule.get("enum")
    if isinstance(choices, list) and choices and wanted is not None and wanted not in choices:
        return choices[0]
    return wanted
