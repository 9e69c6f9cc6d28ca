"""Figures about the memory, and the notes behind each."""
