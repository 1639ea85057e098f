"""Answering Claude Code's hooks."""

from __future__ import annotations

import zlib
from pathlib import Path
from typing import Any

from learnsite.recall import format_results
from learnsite.recall.hook_history import Told
from learnsite.recall.index import Hit, Index
from learnsite.source.config.places import looks_like_root, nearest_root, umbrella_of
from learnsite.text.words import count, shorten

MAX_CHARACTERS = 9_500  # Claude Code takes 10,000

# The model gets this with the tool's result, so by then the edit is made.
_HEADING = "What this project knows about the file of that edit. Check the edit against it:"
_EDITING_TOOLS = ("Edit", "Write")
_FORGETTING = ("compact", "clear")  # the sources of a SessionStart that has emptied the context


def answer(event: dict[str, Any], folder: Path | None) -> dict[str, Any] | None:
    """Return the hook's output for an event, or None if there is nothing to say."""
    working = Path(event.get("cwd") or Path.cwd()).resolve()
    is_named = folder is not None
    folder = folder or umbrella_of(nearest_root(working))
    name = event.get("hook_event_name") or "PreToolUse"
    is_edit = name == "PreToolUse" and event.get("tool_name") in _EDITING_TOOLS
    text = ""
    if name == "SessionStart":
        if event.get("source") in _FORGETTING:
            with Told(folder, _agent(event)) as told:
                told.forget()
        text = _at_session_start(folder)
    elif is_edit and event.get("session_id"):
        file = (working / event["tool_input"]["file_path"]).resolve()
        folder = folder if is_named else _root_for(file, folder)
        hits = Index(folder, in_a_hurry=True).recall(file)
        if hits:
            with Told(folder, _agent(event)) as told:
                text = _untold(hits, told)
    if not text:
        return None
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def _root_for(file: Path, usual: Path) -> Path:
    """Return the working folder's root or, for a file outside that, any root of the file's."""
    if file.is_relative_to(usual):
        return usual
    root = nearest_root(file.parent)
    return umbrella_of(root) if looks_like_root(root) and root != Path.home() else usual


def _agent(event: dict[str, Any]) -> str:
    """Return who an event comes from. A subagent has its parent's session, but not its context."""
    return f"{event.get('session_id')} {event.get('agent_id') or ''}"


def _untold(hits: list[Hit], told: Told) -> str:
    """Return what the agent has not been told. What does not fit comes with its next edit."""
    text = _HEADING
    for hit in hits:
        things = _things(hit)
        if all(thing in told for thing in things):
            continue
        part = f"\n\n{shorten(format_results.recalled(hit), MAX_CHARACTERS // 2)}"
        part = part[: MAX_CHARACTERS - len(_HEADING)]  # a long code span is not shortened
        if len(text + part) <= MAX_CHARACTERS:
            text += part
            told.add(things)
    return "" if text == _HEADING else text


def _things(hit: Hit) -> list[str]:
    """Return what an entry tells. What a note says of one file is no news of another."""
    if hit["relation"] == "scoped":
        return [f"{hit['id']} {zlib.crc32(hit['body'].encode())}"]  # a new wording is news
    return [f"{hit['id']} {sentence['text']}" for sentence in hit["sentences"]]


def _at_session_start(folder: Path) -> str:
    from learnsite.source.config.project import open_project
    from learnsite.systems.atl.commands import pending

    lines = []
    if markers := len(pending(open_project(folder).options).learnings):
        counted = count(markers, "unprocessed learning marker")
        lines.append(f"{counted}: `learnsite capture --pending` lists them.")
    if waiting := Index(folder, in_a_hurry=True).waiting:
        counted = count(waiting, "item")
        lines.append(f"{counted} waiting for a person's review: `learnsite review` lists them.")
    return "\n".join(lines)
