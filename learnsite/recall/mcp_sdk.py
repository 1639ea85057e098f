"""Detecting the MCP SDK, an optional dependency that the `mcp` extra installs."""

from __future__ import annotations

from importlib.util import find_spec

HOW_TO_INSTALL = (
    "The MCP server needs the `mcp` extra, which is the official SDK. "
    "Install it beside learnsite: pip install 'mcp>=2.4,<3'"
)


def is_installed() -> bool:
    """Return whether the SDK is installed. Version 1 does not count: its server API differs."""
    try:
        return find_spec("mcp.server.mcpserver") is not None
    except ImportError:
        return False
