"""Giving an agent the skill and the MCP server, in the places where it looks."""

from __future__ import annotations

import hashlib
import shutil
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from learnsite.model.edit import Edit
from learnsite.model.hosts import CLAUDE, HOSTS, Host
from learnsite.recall import mcp_sdk
from learnsite.setup import mcp_settings
from learnsite.source.tree import Tree

# The SHA-256 of the skill as each earlier release wrote it. Nobody has edited such a file.
_RELEASED_SKILLS = (
    "26eacaf0b5fb7aa870e6bc75f28e29cd600b687d70cc915434b6587a6094714d",
    "f951ce9b375a1d10add6a8451030004121a5e6c6c642d0cf6bee101f130f7cd9",
)
_NOT_ON_PATH = "An agent starts the server as `learnsite`, which is not on this shell's PATH."


def edits(
    tree: Tree, names: Collection[str], advice: list[str], *, skill: bool = False
) -> Iterator[Edit]:
    """Yield the edits for these agents, and add what the person has to know to `advice`.

    With `skill`, Claude Code gets the skill even if it is not among them.
    """
    skills: list[str] = []
    settings: list[str] = []
    for host in HOSTS:
        if host.name in names or (skill and host is CLAUDE):
            skills.append(_skill_path(tree, host, skills))
        if host.name in names and host.mcp:
            settings.append(host.mcp.settings)
            advice.append(host.mcp.advice)
            register = partial(mcp_settings.with_server, host.mcp)
            yield Edit(host.mcp.settings, "mcp", register, creates=True)
    for path in dict.fromkeys(skills):
        if _is_edited(tree.peek(path) if tree.source.item(path) else ""):
            advice.append(f"{path} is left as it is. Delete it to get today's skill.")
        yield Edit(path, "init", _with_skill, creates=True)
    advice += _obstacles(tree, [*skills, *settings], has_server=bool(settings))


def _skill_path(tree: Tree, host: Host, planned: list[str]) -> str:
    """Return where an agent's skill goes. One that it already reads serves, or it would see two."""
    paths = [f"{folder}/learnsite/SKILL.md" for folder in host.skills]
    return next((path for path in paths if path in planned or tree.source.item(path)), paths[0])


def _skill() -> str:
    return Path(__file__).with_name("SKILL.md").read_text("utf-8")


def _is_edited(text: str) -> bool:
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    return text not in ("", _skill()) and digest not in _RELEASED_SKILLS


def _with_skill(text: str) -> str:
    return text if _is_edited(text) else _skill()


def _obstacles(tree: Tree, paths: list[str], *, has_server: bool) -> Iterator[str]:
    """Yield what would keep the files from a teammate, or the server from starting."""
    real = {tree.source.real(path) or path for path in paths}  # git does not look through a link
    for path in sorted(tree.source.ignores.would_cover(real)):
        yield f"Warning: {path} is git-ignored, so only this checkout will have it."
    if has_server and not mcp_sdk.is_installed():
        yield mcp_sdk.HOW_TO_INSTALL
    if has_server and not shutil.which("learnsite"):
        yield _NOT_ON_PATH
