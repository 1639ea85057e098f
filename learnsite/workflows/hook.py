"""Answering Claude Code's hooks."""

from __future__ import annotations

import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from learnsite.repo.places import cache_folder, nearest_root, umbrella_of
from learnsite.text.words import count, shorten
from learnsite.workflows.index import Hit, Index

MAX_CHARACTERS = 9_500  # Claude Code takes 10,000
_HEADING = "Path-scoped project context (before editing):"
_SESSION_SECONDS = 7 * 86_400


def answer(event: dict[str, Any], folder: Path | None) -> dict[str, Any] | None:
    working = Path(event.get("cwd") or Path.cwd()).resolve()
    folder = folder or umbrella_of(nearest_root(working))
    name, text = event.get("hook_event_name") or "PreToolUse", ""
    if name == "SessionStart":
        text = _at_session_start(folder)
    elif name == "PreToolUse" and event.get("tool_name") in ("Edit", "Write") and event.get("session_id"):
        hits = Index(folder).recall(working / event["tool_input"]["file_path"])
        text = _once(hits, folder, str(event["session_id"])) if hits else ""
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else None


def describe(hit: Hit) -> str:
    if hit["relation"] == "cites":
        return f"Note that cites this file: {hit['title']} ({hit['source']}:{hit['line']})\n{hit['summary']}".rstrip()
    if hit["kind"] == "decision":
        return f"Decision (hard boundary): {hit['topic']}\n### {hit['title']}\n{hit['body']}"
    return f"Knowledge: {hit['topic']}\n- **{hit['title']}** — {hit['body']}"


def _once(hits: list[Hit], folder: Path, session: str) -> str:
    """Without a usable record of what was told, it is better to tell it again than not at all."""
    record = cache_folder(folder) / "told-1.sqlite"
    for _ in range(2):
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
        told.execute("CREATE TABLE IF NOT EXISTS told (session, entry, time, PRIMARY KEY (session, entry))")
        told.execute("DELETE FROM told WHERE time < ?", (time.time() - _SESSION_SECONDS,))
        for hit in hits:
            part = f"\n\n{shorten(describe(hit), MAX_CHARACTERS // 2)}"[: MAX_CHARACTERS - len(_HEADING)]
            insert = "INSERT OR IGNORE INTO told VALUES (?, ?, ?)"
            if len(text + part) <= MAX_CHARACTERS and told.execute(insert, (session, hit["id"], time.time())).rowcount:
                text += part
    return "" if text == _HEADING else text


def _at_session_start(folder: Path) -> str:
    from learnsite.repo.project import open_project
    from learnsite.workflows.capture import pending

    markers, waiting = len(pending(open_project(folder).options).learnings), Index(folder).waiting
    lines = [f"{count(markers, 'unprocessed learning marker')}: `learnsite capture --pending` lists them."] * bool(
        markers
    )
    lines += [f"{count(waiting, 'item')} waiting for a person's review: `learnsite review` lists them."] * bool(waiting)
    return "\n".join(lines)
