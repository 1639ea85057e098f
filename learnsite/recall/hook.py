"""The handler of Claude Code's `SessionStart` and `PreToolUse` hook events."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import Any

from learnsite.recall import format_results
from learnsite.recall.hook_history import HookHistory
from learnsite.recall.index import Hit, Index
from learnsite.source.config.repository_root import looks_like_root, nearest_root, umbrella_of
from learnsite.text.strings import count, shorten

MAX_CHARACTERS = 9_500  # Claude Code's limit is 10,000

# The model receives the hook's text with the tool's result, after the edit has been made.
_HEADING = "What this project knows about the file of that edit. Check the edit against it:"
_EDITING_TOOLS = ("Edit", "Write")
_CONTEXT_RESETS = ("compact", "clear")  # SessionStart sources that empty the agent's context


def answer(event: dict[str, Any], folder: Path | None) -> dict[str, Any] | None:
    """Return the hook's output for an event, or None if there is nothing to say."""
    working = Path(event.get("cwd") or Path.cwd()).resolve()
    folder_was_given = folder is not None
    folder = folder or umbrella_of(nearest_root(working))
    name = event.get("hook_event_name") or "PreToolUse"
    is_edit = name == "PreToolUse" and event.get("tool_name") in _EDITING_TOOLS
    text = ""
    if name == "SessionStart":
        if event.get("source") in _CONTEXT_RESETS:
            with HookHistory(folder, _agent_key(event)) as history:
                history.forget()
        text = _at_session_start(folder)
    elif is_edit and event.get("session_id"):
        file = (working / event["tool_input"]["file_path"]).resolve()
        folder = folder if folder_was_given else _root_for(file, folder)
        hits = Index(folder).recall(file)
        if hits:
            with HookHistory(folder, _agent_key(event)) as history:
                text = _format_unseen(hits, history)
    if not text:
        return None
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def _root_for(file: Path, usual: Path) -> Path:
    """Return the root of the repository to look an edited file up in.

    That is `usual`, unless the file is outside it and inside another repository. The home folder
    does not count as a repository.
    """
    if file.is_relative_to(usual):
        return usual
    root = nearest_root(file.parent)
    return umbrella_of(root) if looks_like_root(root) and root != Path.home() else usual


def _agent_key(event: dict[str, Any]) -> str:
    """Return a key for the agent that sent an event.

    A subagent shares its parent's session id but not its context, so it gets a key of its own.
    """
    return f"{event.get('session_id')} {event.get('agent_id') or ''}"


def _format_unseen(hits: list[Hit], history: HookHistory) -> str:
    """Format the hits that the agent has not seen yet, and record them as seen.

    Hits that exceed the size limit are left for the agent's next edit.
    """
    text = _HEADING
    for hit in hits:
        keys = _history_keys(hit)
        if all(key in history for key in keys):
            continue
        part = f"\n\n{shorten(format_results.recalled(hit), MAX_CHARACTERS // 2)}"
        part = part[: MAX_CHARACTERS - len(_HEADING)]  # a long code span is not shortened
        if len(text + part) <= MAX_CHARACTERS:
            text += part
            history.add(keys)
    return "" if text == _HEADING else text


def _history_keys(hit: Hit) -> list[str]:
    """Return the keys under which the history records a hit.

    A citing note has a key per sentence, so its sentences about another file still count as new.
    So does a reworded text, and a claim that has failed since the agent saw it.
    """
    if hit["relation"] == "scoped":
        texts = [str(zlib.crc32(hit["body"].encode()))]
    else:
        texts = [sentence["text"] for sentence in hit["sentences"]]
    texts += (f"stale {claim['target']}" for claim in hit["stale"])
    return [f"{hit['id']} {text}" for text in texts]


def _at_session_start(folder: Path) -> str:
    """Return a reminder of unrecorded learning markers and of items waiting for review."""
    from learnsite.source.config.project import open_project
    from learnsite.systems.atl.commands import pending

    lines = []
    if markers := len(pending(open_project(folder).options).learnings):
        counted = count(markers, "unprocessed learning marker")
        lines.append(f"{counted}: `learnsite capture --pending` lists them.")
    if waiting := Index(folder).waiting:
        counted = count(waiting, "item")
        lines.append(f"{counted} waiting for a person's review: `learnsite review` lists them.")
    return "\n".join(lines)
