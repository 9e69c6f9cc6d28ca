"""The write gate: the one way in for text. It applies limits, redaction, duplicate detection and routing."""
