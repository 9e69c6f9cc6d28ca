"""Tells whether a newer note repeats an older one, replaces it, or is about something else.

Only the words can make the answer sure. To an embedding model "port 8080" is much like "port 8081", so its similarity
serves only to choose which doubtful pairs are worth a person's time.
"""

from enum import StrEnum

from mnemo.core.text import digest
from mnemo.facts.claims import CHANGE_WORDS, Claim, read_claim, terms_of
from mnemo.facts.names import KIN
from mnemo.facts.wording import word_set

# Below this a pair is not worth comparing, unless its notes have one `fact_key`.
MIN_SIMILARITY = 0.45
MAX_LENGTH = 600  # Longer notes hold several facts, and are the same only when they are equal.
_RELATED = 0.5
_PARAPHRASE = 0.75


class Relation(StrEnum):
    SAME = "same"  # Surely one fact, reworded.
    CHANGED = "changed"  # The newer surely replaces the older.
    MAYBE_SAME = "maybe same"
    MAYBE_CHANGED = "maybe changed"
    DIFFERENT = "different"


# "I like tea" leaves room for "I like jazz", in a way that "I prefer tea" does not for "I prefer coffee".
_MANY_VALUED = word_set("""allergic can dislike dislikes eat hate hates have has know knows learning like likes love
    loves never not own owns play plays speak speaks add ask collect include run write""")
_SCOPES = word_set("after before for when")  # "Postgres for billing" leaves room for "Postgres for search"
_PAST = word_set("was were had did used will")
_USING = frozenset({"us"})  # The stem of "use", which a switch implies.
# "I moved from Rome" does not end "I am from Rome", nor "we switched" what "I use".
_LINKS = word_set("i we am is are can at for from in of on to with")
_CALENDAR = terms_of(word_set("monday tuesday wednesday thursday friday saturday sunday daily weekly monthly"))


def compare(older: str, newer: str, similarity: float) -> Relation:
    """`similarity` is the cosine of the notes' MiniLM vectors, or 0.0 with no model."""
    if max(len(older), len(newer)) > MAX_LENGTH:
        return Relation.SAME if older.split() == newer.split() else Relation.DIFFERENT
    old, new = read_claim(older), read_claim(newer)
    if old.wording == new.wording:
        return Relation.SAME
    if old.fact and new.fact and old.fact.key == new.fact.key:
        return _by_value(old.fact.value, new.fact.value, dated=bool((old.words ^ new.words) & {"last", "this", "ago"}))
    if new.ended and not (old.negative or old.ended):
        stated, ended = set(old.terms) - _USING, new.ended - _USING
        if stated and stated == ended and not old.words & _PAST and old.words & _LINKS <= new.words:
            return Relation.CHANGED
        if ended and stated and old.subject == new.subject and (ended <= stated or stated <= ended):
            return Relation.MAYBE_CHANGED
    if _about_different_things(old, new):
        return Relation.DIFFERENT
    return _by_terms(old, new, similarity)


def says_no_more(older: str, newer: str) -> bool:
    """Of two notes that may be the same: whether nothing is lost by keeping only the older."""
    old, new = read_claim(older), read_claim(newer)
    if set(old.terms) == set(new.terms):
        return True
    return set(new.terms) < set(old.terms) and old.terms[:1] == new.terms[:1]


def gist(text: str) -> int:
    """A hash that plain rewordings share, by which a fact is known again when its text is gone."""
    claim = read_claim(text[:MAX_LENGTH])
    return digest("gist", *(claim.fact or [claim.wording]), text[MAX_LENGTH:])


def _by_value(old: str, new: str, dated: bool) -> Relation:
    if old == new and not dated:
        return Relation.SAME
    old_words, new_words = set(old.replace(",", "").split()), set(new.replace(",", "").split())
    # "Lisbon" and "Lisbon, Portugal" may be one value told in more detail.
    return Relation.MAYBE_SAME if old_words <= new_words or new_words <= old_words else Relation.CHANGED


def _about_different_things(old: Claim, new: Claim) -> bool:
    """Whether each note has a subject that the other does not mention. "I" is a subject beside "my sister"."""
    strangers = [claim for claim, other in ((old, new), (new, old)) if not set(claim.subject) <= set(other.terms)]
    return len(strangers) == 2 or any(not KIN.isdisjoint(claim.wording.split()[:2]) for claim in strangers)


def _by_terms(old: Claim, new: Claim, similarity: float) -> Relation:
    old_terms, new_terms = set(old.terms), set(new.terms)
    shared, dropped, added = old_terms & new_terms, old_terms - new_terms, new_terms - old_terms
    if not shared:  # Also the case in a script that the model cannot read, where every pair looks alike to it.
        return Relation.DIFFERENT
    turned = old.negative != new.negative or bool((old.words ^ new.words) & _PAST)
    if not dropped and not added:
        reordered = old.terms != new.terms and old.words == new.words and not old.words & {"and", "is"}
        return Relation.MAYBE_CHANGED if turned or reordered else Relation.MAYBE_SAME
    if not dropped or not added:  # One note says more than the other.
        if len(shared) < len(dropped | added) and similarity < _PARAPHRASE:
            return Relation.DIFFERENT
        return Relation.MAYBE_CHANGED if turned else Relation.MAYBE_SAME

    announced = bool((new.words - old.words) & CHANGE_WORDS)
    if announced and (similarity >= _RELATED or len(shared) > len(dropped)) and not new.ended:
        return Relation.MAYBE_CHANGED
    if _one_value_swapped(old, new, dropped, added):
        measured = any(map(_is_measure, dropped)) and any(map(_is_measure, added))
        alike = similarity >= _RELATED if similarity else len(shared) > 1
        rivals = alike and not (old.words & new.words & _MANY_VALUED or new.ended)
        rivals = rivals and not _is_scope(old, dropped)
        return Relation.MAYBE_CHANGED if measured or rivals else Relation.DIFFERENT
    if similarity < _PARAPHRASE:
        return Relation.DIFFERENT
    return Relation.MAYBE_CHANGED if any(map(_is_measure, dropped | added)) else Relation.MAYBE_SAME


def _one_value_swapped(old: Claim, new: Claim, dropped: set[str], added: set[str]) -> bool:
    """Whether the notes start alike and differ in one short run of terms."""
    if old.terms[0] != new.terms[0] or max(len(dropped), len(added)) > 2:
        return False
    places = [position for position, term in enumerate(old.terms) if term in dropped]
    return places[-1] - places[0] < len(dropped)


def _is_scope(claim: Claim, terms: set[str]) -> bool:
    """Whether the terms say only where the rest of the note holds."""
    words = claim.wording.split()
    start = next((position for position, word in enumerate(words) if word in _SCOPES), len(words))
    return start > 2 and terms <= set(terms_of(words[start:]))


def _is_measure(term: str) -> bool:
    return term in _CALENDAR or any(map(str.isdigit, term))
