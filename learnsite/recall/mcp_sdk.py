"""Whether the SDK that the MCP server needs is there. It is an extra."""

from __future__ import annotations

from importlib.util import find_spec

HOW_TO_INSTALL = (
    "The MCP server needs the `mcp` extra, which is the official SDK. "
    "Install it beside learnsite: pip install 'mcp>=2.4,<3'"
)


def is_installed() -> bool:
    """Return whether the SDK can be imported, and is not version 1, whose server is another."""
    try:
        return find_spec("mcp.server.mcpserver") is not None
    except ImportError:
        return False
