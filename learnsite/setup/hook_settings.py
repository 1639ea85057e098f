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

PATH, COMMAND = ".claude/settings.json", "learnsite hook run"
_EVENTS: dict[str, dict[str, str]] = {"PreToolUse": {"matcher": "Edit|Write"}, "SessionStart": {}}


def change(project: Project, *, install: bool, write: bool) -> Plan:
    edit = Edit(PATH, "hook", partial(_rewrite, install), creates=install)
    return carry_out(
        replace(project.options, root=project.folder), lambda tree: [edit], write=write
    )


def _is_ours(hook: dict[str, Any]) -> bool:
    return str(hook.get("command", "")).endswith(COMMAND)


def _rewrite(install: bool, text: str) -> str:
    try:
        settings = json.loads(text) if text.strip() else {}
        hooks, changed = settings.setdefault("hooks", {}), False
        for event, matcher in _EVENTS.items():
            groups = hooks.get(event, [])
            ours = [group for group in groups if any(map(_is_ours, group.get("hooks", [])))]
            if install and not ours:
                hooks[event], changed = (
                    [*groups, matcher | {"hooks": [{"type": "command", "command": COMMAND}]}],
                    True,
                )
            elif ours and not install:
                for group in ours:
                    group["hooks"] = [hook for hook in group["hooks"] if not _is_ours(hook)]
                hooks[event], changed = (
                    [group for group in groups if group.get("hooks") or group not in ours],
                    True,
                )
                if not hooks[event]:
                    del hooks[event]
    except (ValueError, AttributeError, TypeError) as error:
        line = getattr(error, "lineno", 1)
        raise Refusal(
            "invalid-json", "These are not Claude Code's settings as JSON.", "Mend the file.", line
        ) from None
    if not hooks:
        del settings["hooks"]
    indent = re.search(r"\n([ \t]+)", text)
    written = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=text.isascii())
    return written + "\n" * (text.endswith("\n") or not text) if changed else text
