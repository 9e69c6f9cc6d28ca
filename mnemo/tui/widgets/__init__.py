"""Widgets that know nothing of notes or channels."""
