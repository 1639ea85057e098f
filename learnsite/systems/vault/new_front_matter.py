"""Writing a new note's front matter, with the keys that the vault's schemas require, if any."""

from __future__ import annotations

import json
import posixpath
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from learnsite.errors import LearnsiteError
from learnsite.source.tree import Tree
from learnsite.systems.vault.pages import DAYS_FRESH, DEFAULT_TIER

Schema = dict[str, Any]

_SCHEMA_FOLDERS = ("contracts/notes", "system/contracts/v8.1/notes")
_SCHEMA_ENDING = ".schema.json"
_FIRST_STATUS = {"concept": "seed", "idea": "provisional"}  # any other note starts as active


@dataclass(frozen=True)
class NewNote:
    kind: str
    title: str
    path: str
    aliases: list[str]
    source_ids: list[str]


class FrontMatterWriter:
    """Writes the front matter of the notes that one session adds."""

    def __init__(self, tree: Tree, session_id: str, run_id: str, today: str) -> None:
        self._session_id = session_id
        self._run_id = run_id
        self._today = today
        earlier_problems = len(tree.problems)
        self._schemas = _read_schemas(tree)
        self._schema_problems = tree.problems[earlier_problems:]

    def write(self, note: NewNote) -> tuple[str, list[str]]:
        """Return the front matter, and the required keys that only a person can supply."""
        if self._schema_problems:  # the note might lack what that schema requires
            raise LearnsiteError(str(self._schema_problems[0]))
        fields: dict[str, Any] = {
            "title": note.title,
            "type": note.kind,
            "status": _FIRST_STATUS.get(note.kind, "active"),
            "aliases": note.aliases,
            "created": self._today,
            "session": self._session_id,
        }
        if not self._schemas:
            return _as_yaml(fields, unquoted=("type", "status", "created")), []
        missing = self._conform(fields, note)
        # Quote `created`: schemas expect a string, and YAML parses an unquoted date as a date.
        return _as_yaml(fields, unquoted=("type", "status")), missing

    def _conform(self, fields: dict[str, Any], note: NewNote) -> list[str]:
        """Update `fields` to match the note's schema. Return the keys that still have no value."""
        kind = note.kind
        if kind == "idea" and kind not in self._schemas:
            kind = "output"  # ideas are filed under outputs
        schema = self._schemas.get(kind) or self._common_schema()
        known = fields | self._defaults(note, kind)
        missing = []
        for key in dict.fromkeys([*fields, *_required_keys(schema)]):
            value = _allowed(_rule(schema, key), known.get(key))
            if value is None:
                missing.append(key)
            else:
                fields[key] = value
        return missing

    def _common_schema(self) -> Schema:
        """Return a fallback schema for decisions and procedures, which have none of their own.

        It requires only `contract_version`, which every note in a vault with schemas has.
        """
        for schema in self._schemas.values():
            if rule := _rule(schema, "contract_version"):
                return {"required": ["contract_version"], "properties": {"contract_version": rule}}
        return {}

    def _defaults(self, note: NewNote, kind: str) -> dict[str, Any]:
        """Return a value for each key that a schema is known to require."""
        folder = posixpath.basename(posixpath.dirname(note.path))
        next_review = date.fromisoformat(self._today) + timedelta(days=DAYS_FRESH[DEFAULT_TIER])
        return {
            "type": kind,
            "aliases": note.aliases or [note.title],
            "tags": [f"domain/{folder}", f"type/{note.kind}"],
            "updated": self._today,
            "valid_as_of": self._today,
            "last_verified": self._today,
            "next_review": next_review.isoformat(),
            "freshness_tier": DEFAULT_TIER,
            "freshness_status": "current",
            "knowledge_stage": "captured",
            "evidence_level": "multi-source" if len(note.source_ids) > 1 else "single-source",
            "entity_category": folder if folder != "entities" else "products",
            "output_type": "decision-memo",
            "source_ids": note.source_ids or [self._session_id],
            "run_id": self._run_id,
        }


def _read_schemas(tree: Tree) -> dict[str, Schema]:
    """Return the vault's schemas, by the kind of note."""
    schemas = {}
    for folder in _SCHEMA_FOLDERS:
        for path in tree.files(tree.folder("", folder)):
            if path.endswith(_SCHEMA_ENDING):
                kind = posixpath.basename(path).removesuffix(_SCHEMA_ENDING)
                schemas[kind] = tree.json(path)
    return schemas


def _as_yaml(fields: dict[str, Any], unquoted: tuple[str, ...]) -> str:
    lines = ["---"]
    for key, value in fields.items():
        written = value if key in unquoted else json.dumps(value, ensure_ascii=False)
        lines.append(f"{key}: {written}")
    lines.append("---")
    return "\n".join(lines) + "\n"


def _required_keys(schema: Schema) -> list[str]:
    required = schema.get("required")
    return [str(key) for key in required] if isinstance(required, list) else []


def _rule(schema: Schema, key: str) -> Schema:
    rules = schema.get("properties")
    rule = rules.get(key) if isinstance(rules, dict) else None
    return rule if isinstance(rule, dict) else {}


def _allowed(rule: Schema, wanted: Any) -> Any:
    """Return `wanted` if the rule allows it, or else the rule's `const` or first `enum` value."""
    if "const" in rule:
        return rule["const"]
    choices = rule.get("enum")
    if isinstance(choices, list) and choices and wanted is not None and wanted not in choices:
        return choices[0]
    return wanted
