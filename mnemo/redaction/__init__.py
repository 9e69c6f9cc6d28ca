"""Removes secrets from text before it is stored."""

from .engine import redact
from .rule import REDACTED

__all__ = ["REDACTED", "redact"]
