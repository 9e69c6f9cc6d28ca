"""An optional language model. docs/language-models.md says what is sent to it and what is checked."""

from mnemo.llm.client import Answer
from mnemo.llm.endpoint import Endpoint
from mnemo.llm.facts import Fact, extract_facts
from mnemo.llm.pairs import Verdict, judge_pair

__all__ = ["Answer", "Endpoint", "Fact", "Verdict", "extract_facts", "judge_pair"]
