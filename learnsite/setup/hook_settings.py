"""Adding and removing learnsite's two hooks in Claude Code's project settings.

Nothing else in that file changes.
"""

from __future__ import annotations

import json
import re
from dataclasses import replace
from functools import partial
from typing import Any

from learnsite.edits.apply import plan_and_write
from learnsite.edits.plan import Plan
from learnsite.model.edit import Edit
from learnsite.model.problem import Refusal
from learnsite.source.config.project import Project
from learnsite.text.editing.json_members import Path, with_member, without_member

PATH = ".claude/settings.json"
COMMAND = "learnsite hook run"

# The events that learnsite handles, each with the extra keys of its hook group.
_EVENTS: dict[str, dict[str, str]] = {"PreToolUse": {"matcher": "Edit|Write"}, "SessionStart": {}}
_LEARNSITE_COMMAND = re.compile(r"""\blearnsite(\.exe)?["']?( -C .+)? hook run$""")
_END = -1  # no array has this index, so a new member goes last


def change(project: Project, *, install: bool, write: bool) -> Plan:
    """Add learnsite's hooks to the settings, or remove them."""
    edit = Edit(PATH, "hook", partial(_rewrite, install=install), creates=install)
    options = replace(project.options, root=project.folder)
    return plan_and_write(options, lambda tree: [edit], write=write)


def _rewrite(text: str, *, install: bool) -> str:
    edited = text if text.strip() else "{}\n"
    try:
        for event, matcher in _EVENTS.items():
            if install and not _learnsite_hook_paths(edited, event):
                group = {**matcher, "hooks": [{"type": "command", "command": COMMAND}]}
                edited = with_member(edited, ["hooks", event, _END], group)
            while not install and (paths := _learnsite_hook_paths(edited, event)):
                edited = without_member(edited, paths[0])
    except (ValueError, AttributeError, TypeError) as error:  # not JSON, or of another shape
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        message = "These are not Claude Code's settings as JSON."
        raise Refusal("invalid-json", message, "Mend the file.", line) from None
    return edited if install or text.strip() else text


def _learnsite_hook_paths(text: str, event: str) -> list[Path]:
    """Return the JSON path of each learnsite hook for an event.

    For a hook that is alone in its group, the path is the group's, so that both are removed.
    """
    groups = json.loads(text).get("hooks", {}).get(event, [])
    if not isinstance(groups, list):
        raise TypeError(event)
    paths: list[Path] = []
    for place, group in enumerate(groups):
        hooks = group.get("hooks", [])
        for index in (index for index, hook in enumerate(hooks) if _is_learnsite_hook(hook)):
            path: Path = ["hooks", event, place, "hooks", index]
            paths.append(path if len(hooks) > 1 else path[:3])
    return paths


def _is_learnsite_hook(hook: dict[str, Any]) -> bool:
    words = map(str, [hook.get("command", ""), *hook.get("args", ())])
    return bool(_LEARNSITE_COMMAND.search(" ".join(words)))
