"""`mnemo hook`, which a client runs at the start of a conversation, on each prompt, and after each reply."""
