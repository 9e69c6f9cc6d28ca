"""Exports, and the archive that restores a whole memory."""
