"""The search index, and what uses it: `search`, `recall`, the hook and the MCP server."""
