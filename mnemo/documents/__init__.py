"""SOUL.md, USER.md and other Markdown memory files: reading them, and changing only the lines concerned."""
