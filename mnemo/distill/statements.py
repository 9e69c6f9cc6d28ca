"""Finds the durable statements in one message from a user. English only, with no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mnemo.core.topics import ABOUT_ME, OTHER
from mnemo.distill import doubts
from mnemo.distill.clauses import clauses, without_filler
from mnemo.distill.grammar import Subject, dropped_subject, plain_form, read
from mnemo.distill.marks import marked
from mnemo.distill.rules import rule_for
from mnemo.distill.sentences import own_sentences
from mnemo.distill.vagueness import is_vague
from mnemo.distill.vocabulary import HABIT, JOB, KIN, LONG_TIME, ROUTINE, STANDING, TRAIT
from mnemo.facts import fact_key

MAX_STATEMENTS = 4
MAX_WORDS = 35
MIN_CONFIDENCE = 0.6

_POLITE = re.compile(
    r"(?:can|could|would) (?:you|u) (?:please |pls )?"
    rf"(?=remember (?:that|my|i)\b|always|never|stop|keep in mind|.*{STANDING})",
    re.I,
)
_REMEMBER = re.compile(
    r"(?:please |pls |just )?(?:remember|(?:keep|bear) in mind|(?:don'?t|do not) forget|make a note|note (?=for)"
    r"|for future reference)(?: this(?=:))?(?: ?for (?:later|next time|the future))?(?: that|[:,])?"
    r" (?!(?:when|how|what|where|who|why|if|me)\b)",
    re.I,
)
# "Remember, hard work pays off" is said for the listener's sake.
_PROVERB = re.compile(r"(?:just )?(?:remember|don'?t forget),? (?!that|this|for|to )(?!.*\b(?:i|im|my|we|our)\b)", re.I)
_REMEMBER_AFTER = re.compile(r"[,;–—-] (?:so |please )*(?:remember th(?:at|is)|keep th(?:at|is) in mind)\W*$", re.I)
_GREETING = re.compile(r"(?i:hi|hey|hello)\W+((?i:i'?m|i am) [A-Z][a-z]+(?: [A-Z][a-z]+)?)(?:[.,!]|$| and)")
_ROLE = re.compile(rf"(?:as|being) (an? (?:\S+ ){{0,2}}(?:{JOB}|{TRAIT}|{KIN})(?: person)?)(?:,|$| i\b)", re.I)
_MY_KIN = re.compile(rf"\b(?:my|our) {KIN}(?!')", re.I)
_HE_OR_SHE = re.compile(r"s?he('?s)? (?!got|been)", re.I)
_LASTS = re.compile(f"{HABIT}|{ROUTINE}|{LONG_TIME}|{STANDING}")
# Warmth towards the listener, and words that say nothing in particular.
_SMALL_TALK = re.compile(
    r"\b(?:your|you(?! (?:write|give|make|send|suggest))|so much|such"
    r"|amazing|awesome|things?|stuff|something|feelings?|moments?)\b"
)
# In a sociable message, "we" and "always" are seldom meant as a rule.
_GUSH = re.compile(r"\b(?:wow|awesome|amazing|great|glad|cool|fun|proud|congrats|wonderful|excit\w+|beautiful)\b", re.I)
_LOWER_CASE_NAME = re.compile(r"(?:p?npm|npx|uv|pip|git|pytest|ruff|mypy|kubectl|zsh)\b")


@dataclass(frozen=True)
class Statement:
    text: str
    topic: str
    key: str | None  # Set for facts with one current value: a later statement with the same key revises this one.
    importance: float
    confidence: float


def find_statements(message: str) -> list[Statement]:
    """Return the few most valuable statements in the message, in the order that they were made."""
    found: dict[str, Statement] = {}
    gushing = "!" in message and bool(_GUSH.search(message))
    for sentence in _with_kin_named(own_sentences(message.replace("’", "'"))):
        if "[redacted]" not in sentence.lower():
            for statement in _statements_in(sentence, gushing):
                found.setdefault(statement.text.lower().rstrip(".!"), statement)
    best = sorted(found.values(), key=lambda statement: -statement.importance * statement.confidence)[:MAX_STATEMENTS]
    return [statement for statement in found.values() if statement in best]


def _with_kin_named(sentences: Iterator[str]) -> Iterator[str]:
    """Turn "He's 70" into "My dad is 70", when the sentence before speaks of one relative."""
    kin: list[str] = []
    for sentence in sentences:
        if len(kin) == 1 and (pronoun := _HE_OR_SHE.match(sentence)):
            sentence = kin[0] + (" is " if pronoun[1] else " ") + sentence[pronoun.end() :]
        kin = _MY_KIN.findall(sentence)
        yield sentence


def _statements_in(sentence: str, gushing: bool) -> Iterator[Statement]:
    if greeting := _GREETING.match(sentence):
        name = greeting[1].split()[-1]
        if not re.match(TRAIT, name.lower()):
            yield Statement(_capitalised(greeting[1]), ABOUT_ME, "user-name", 0.9, 0.7)
    faulty = bool(doubts.FAULT.search(plain_form(sentence)))
    for clause in clauses(sentence):
        text, requested = _without_request(clause)
        if doubts.UNSURE.search(plain_form(text)):
            return  # The doubt covers the rest of the sentence.
        statement = _judge(text, requested, faulty, gushing)
        if not statement and (role := _ROLE.match(text)):
            statement = _judge(f"I'm {role[1]}", requested, faulty, gushing)
        if statement:
            yield statement


def _judge(text: str, requested: bool, faulty: bool, gushing: bool) -> Statement | None:
    """`requested`: the user asked for this to be remembered. `faulty`: its sentence reports a fault."""
    plain = plain_form(text)
    if "?" in text or text.endswith(":") or plain.count(" ") >= MAX_WORDS or doubts.QUESTION.match(plain):
        return None
    reading = read(plain)
    rule = rule_for(reading)
    dropped = "" if rule or reading.subject not in (Subject.OTHER, Subject.WORK) else dropped_subject(plain)
    if dropped:
        reading = read(plain := dropped + plain)
        rule = rule_for(reading)
    rule = rule or marked(plain, reading)
    key = fact_key(dropped + text)
    if not (rule or key or requested) or " " not in text or doubts.needs_context(plain):
        return None
    text = _capitalised(text)
    if key:
        return Statement(text, ABOUT_ME, key, 0.8, 0.9)
    if is_vague(plain):
        return None
    if requested or not rule:
        return Statement(text, rule.topic if rule else OTHER, None, 0.9, 0.95 if rule else 0.85)
    passing = doubts.PASSING.search(plain) and not re.search(f"{LONG_TIME}|, ever$", plain)
    if passing or (doubts.FAULT.search(plain) and not _LASTS.search(plain[:16])):
        return None
    chatty = reading.subject != Subject.OTHER and rule.importance < 0.7 and bool(_SMALL_TALK.search(plain))
    against = [faulty, 2 * chatty, 1.5 * gushing, bool(dropped), plain.count(" ") > 20]
    confidence = round(rule.confidence + 0.05 * bool(_LASTS.search(plain)) - 0.08 * sum(against), 2)
    return Statement(text, rule.topic, None, rule.importance, confidence) if confidence >= MIN_CONFIDENCE else None


def _without_request(text: str) -> tuple[str, bool]:
    """Drop a "remember that" from either end, and say whether there was one."""
    if polite := _POLITE.match(text):
        text = text[polite.end() :].rstrip("?")
    if request := _REMEMBER.match(text):
        rest = without_filler(text[request.end() :])
        if _PROVERB.match(text):
            return rest, False
        # "Remember to ..." is a one-off errand unless a rule says otherwise.
        return (rest[3:], False) if rest.lower().startswith("to ") else (rest, True)
    if request := _REMEMBER_AFTER.search(text):
        return text[: request.start()].rstrip(), True
    return text, False


def _capitalised(text: str) -> str:
    """A path, an identifier or a name like "npm" keeps its case."""
    ordinary = re.match(r"[a-z][a-z']*[,:]? ", text) and not _LOWER_CASE_NAME.match(text)
    return text[0].upper() + text[1:] if ordinary else text
