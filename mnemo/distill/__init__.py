"""Turns what the user said into proposals for review."""
