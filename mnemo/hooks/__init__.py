"""What runs when a client starts a conversation, sends a prompt or stops."""
