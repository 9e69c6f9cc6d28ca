"""What a short English note states, and how two notes relate. Pure functions, with no model.

Patterns here are compiled on first use, because every write imports this package.
"""

from mnemo.facts.keys import fact_key
from mnemo.facts.relation import MIN_SIMILARITY, Relation, compare, gist, says_no_more

__all__ = ["MIN_SIMILARITY", "Relation", "compare", "fact_key", "gist", "says_no_more"]
