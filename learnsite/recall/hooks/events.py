"""Reading the hook events of Claude Code, Codex and Cursor into one form."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

_SESSION_STARTS = ("SessionStart", "sessionStart")
_CONTEXT_RESETS = ("compact", "clear")  # the sources of a start that empty the agent's context
_SHELLS = ("Bash", "Shell")
_READERS = ("cat", "sed", "head", "tail", "nl", "bat", "less")
# These print what files hold, so an error in their output need not be theirs.
_PRINTS_FILES = re.compile(rf"(^|[;&(\n])\s*({'|'.join(_READERS)}|grep|rg|awk|git|learnsite)\s")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update) File|Move to): (.+)$", re.MULTILINE)
_MAX_FILES = 10


class Event(NamedTuple):
    name: str  # as the agent has it
    agent: str  # a host's name
    listener: str  # whose context an answer goes into; "" if that is unknown
    working: Path
    is_start: bool
    forgets: bool  # the agent no longer has what it was told
    files: list[Path]  # that it reads or changes
    is_edit: bool
    failure: str  # the output of a command that failed


def read(data: dict[str, Any], agent: str) -> Event:
    """Return an agent's event. Cursor also runs Claude Code's hooks, and sends its own events."""
    agent = "cursor" if "cursor_version" in data else agent
    name = data.get("hook_event_name") or "PreToolUse"
    working = Path(data.get("cwd") or next(iter(data.get("workspace_roots", ())), ".")).resolve()
    # A subagent shares its parent's session id, but not its context.
    session = data.get("conversation_id") or data.get("session_id")
    # Cursor takes no context before a tool runs.
    is_heard = name in ("PreToolUse", "PostToolUse", "postToolUse")
    return Event(
        name,
        agent,
        listener=f"{session} {data.get('agent_id') or ''}" if session else "",
        working=working,
        is_start=name in _SESSION_STARTS,
        forgets=name == "preCompact" or data.get("source") in _CONTEXT_RESETS,
        files=list(dict.fromkeys(_files(data, working)))[:_MAX_FILES] if is_heard else [],
        is_edit=data.get("tool_name") not in ("Read", *_SHELLS),
        failure=_failure(data, name, agent) if data.get("tool_name") in _SHELLS else "",
    )


def _files(data: dict[str, Any], working: Path) -> Iterator[Path]:
    tool, given = data.get("tool_name"), data.get("tool_input") or {}
    if tool in _SHELLS:
        yield from _read_by(given.get("command", ""), working)
    elif tool == "apply_patch":
        for path in _PATCHED_FILE.findall(given.get("command", "")):
            yield (working / path.strip()).resolve()
    elif tool in ("Read", "Edit", "Write", "MultiEdit", "NotebookEdit"):
        yield (working / (given.get("file_path") or given["notebook_path"])).resolve()


def _read_by(command: str, working: Path) -> Iterator[Path]:
    """Yield the files that a shell command prints, as in `cd src && sed -n 1,40p a.py`."""
    lexer = shlex.shlex(command.replace("\n", ";"), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    program = ""
    with suppress(ValueError, OSError):  # an open quotation, or a word too long for a path
        for word in lexer:
            if not word.strip(";&|()<>"):
                program = ">" if ">" in word else ""
            elif not program:
                program = word
            elif program == "cd":
                working /= word
            elif program in _READERS and (working / word).is_file():
                yield (working / word).resolve()


def _failure(data: dict[str, Any], name: str, agent: str) -> str:
    if name.lower() == "posttoolusefailure":
        return (
            "" if data.get("is_interrupt") else data.get("error") or data.get("error_message", "")
        )
    if name == "postToolUse":
        result = json.loads(data.get("tool_output") or "{}")
        texts = (result.get(key) or "" for key in ("output", "stdout", "stderr"))
        return "\n".join(texts) if result.get("exitCode") else ""
    # Codex does not say whether a command has failed.
    is_output = agent == "codex" and not _PRINTS_FILES.search(data["tool_input"]["command"])
    return str(data.get("tool_response") or "") if is_output else ""
