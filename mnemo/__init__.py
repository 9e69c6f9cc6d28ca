"""mnemo: the memory that your AI agents share, and that you can see and correct."""
