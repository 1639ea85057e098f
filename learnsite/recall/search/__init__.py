"""Full-text search for the command line and the MCP server."""
