"""Answering Claude Code's hooks."""

from __future__ import annotations

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from learnsite.cache import Store
from learnsite.recall.index import Hit, Index
from learnsite.source.places import nearest_root, umbrella_of
from learnsite.text.words import count, shorten

MAX_CHARACTERS = 9_500  # Claude Code takes 10,000

_HEADING = "Path-scoped project context (before editing):"
_EDITING_TOOLS = ("Edit", "Write")
_SESSION_SECONDS = 7 * 86_400
_TABLE = "CREATE TABLE IF NOT EXISTS told (session, entry, time, PRIMARY KEY (session, entry))"
_TELL = "INSERT OR IGNORE INTO told VALUES (?, ?, ?)"


def answer(event: dict[str, Any], folder: Path | None) -> dict[str, Any] | None:
    """Return the hook's output for an event, or None if there is nothing to say."""
    working = Path(event.get("cwd") or Path.cwd()).resolve()
    folder = folder or umbrella_of(nearest_root(working))
    name = event.get("hook_event_name") or "PreToolUse"
    is_edit = name == "PreToolUse" and event.get("tool_name") in _EDITING_TOOLS
    text = ""
    if name == "SessionStart":
        text = _at_session_start(folder)
    elif is_edit and event.get("session_id"):
        hits = Index(folder).recall(working / event["tool_input"]["file_path"])
        text = _once(hits, folder, str(event["session_id"])) if hits else ""
    if not text:
        return None
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def describe(hit: Hit) -> str:
    """Return a recalled entry as an agent is told of it."""
    title = hit["title"]
    if hit["relation"] == "cites":
        place = f"{hit['source']}:{hit['line']}"
        return f"Note that cites this file: {title} ({place})\n{hit['summary']}".rstrip()
    if hit["kind"] == "instruction":
        return f"Rule for this path: {title} ({hit['source']})\n{hit['body']}".rstrip()
    if hit["kind"] == "decision":
        return f"Decision (hard boundary): {hit['topic']}\n### {title}\n{hit['body']}"
    return f"Knowledge: {hit['topic']}\n- **{title}** — {hit['body']}"


def _once(hits: list[Hit], folder: Path, session: str) -> str:
    """Without a usable record of what was told, it is better to tell it again than not at all."""
    record = Store(folder).folder / "told-1.sqlite"
    for _ in range(2):  # the second time with a new record
        try:
            record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            return _untold(hits, record, session)
        except (OSError, sqlite3.Error):
            with suppress(OSError):
                record.unlink()
    return _untold(hits, ":memory:", session)


def _untold(hits: list[Hit], record: Path | str, session: str) -> str:
    """What does not fit is not marked as told, so it comes with the next edit."""
    text = _HEADING
    with closing(sqlite3.connect(record, timeout=2)) as told, told:
        told.execute("PRAGMA synchronous = OFF")
        told.execute(_TABLE)
        told.execute("DELETE FROM told WHERE time < ?", (time.time() - _SESSION_SECONDS,))
        for hit in hits:
            part = f"\n\n{shorten(describe(hit), MAX_CHARACTERS // 2)}"
            part = part[: MAX_CHARACTERS - len(_HEADING)]  # a long code span is not shortened
            fits = len(text + part) <= MAX_CHARACTERS
            if fits and told.execute(_TELL, (session, hit["id"], time.time())).rowcount:
                text += part
    return "" if text == _HEADING else text


def _at_session_start(folder: Path) -> str:
    from learnsite.source.project import open_project
    from learnsite.systems.atl.commands import pending

    lines = []
    if markers := len(pending(open_project(folder).options).learnings):
        counted = count(markers, "unprocessed learning marker")
        lines.append(f"{counted}: `learnsite capture --pending` lists them.")
    if waiting := Index(folder).waiting:
        counted = count(waiting, "item")
        lines.append(f"{counted} waiting for a person's review: `learnsite review` lists them.")
    return "\n".join(lines)
