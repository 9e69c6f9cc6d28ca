"""Finds the durable statements in one message from a user. English only.

A clause is kept when the odds favour it. They come from its words, and rise steeply when a rule knows its form.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mnemo.core.topics import ABOUT_ME, CONVENTIONS, OTHER, PROJECTS
from mnemo.distill import doubts
from mnemo.distill.clauses import clauses, without_filler
from mnemo.distill.grammar import Reading, Subject, dropped_subject, plain_form, read
from mnemo.distill.marks import marked
from mnemo.distill.odds import RULED, log_odds, weights
from mnemo.distill.rules import Rule, rule_for
from mnemo.distill.sentences import own_sentences
from mnemo.distill.vagueness import is_vague
from mnemo.distill.vocabulary import JOB, KIN, STANDING, TRAIT
from mnemo.facts import fact_key

MAX_STATEMENTS = 4
MAX_WORDS = 35
MIN_CONFIDENCE = 0.6
_LEAST_ODDS = -0.5  # All odds are logarithms.
# What is added where no rule holds. Without an "I" or a "we" as well, a clause may be from any text at all.
_UNRULED, _IMPERSONAL = -0.4, -0.8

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
_KIN_WHO = re.compile(rf"(?<=\w )({_MY_KIN.pattern}),? who(?='s | is | has | \w+s )", re.I)
_HE_OR_SHE = re.compile(r"s?he('?s)? (?!got|been)", re.I)
_LOWER_CASE_NAME = re.compile(r"(?:p?npm|npx|uv|pip|git|pytest|ruff|mypy|kubectl|zsh)\b")
# For a clause that no rule knows.
_TOPICS = dict.fromkeys(Subject, ABOUT_ME) | {Subject.TEAM: CONVENTIONS, Subject.WORK: PROJECTS, Subject.OTHER: OTHER}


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
    for sentence in _with_kin_named(own_sentences(message.replace("’", "'"))):
        if "[redacted]" not in sentence.lower():
            for statement in _statements_in(sentence, message):
                found.setdefault(statement.text.lower().rstrip(".!"), statement)
    best = sorted(found.values(), key=lambda statement: -statement.importance * statement.confidence)[:MAX_STATEMENTS]
    return [statement for statement in found.values() if statement in best]


def _with_kin_named(sentences: Iterator[str]) -> Iterator[str]:
    """Turn "He's 70" into "My dad is 70", after a sentence on one relative. The same for "my dad, who is 70"."""
    kin: list[str] = []
    for sentence in sentences:
        if len(kin) == 1 and (pronoun := _HE_OR_SHE.match(sentence)):
            sentence = kin[0] + (" is " if pronoun[1] else " ") + sentence[pronoun.end() :]
        kin = _MY_KIN.findall(sentence)
        yield _KIN_WHO.sub(r"\1; \1", sentence) if kin else sentence


def _statements_in(sentence: str, message: str) -> Iterator[Statement]:
    if greeting := _GREETING.match(sentence):
        name = greeting[1].split()[-1]
        if not re.match(TRAIT, name.lower()):
            yield Statement(_capitalised(greeting[1]), ABOUT_ME, "user-name", 0.9, 0.7)
    so_far: list[str] = []
    for clause in clauses(sentence):
        text, requested = _without_request(clause)
        so_far.append(text)
        statement = _judge(text, requested, sentence, message)
        if not statement and (role := _ROLE.match(text)):
            statement = _judge(f"I'm {role[1]}", requested, sentence, message)
        if statement:
            if any(doubts.UNSURE.search(plain_form(each)) for each in so_far):
                return  # A doubt covers the rest of its sentence.
            yield statement


def _judge(text: str, requested: bool, sentence: str, message: str) -> Statement | None:
    """`requested`: the user asked for this to be remembered. The tests that cost least come first."""
    plain = plain_form(text)
    if "?" in text or text.endswith(":") or " " not in text or plain.count(" ") >= MAX_WORDS:
        return None
    reading = read(plain)
    odds = log_odds(plain, reading)
    if (odds + weights()[RULED] < _LEAST_ODDS and not requested) or doubts.QUESTION.match(plain):
        return None
    rule = rule_of(plain, reading)
    if key := fact_key(text) or (rule and fact_key(dropped_subject(plain) + text)):
        return Statement(_capitalised(text), ABOUT_ME, key, 0.8, 0.9)
    is_personal = reading.subject != Subject.OTHER or doubts.SPEAKER.search(plain)
    margin = odds + (weights()[RULED] if rule else _UNRULED if is_personal else _IMPERSONAL) - _LEAST_ODDS
    if (margin < 0 and not requested) or doubts.needs_context(plain) or is_vague(plain):
        return None
    if requested:
        return Statement(_capitalised(text), rule.topic if rule else OTHER, None, 0.9, 0.95 if rule else 0.85)
    margin -= doubts.from_surroundings(plain, plain_form(sentence), message)
    if margin < 0 or doubts.is_passing(plain):
        return None
    if not rule:
        return Statement(_capitalised(text), _TOPICS[reading.subject], None, 0.5, MIN_CONFIDENCE)
    confidence = min(rule.confidence + 0.05 * bool(doubts.LASTS.search(plain)), MIN_CONFIDENCE + 0.15 * margin)
    return Statement(_capitalised(text), rule.topic, None, rule.importance, round(confidence, 2))


def rule_of(plain: str, reading: Reading) -> Rule | None:
    """For the clause as it stands, or with its subject put back, or else by its marks."""
    if rule := rule_for(reading):
        return rule
    if reading.subject in (Subject.OTHER, Subject.WORK) and (dropped := dropped_subject(plain)):
        reading = read(plain := dropped + plain)
        rule = rule_for(reading)
    return rule or marked(plain, reading)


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
