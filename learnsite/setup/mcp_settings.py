"""Registering learnsite's MCP server in an agent's project settings. Nothing else changes."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Sequence

from learnsite.model.hosts import Mcp
from learnsite.model.problem import Refusal
from learnsite.text.editing.json_members import with_member

NAME = "learnsite"


def with_server(mcp: Mcp, text: str) -> str:
    """Return a host's settings with learnsite's server added, unless a server has that name."""
    add = _add_to_toml if mcp.settings.endswith(".toml") else _add_to_json
    return add(mcp.arguments, text)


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
    table = f'[mcp_servers.{NAME}]\ncommand = "learnsite"\nargs = {json.dumps(list(arguments))}\n'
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
