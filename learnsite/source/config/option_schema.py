"""The JSON Schema of the plugin's options, and the error messages for invalid ones."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from learnsite.errors import UsageError
from learnsite.model import kinds
from learnsite.model.kinds import CURRENT_SECTIONS, HISTORY_SECTIONS, KINDS
from learnsite.model.problem_codes import CODES

BLOCKS = (
    "knowledge-map",
    "knowledge-base",
    "accumulated-learnings",
    "canon-learnings",
    "rota-knowledge",
    "rota-decisions",
    "folder-index",
)
AUTO = "auto"  # in the `layouts` option, this means all layouts
LAYOUTS = (
    "instructions",
    "rules",
    "skills",
    "commands",
    "lessons",
    "adr",
    "spec-kit",
    "kiro",
    "openspec",
    "gsd",
    "bmad",
    "conductor",
    "solutions",
    "plans",
    "memories",
    "backlog",
    "beads",
    "task-master",
    "wiki",
    "docs",
)
# `tags` cannot be chosen: that section appears whenever an entry has a tag.
SECTIONS = tuple(name for name in kinds.SECTIONS if name != "tags")
COMMITS = ("dates", "subjects", "diffs")  # each shows more than the one before
SECTION_GROUPS = {"current": CURRENT_SECTIONS, "history": HISTORY_SECTIONS}

Schema = dict[str, Any]


def _one_of(valid: Collection[str], noun: str = "value") -> Schema:
    return {"enum": list(valid), "title": noun}


def _list_of(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _mapping_of(noun: str, **properties: Schema) -> Schema:
    return {"propertyNames": _one_of(properties, noun), "properties": properties}


_TEXT = {"type": ["string", "integer"]}  # YAML reads a name such as `2024` as a number
_FOLDER_KIND = _one_of([kind.name for kind in KINDS.values() if kind.for_folders], "kind")
_SCHEMA = _mapping_of(
    "option",
    root=_TEXT,
    sync=_one_of(["write", "check", "never"]),
    blocks=_list_of(_one_of(BLOCKS)),
    sections=_list_of(_one_of([*SECTION_GROUPS, *SECTIONS])),
    exclude=_list_of(_TEXT),
    include_ignored={"type": "boolean"},
    ignore=_list_of(
        _mapping_of("key", code=_one_of(sorted(CODES), "code"), path=_TEXT, target=_TEXT)
    ),
    allow_secrets=_list_of(_TEXT),
    folders=_list_of(_mapping_of("key", path=_TEXT, kind=_FOLDER_KIND, prefix=_TEXT)),
    layouts=_list_of(_one_of([AUTO, *LAYOUTS], "layout")),
    hide_properties=_list_of(_TEXT),
    commits=_one_of(COMMITS),
    meaning_model=_TEXT,
    repositories=_list_of(_mapping_of("key", path=_TEXT, site=_TEXT, name=_TEXT)),
)


class OptionError(UsageError):
    """An option is unknown, or has a wrong value."""

    def __init__(self, option: str, reason: str) -> None:
        super().__init__(f"learnsite option '{option}': {reason}")
        self.option = option
        self.reason = reason


def validate_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """Validate the options, and return them with shorthands expanded and None values dropped.

    Raise OptionError for the first invalid option.
    """
    if not given:
        return {}
    # Imported here, since the import takes as long as a whole command with a warm cache.
    from jsonschema import Draft202012Validator

    rules = _SCHEMA["properties"]
    values = {
        name: _expand_shorthand(value, rules.get(name, {}))
        for name, value in given.items()
        if value is not None or name not in rules
    }
    error = next(Draft202012Validator(_SCHEMA).iter_errors(values), None)
    if error is None:
        return values
    option = error.absolute_path[0] if error.absolute_path else error.instance
    raise OptionError(str(option), _error_message(error.instance, error.schema))


def _expand_shorthand(value: Any, rule: Schema) -> Any:
    """Expand a value's shorthand to the list or mapping that its schema expects.

    A single value becomes a list, and plain text becomes a mapping with the schema's first key.
    For example, `folders: notes` becomes `folders: [{path: notes}]`.
    """
    if "properties" in rule and not isinstance(value, dict):
        return {next(iter(rule["properties"])): value}
    if "items" not in rule:
        return value
    if isinstance(value, str):  # one item per line, as in MkDocs' `exclude_docs`
        value = [line.strip() for line in value.splitlines() if line.strip()]
    items = value if isinstance(value, list) else [value]
    return [_expand_shorthand(item, rule["items"]) for item in items]


def _error_message(value: object, rule: Schema) -> str:
    if "enum" in rule:
        noun, valid = rule["title"], rule["enum"]
        close = get_close_matches(str(value).lower(), valid, n=1)
        hint = f" Did you mean '{close[0]}'?" if close else ""
        return f"unknown {noun} '{value}'.{hint} Valid {noun}s: {', '.join(valid)}."
    if rule["type"] == "boolean":
        return f"'{value}' is not valid. Valid values: true, false."
    return f"expected text, not {value!r}."
