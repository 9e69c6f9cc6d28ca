"""An optional language model. docs/language-models.md says what is sent to it and what is checked."""

from .client import Answer
from .endpoint import Endpoint
from .facts import Fact, extract_facts
from .pairs import Verdict, judge_pair

__all__ = ["Answer", "Endpoint", "Fact", "Verdict", "extract_facts", "judge_pair"]
