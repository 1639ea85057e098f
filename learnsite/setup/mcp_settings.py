"""Registering learnsite's MCP server in an agent's project settings. Nothing else changes."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Sequence

from learnsite.model.hosts import Mcp
from learnsite.model.problem import Refusal
from learnsite.text.editing.json_members import with_member, without_member

NAME = "learnsite"
_HUB = "--hub"


def with_server(mcp: Mcp, hub: str | None, text: str) -> str:
    """Return a host's settings with learnsite's server added, unless a server has that name.

    With `hub`, the server is told of that folder, even if it was there before.
    """
    is_toml = mcp.settings.endswith(".toml")
    text = (_add_to_toml if is_toml else _add_to_json)(mcp.arguments, text)
    return text if hub is None else _with_hub(text, hub, is_toml=is_toml)


def _with_hub(text: str, hub: str, *, is_toml: bool) -> str:
    """Return settings in which the server's arguments end with this hub, in place of any other."""
    servers = tomllib.loads(text)["mcp_servers"] if is_toml else json.loads(text)["mcpServers"]
    arguments = servers[NAME].get("args") if isinstance(servers[NAME], dict) else None
    if not isinstance(arguments, list) or "mcp" not in arguments:
        raise _not_managed(hub)
    kept = arguments[:-2] if arguments[-2:-1] == [_HUB] else arguments
    wanted = [*kept, _HUB, hub]
    if wanted == arguments:
        return text
    if _HUB in kept or (is_toml and _toml_table(arguments) not in text):
        raise _not_managed(hub)
    if is_toml:
        return text.replace(_toml_table(arguments), _toml_table(wanted))
    path = ("mcpServers", NAME, "args")
    for index in reversed(range(len(kept), len(arguments))):
        text = without_member(text, (*path, index))
    for index in range(len(kept), len(wanted)):
        text = with_member(text, (*path, index), wanted[index])
    return text


def _not_managed(hub: str) -> Refusal:
    message = f"The server `{NAME}` is set up in a way of your own."
    remedy = f'Make its `args` end with "{_HUB}", {json.dumps(hub)}.'
    return Refusal("not-managed", message, remedy)


def _toml_table(arguments: Sequence[str]) -> str:
    listed = json.dumps(list(arguments), ensure_ascii=False)
    return f'[mcp_servers.{NAME}]\ncommand = "learnsite"\nargs = {listed}\n'


def _add_to_json(arguments: Sequence[str], text: str) -> str:
    text = text if text.strip() else "{}\n"
    try:
        settings = json.loads(text)
    except json.JSONDecodeError as error:
        message = f"This is not JSON: {error.msg}."
        remedy = "Mend the file. JSON has no comments, and no comma after a last item."
        raise Refusal("invalid-json", message, remedy, error.lineno) from None
    servers = settings.get("mcpServers", {}) if isinstance(settings, dict) else None
    if not isinstance(servers, dict):
        message = "This is not an object in which `mcpServers` is an object."
        raise Refusal("invalid-json", message, "Mend the file.")
    if NAME in servers:
        return text
    server = {"type": "stdio", "command": "learnsite", "args": list(arguments)}
    return with_member(text, ["mcpServers", NAME], server)


def _add_to_toml(arguments: Sequence[str], text: str) -> str:
    try:
        servers = tomllib.loads(text).get("mcp_servers", {})
    except tomllib.TOMLDecodeError as error:
        raise Refusal("invalid-toml", f"This is not TOML: {error}.", "Mend the file.") from None
    if isinstance(servers, dict) and NAME in servers:
        return text
    table = _toml_table(arguments)
    extended = text.removesuffix("\n") + f"\n\n{table}" if text else table
    if not _toml_has_server(extended):
        message = "`mcp_servers` is written so that no table can be added to it."
        remedy = "Write each server as a table of its own, such as `[mcp_servers.NAME]`."
        raise Refusal("invalid-toml", message, remedy)
    return extended


def _toml_has_server(text: str) -> bool:
    try:
        return NAME in tomllib.loads(text)["mcp_servers"]
    except tomllib.TOMLDecodeError:
        return False
