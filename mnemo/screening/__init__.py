"""Spots prompt injection in text that is about to be stored as memory."""

from .engine import screen

__all__ = ["screen"]
