"""Brings in conversations and notes from files."""
