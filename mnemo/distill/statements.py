"""Finds the durable statements in one message from a user. English only, with no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mnemo.core.topics import ABOUT_ME, OTHER
from mnemo.distill import rules
from mnemo.distill.sentences import own_sentences

MAX_STATEMENTS = 4

_FILLER = re.compile(
    r"(?:(?:btw|by the way|fyi|fwiw|tbh|ok|okay|so|oh|well|also|and|but|anyway|actually|yeah|yes|yep|ugh"
    r"|thanks|honestly|nope|no(?=,| no)|great|cool|lol|um|hmm|(?:just )?so you know|for (?:context|the record)"
    r"|(?:hey|hi|hello)(?: there)?"
    r"|since(?= i['’ ]?a?m )|note that|that['’]?s wrong|heads up|one (?:more )?thing(?: though)?"
    r"|(?:\w+ )?(?:note|important|reminder|correction|context|background|update)(?=:))"
    r"(?:[,:!.]| [-–—])* )+",
    re.I,
)
_TRAILING_FILLER = re.compile(r",? (?:btw|by the way|fyi|lol|haha|tbh|thanks|thx)[.!]*$|[,;]$", re.I)
_POLITE = re.compile(r"(?:can|could) you (?:please )?(?=remember (?:that|my|i)\b|always|never|stop|keep in mind)", re.I)
_REMEMBER = re.compile(
    r"(?:please |pls )?(?:remember|(?:keep|bear) in mind|(?:don['’]?t|do not) forget|make a note|note (?=for)"
    r"|for future reference)(?: this(?=:))?(?: ?for (?:later|next time|the future))?(?: that|[:,])?"
    r" (?!(?:when|how|what|where|who|why|if|me)\b)",
    re.I,
)
_REMEMBER_AFTER = re.compile(r"[,;–—-] (?:so |please )*(?:remember th(?:at|is)|keep th(?:at|is) in mind)\W*$", re.I)
_INTRODUCTION = re.compile(r"(?i:hi|hey|hello)\W+(?i:i['’]?m|i am) [A-Z][a-z]+(?: [A-Z][a-z]+)?\.?")
# Where a statement ends and a request or an aside begins.
_CLAUSE_BREAK = re.compile(
    r"(?<!now on)(?<!forward)(?<!future)(?:[,;:]| [-–—]|,? so|,? and(?= (?:can|could) you)) (?=(?:what|how|which|any"
    r"|(?:can|could|would|do) you|(?:can|should) (?:i|we)|is there|help me|give me|suggest)\b)"
    r"|,? (?:so|and) (?=i (?:need|want)\b)|(?:[,;]|,? and|,? but) (?=btw|from now on,? \w)",
    re.I,
)
# A statement often follows a remark about the task: "that won't work because we use pnpm".
_AFTER_REMARK = re.compile(r"(?:[,;]| [-–—]| because| since| but) (?=(?:i|im|we|my|our|always|never)\b)", re.I)
_NEXT_FACT = re.compile(r"(?:,? and|[,;]) (?=(?:i|im|my)\b)", re.I)
_SECOND_FACT = re.compile(r"(?:,|\band) (?:work|live|have|am|based)\b")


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
    for sentence in own_sentences(message):
        if "[redacted]" not in sentence.lower():
            for statement in _statements_in(sentence):
                found.setdefault(statement.text.lower().rstrip(".!"), statement)
    best = sorted(found.values(), key=lambda statement: -statement.importance * statement.confidence)[:MAX_STATEMENTS]
    return [statement for statement in found.values() if statement in best]


def _statements_in(sentence: str) -> Iterator[Statement]:
    for clause in _CLAUSE_BREAK.split(sentence):
        if rules.UNSURE.search(_without_filler(clause).lower()):
            return  # The doubt covers the rest of the sentence.
        if facts := _keyed_facts(clause):
            yield from facts
        elif statement := _judge(clause) or _after_remark(clause):
            yield statement


def _keyed_facts(clause: str) -> list[Statement]:
    """Part a keyed fact from the facts next to it, because a revision replaces a whole note."""
    parts = _NEXT_FACT.split(clause)
    if len(parts) == 1 or "?" in clause or rules.SETS_A_SCENE.search(parts[0].lower()):
        return []
    facts = [fact for part in parts if (fact := _judge(part))]
    return facts if any(fact.key for fact in facts) else []


def _after_remark(clause: str) -> Statement | None:
    remark, *rest = _AFTER_REMARK.split(clause, maxsplit=1)
    return _judge(rest[0]) if rest and not rules.SETS_A_SCENE.search(remark.lower()) else None


def _judge(clause: str) -> Statement | None:
    text, requested = _without_request(_without_filler(clause))
    if "?" in text or text.endswith(":") or " " not in text:
        return None
    plain = rules.plain_form(text)
    rule = rules.rule_for(plain)
    if not rule and _INTRODUCTION.fullmatch(clause):
        return Statement(_tidied(text), ABOUT_ME, "user-name", 0.9, 0.7)
    if not (rule or requested) or _needs_context(plain):
        return None
    if not rule:
        return Statement(_tidied(text), OTHER, None, 0.9, 0.9)
    key = None if _SECOND_FACT.search(plain) else rule.key
    if requested:
        return Statement(_tidied(text), rule.topic, key, 0.9, 0.95)
    if rules.PASSING.search(plain):
        return None
    return Statement(_tidied(text), rule.topic, key, rule.importance, rule.confidence)


def _without_request(text: str) -> tuple[str, bool]:
    """Drop a "remember that" from either end, and say whether there was one."""
    if polite := _POLITE.match(text):
        text = text[polite.end() :].rstrip("?")
    if request := _REMEMBER.match(text):
        rest = _without_filler(text[request.end() :])
        # "Remember to ..." is a one-off errand unless a rule says otherwise.
        return (rest[3:], False) if rest.lower().startswith("to ") else (rest, True)
    if request := _REMEMBER_AFTER.search(text):
        return text[: request.start()].rstrip(), True
    return text, False


def _needs_context(plain: str) -> bool:
    """Tell whether the clause points at something outside itself."""
    if rules.POINTING.search(plain):
        return True
    pronoun = rules.PRONOUN.search(plain)
    if not pronoun:
        return False
    # The first content word is usually the verb, so a pronoun needs a second one to stand for.
    return sum(not rules.FUNCTION_WORD.fullmatch(word) for word in plain[: pronoun.start()].split()) < 2


def _without_filler(text: str) -> str:
    filler = _FILLER.match(text)
    return text[filler.end() :] if filler else text


def _tidied(text: str) -> str:
    """Drop trailing filler and capitalise, unless the first word is a path, an identifier or a name like "npm"."""
    text = _TRAILING_FILLER.sub("", text).strip()
    ordinary = re.match(r"[a-z][a-z'’]*[,:]? ", text) and not rules.LOWER_CASE_NAME.match(text)
    return text[0].upper() + text[1:] if ordinary else text
