"""Finding notes and messages."""
