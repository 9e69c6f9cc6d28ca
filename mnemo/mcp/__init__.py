"""The MCP server, over stdio for one person and over HTTP for a team."""
