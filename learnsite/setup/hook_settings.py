"""Our two hooks in Claude Code's project settings. Nothing else in that file changes."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from functools import partial
from typing import Any

from learnsite.edits.apply import carry_out
from learnsite.edits.plan import Plan
from learnsite.model.edit import Edit
from learnsite.model.problem import Refusal
from learnsite.source.project import Project

PATH = ".claude/settings.json"
COMMAND = "learnsite hook run"

# Each event that we answer, with what its group of hooks has besides the command.
_EVENTS: dict[str, dict[str, str]] = {"PreToolUse": {"matcher": "Edit|Write"}, "SessionStart": {}}
_FIRST_INDENT = re.compile(r"\n([ \t]+)")
_DEFAULT_INDENT = 2

# The groups of hooks, by the name of their event.
_Hooks = dict[str, list[dict[str, Any]]]


def change(project: Project, *, install: bool, write: bool) -> Plan:
    """Add our hooks to the settings, or remove them."""
    edit = Edit(PATH, "hook", partial(_rewrite, install=install), creates=install)
    options = replace(project.options, root=project.folder)
    return carry_out(options, lambda tree: [edit], write=write)


def _rewrite(text: str, *, install: bool) -> str:
    try:
        settings = json.loads(text) if text.strip() else {}
        hooks = settings.setdefault("hooks", {})
        has_changed = _add_ours(hooks) if install else _remove_ours(hooks)
    except (ValueError, AttributeError, TypeError) as error:  # not JSON, or of another shape
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        message = "These are not Claude Code's settings as JSON."
        raise Refusal("invalid-json", message, "Mend the file.", line) from None
    if not has_changed:
        return text
    if not hooks:
        del settings["hooks"]
    return _formatted_like(text, settings)


def _add_ours(hooks: _Hooks) -> bool:
    """Add our hook to each event that lacks it, and return whether any did."""
    has_changed = False
    for event, matcher in _EVENTS.items():
        groups = hooks.get(event, [])
        if _holding_ours(groups):
            continue
        ours = {**matcher, "hooks": [{"type": "command", "command": COMMAND}]}
        hooks[event] = [*groups, ours]
        has_changed = True
    return has_changed


def _remove_ours(hooks: _Hooks) -> bool:
    """Remove our hooks and whatever that leaves empty, and return whether there were any."""
    has_changed = False
    for event in _EVENTS:
        groups = hooks.get(event, [])
        ours = _holding_ours(groups)
        if not ours:
            continue
        for group in ours:
            group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
        hooks[event] = [group for group in groups if group.get("hooks") or group not in ours]
        if not hooks[event]:
            del hooks[event]
        has_changed = True
    return has_changed


def _holding_ours(groups: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [group for group in groups if any(map(_is_ours, group.get("hooks", [])))]


def _is_ours(hook: dict[str, Any]) -> bool:
    return str(hook.get("command", "")).endswith(COMMAND)


def _formatted_like(original: str, settings: dict[str, Any]) -> str:
    """Return the settings as JSON, with the indent, escapes and last line end of the original."""
    indent = _FIRST_INDENT.search(original)
    written = json.dumps(
        settings,
        indent=indent[1] if indent else _DEFAULT_INDENT,
        ensure_ascii=original.isascii(),
    )
    if original.endswith("\n") or not original:
        written += "\n"
    return written
