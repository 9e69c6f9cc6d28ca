"""What an agent may do for a user or a guest. Its limits are enforced here, below MCP and the hooks."""
