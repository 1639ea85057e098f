"""Installing the skill and registering the MCP server, for each supported agent."""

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

# The SHA-256 of each earlier release's skill. A matching file is unedited, and safe to replace.
_RELEASED_SKILLS = (
    "26eacaf0b5fb7aa870e6bc75f28e29cd600b687d70cc915434b6587a6094714d",
    "f951ce9b375a1d10add6a8451030004121a5e6c6c642d0cf6bee101f130f7cd9",
)
_NOT_ON_PATH = "An agent starts the server as `learnsite`, which is not on this shell's PATH."


def edits(
    tree: Tree, names: Collection[str], advice: list[str], *, skill: bool, hub: str | None
) -> Iterator[Edit]:
    """Yield the edits that set up the named agents, and append messages to `advice`.

    With `skill`, Claude Code gets the skill even if it is not in `names`. `hub` is the folder of a
    hub that the server is to search, from the repository's root.
    """
    skills: list[str] = []
    settings: list[str] = []
    for host in HOSTS:
        if host.name in names or (skill and host is CLAUDE):
            skills.append(_skill_path(tree, host, skills))
        if host.name in names and host.mcp:
            settings.append(host.mcp.settings)
            advice += _advice(host)
            register = partial(mcp_settings.with_server, host.mcp, hub)
            yield Edit(host.mcp.settings, "mcp", register, creates=True)
    for path in dict.fromkeys(skills):
        if _is_edited(tree.peek(path) if tree.source.item(path) else ""):
            advice.append(f"{path} is left as it is. Delete it to get today's skill.")
        yield Edit(path, "init", _with_skill, creates=True)
    if hub:
        advice.append(f"With --hub, an agent can read every note in {hub}, private ones too.")
    advice += _warnings(tree, [*skills, *settings], has_server=bool(settings))


def _advice(host: Host) -> list[str]:
    assert host.mcp
    option = "" if host is CLAUDE else f" --agent {host.name}"
    return [
        host.mcp.advice,
        "The server only reads. To let it add, confirm and retire notes, "
        f'put "--write" after "mcp" in {host.mcp.settings}.',
        f"`learnsite hook install{option}` tells it what is known about each file that it reads.",
    ]


def _skill_path(tree: Tree, host: Host, planned: list[str]) -> str:
    """Return the path for an agent's skill.

    An existing or planned copy that the agent reads is reused, so that it does not load two.
    """
    paths = [f"{folder}/learnsite/SKILL.md" for folder in host.skills]
    return next((path for path in paths if path in planned or tree.source.item(path)), paths[0])


def _current_skill() -> str:
    return Path(__file__).with_name("SKILL.md").read_text("utf-8")


def _is_edited(text: str) -> bool:
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()
    return text not in ("", _current_skill()) and digest not in _RELEASED_SKILLS


def _with_skill(text: str) -> str:
    return text if _is_edited(text) else _current_skill()


def _warnings(tree: Tree, paths: list[str], *, has_server: bool) -> Iterator[str]:
    """Yield warnings about git-ignored files, and about what the server needs but lacks."""
    real = {tree.source.real(path) or path for path in paths}  # git does not follow symlinks
    for path in sorted(tree.source.ignores.ignored_among(real)):
        yield f"Warning: {path} is git-ignored, so only this checkout will have it."
    if has_server and not mcp_sdk.is_installed():
        yield mcp_sdk.HOW_TO_INSTALL
    if has_server and not shutil.which("learnsite"):
        yield _NOT_ON_PATH
