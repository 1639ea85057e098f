"""The hook's answer to an event: what bears on a file, on an error, or on a new session."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from learnsite.model.hosts import HOSTS
from learnsite.model.kinds import KINDS
from learnsite.recall import format_results
from learnsite.recall.hooks import events
from learnsite.recall.hooks.events import Event
from learnsite.recall.hooks.history import HookHistory
from learnsite.recall.index import Hit, Index
from learnsite.source.config.repository_root import (
    looks_like_root,
    nearest_root,
    path_inside,
    umbrella_of,
)
from learnsite.text.paths import is_note
from learnsite.text.strings import count

_MAX_BYTES = 9_500  # each agent's limit is 10,000
# The model gets the text with the tool's result, so for an edit it comes after the change.
_OF_A_READ = "What this project has learned about {}. Mind it when you make a change:"
_OF_AN_EDIT = "What this project has learned about {}. Check your edit against it:"
_OF_AN_ERROR = "This project has met that error before:"
_RULE_SYSTEMS = ("instructions", "rules")


def answer(data: dict[str, Any], folder: Path | None, agent: str) -> dict[str, Any] | None:
    """Return the hook's output for an event, or None if there is nothing to say."""
    event = events.read(data, agent)
    root = folder or umbrella_of(nearest_root(event.working))
    if event.forgets:
        with HookHistory(root, event.listener) as history:
            history.forget()
    text = ""
    if event.is_start:
        text = _at_session_start(root)
    elif event.listener:
        # An agent that reads a note needs no list of the notes that cite it.
        files = [file for file in event.files if event.is_edit or not is_note(file.name)]
        text = _news(event, files, folder or (_root_for(files[0], root) if files else root))
    if event.agent == "cursor":  # it takes empty output for a broken hook
        return {"additional_context": text} if text else {}
    output = {"hookEventName": event.name, "additionalContext": text}
    return {"hookSpecificOutput": output} if text else None


def _root_for(file: Path, usual: Path) -> Path:
    """Return the root of the repository to look a file up in.

    That is `usual`, unless the file is outside it and inside another repository. The home folder
    does not count as a repository.
    """
    if file.is_relative_to(usual):
        return usual
    root = nearest_root(file.parent)
    return umbrella_of(root) if looks_like_root(root) and root != Path.home() else usual


def _news(event: Event, files: Sequence[Path], root: Path) -> str:
    """Return what the agent has not been told yet about some files and a failure."""
    if not (files or event.failure):
        return ""
    index = Index(root)
    topics: list[tuple[str, Path | None, list[Hit]]] = []
    if event.failure:
        topics.append((_OF_AN_ERROR, None, index.quoting(event.failure)))
    for file in files:
        heading = _OF_AN_EDIT if event.is_edit else _OF_A_READ
        topics.append((heading.format(path_inside(file, index.root)), file, index.recall(file)))
    if not any(hits for *_, hits in topics):
        return ""
    parts: list[str] = []
    with HookHistory(root, event.listener) as history:
        for heading, subject, hits in topics:
            loaded = index.loaded_by(event.agent, subject)
            news = [hit for hit in hits if hit["source"] not in loaded]
            room = _MAX_BYTES - len("\n\n".join([*parts, heading, ""]).encode())
            if text := _told(news, event.agent, history, room):
                parts += [heading, text]
    return "\n\n".join(parts)


def _told(hits: Sequence[Hit], agent: str, history: HookHistory, room: int) -> str:
    """Format the hits that the agent has not seen, and record them as seen.

    A lesson that only fits by its title comes in full when the agent next touches the file.
    """
    unseen = [hit for hit in hits if not all(key in history for key in _history_keys(hit))]
    foreign = {hit["id"] for hit in unseen if _is_anothers_rule(hit, agent)}
    report = format_results.recalled(unseen, by_title=foreign, most_bytes=room)
    for hit in report.in_full:
        history.add(_history_keys(hit))
    for hit in report.by_title:
        if hit["id"] in foreign or KINDS[hit["kind"]].is_secondary:
            history.add(_history_keys(hit))
    return report.text


def _is_anothers_rule(hit: Hit, agent: str) -> bool:
    """Return whether a hit is a rule or an instruction file of some other agent."""
    if hit["system"] not in _RULE_SYSTEMS:
        return False
    host = next(host for host in HOSTS if host.name == agent)
    path = f"/{hit['source']}"
    in_its_folder = host.rules and any(f"/{folder}/" in path for folder in host.rules.folders)
    return not (in_its_folder or path.endswith(tuple(f"/{name}" for name in host.instructions)))


def _history_keys(hit: Hit) -> list[str]:
    """Return the keys under which the history records a hit.

    Each text has a key, so what a note says of another file still counts as new. So does a reworded
    text, and a claim that has failed since the agent saw it.
    """
    texts = [hit["text"], *(passage["text"] for passage in hit["passages"])]
    texts += (f"stale {claim['target']}" for claim in hit["stale"])
    return [f"{hit['id']} {zlib.crc32(text.encode())}" for text in texts]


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
