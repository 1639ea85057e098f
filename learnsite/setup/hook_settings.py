"""Adding and removing learnsite's hooks in an agent's project settings. Nothing else changes."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from functools import partial
from typing import Any

from learnsite.edits.apply import plan_and_write
from learnsite.edits.plan import Plan
from learnsite.model.edit import Edit
from learnsite.model.hosts import CLAUDE, Host
from learnsite.model.problem import Refusal
from learnsite.source.config.project import Project
from learnsite.text.editing.json_members import Path, with_member, without_member

_LEARNSITE_COMMAND = re.compile(r"""\blearnsite(\.exe)?["']?( -C .+)? hook run( --agent \w+)?$""")
_END = -1  # no array has this index, so a new member goes last
_RELEASED_MATCHER = "Edit|Write"  # the last release asked for these tools only


def change(project: Project, host: Host, *, install: bool, write: bool) -> Plan:
    """Add learnsite's hooks to an agent's settings, or remove them."""
    assert host.hooks
    edit = Edit(host.hooks.settings, "hook", partial(_rewrite, host, install), creates=install)
    options = replace(project.options, root=project.folder)
    return plan_and_write(options, lambda tree: [edit], write=write)


def _rewrite(host: Host, install: bool, text: str) -> str:
    assert host.hooks
    edited = text if text.strip() else host.hooks.new_file
    try:
        for event, matcher in host.hooks.events:
            if install:
                edited = _with_hook(edited, host, event, matcher)
            while not install and (paths := _learnsite_hook_paths(edited, event)):
                edited = without_member(edited, paths[0])
    except (ValueError, AttributeError, TypeError) as error:  # not JSON, or of another shape
        line = error.lineno if isinstance(error, json.JSONDecodeError) else 1
        message = f"These are not {host.label}'s settings as JSON."
        raise Refusal("invalid-json", message, "Mend the file.", line) from None
    return edited if install or text.strip() else text


def _with_hook(text: str, host: Host, event: str, matcher: str) -> str:
    """Return the settings with a hook for an event. One that someone has changed stays as it is."""
    assert host.hooks
    tools = {"matcher": matcher} if matcher else {}
    hook = {"command": "learnsite hook run" + ("" if host is CLAUDE else f" --agent {host.name}")}
    if paths := _learnsite_hook_paths(text, event):
        group = json.loads(text)["hooks"][event][paths[0][2]]
        if group.get("matcher") != _RELEASED_MATCHER:
            return text
        (hook, *_) = filter(_is_learnsite_hook, group.get("hooks", [group]))
        text = without_member(text, paths[0])
    member = (
        {**tools, "hooks": [{"type": "command", **hook}]} if host.hooks.is_grouped else hook | tools
    )
    return with_member(text, ["hooks", event, _END], member)


def _learnsite_hook_paths(text: str, event: str) -> list[Path]:
    """Return the JSON path of each learnsite hook for an event.

    For a hook that is alone in its group, the path is the group's, so that both are removed.
    """
    groups = json.loads(text).get("hooks", {}).get(event, [])
    if not isinstance(groups, list):
        raise TypeError(event)
    paths: list[Path] = []
    for place, group in enumerate(groups):
        hooks = group.get("hooks", [group])
        for index in (index for index, hook in enumerate(hooks) if _is_learnsite_hook(hook)):
            path: Path = ["hooks", event, place, "hooks", index]
            paths.append(path if len(hooks) > 1 else path[:3])
    return paths


def _is_learnsite_hook(hook: dict[str, Any]) -> bool:
    words = map(str, [hook.get("command", ""), *hook.get("args", ())])
    return bool(_LEARNSITE_COMMAND.search(" ".join(words)))
