"""Reads a clause as a subject and what is said of it, with dropped subjects put back."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from mnemo.distill.vocabulary import (
    ATTRIBUTE,
    AUXILIARY,
    BELONGING,
    DETERMINER,
    ERRAND,
    FAN,
    HABIT,
    HEALTH,
    JOB,
    KIN,
    MEDICINE,
    PAST,
    PREPOSITION,
    STANDING,
    TRAIT,
    WORK,
)
from mnemo.facts.wording import any_of, spelled_out, word_set


class Subject(Enum):
    USER = auto()
    KIN = auto()  # "my sister"
    OWN = auto()  # "my laptop", "my budget"
    TEAM = auto()  # "we"
    WORK = auto()  # "our releases", "the backend"
    OTHER = auto()  # An order has no subject, and for any other one the whole clause is judged.


class Reading(NamedTuple):
    subject: Subject
    predicate: str  # After a known subject, "am", "is" and "are" are "be", and "has" and "does" are "have" and "do".


_SHORTHAND = {
    "u": "you", "ur": "your", "youre": "you are", "weve": "we have", "w/": "with", "w": "with", "w/o": "without",
    "rn": "right now", "atm": "right now", "tmrw": "tomorrow", "teh": "the", "alwasy": "always", "allways": "always",
    "perfer": "prefer", "prefere": "prefer", "iam": "i am", "lets": "let us", "wanna": "want to",
    "thats": "that is", "theres": "there is", "whats": "what is", "prob": "probably", "thru": "through",
}  # fmt: skip
_SOFTENERS = word_set("""really actually just also currently still please pls plz generally strongly absolutely totally
    definitely honestly basically recently finally personally severely kinda pretty quite very super already literally
    strictly genuinely def fully completely highly mildly slightly seriously officially deathly kindly um uh""")
_BASE_FORMS = {"am": "be", "is": "be", "are": "be", "has": "have", "does": "do"}

# An opening that says where or when the rest holds: "at work", "for side projects", "as a nurse".
_SCOPE = re.compile(
    r"(?:(?:for|in|at|on|as|being) (?!general|future|the future)(?:[\w+#.'-]+,? ){1,4}?|(?:these days|nowadays|now"
    r"|usually|normally|most \w+s|every \w+|here|last (?:year|month)),? )(?=(?:i|we|my|our) )"
)
_NOUN = rf"(?:(?!{AUXILIARY}|{PREPOSITION}|and )[\w+#./-]+ )"
_SUBJECTS = [
    (Subject.TEAM, re.compile(rf"(?:we(?: all| both)?|(?:my )?{KIN} and i|me and my \w+|(?:my|our|the) team) ")),
    (Subject.USER, re.compile("i ")),
    (Subject.OWN, re.compile(rf"(?:my|our) (?:{KIN}'?s {ATTRIBUTE}|mother tongue) ")),
    (Subject.KIN, re.compile(rf"(?:my|our) {_NOUN}{{0,3}}?(?:{KIN}|\d+ ?yo|year[ -]old)'?s? ")),
    (Subject.KIN, re.compile(r"(?:wife|husband|hubby|partner|son|daughter|m[ou]m|dad|the kids|both kids|the baby) ")),
    (Subject.WORK, re.compile(rf"(?:my|our|the|this) {_NOUN}{{0,2}}?{WORK}(?: {WORK})? (?!i |we )")),
    (Subject.WORK, re.compile(r"(?:prod|production|staging|ci|backend|frontend|stack|db|codebase|everything here) ")),
    (Subject.WORK, re.compile(rf"the {WORK} (?:i|we) (?:work (?:for|at|on)|maintain|run|am building|are building) ")),
    (Subject.OWN, re.compile(rf"(?:my|our) {_NOUN}{{0,2}}?(?:{ATTRIBUTE}|{BELONGING}|{HEALTH}) ")),
    (Subject.OWN, re.compile(rf"my {_NOUN}{{1,3}}(?=(?:is|are) (?:{HABIT}|around|about \d))")),
    (Subject.WORK, re.compile(rf"our {_NOUN}{{1,3}}?(?={AUXILIARY}|\w+s |go |live |run |use )")),
]
_STARTED = any_of("""training learning studying working building writing living moving saving planning recovering
    raising trying_to expecting""")
_VERBLESS = r"(?![^,]*\b(?:is|are|was|were|can|has|does|will|would|must|should|makes|helps|\w+s (?:me|you))\b)"
_PERSON = (
    rf"(?!{DETERMINER}|{ERRAND}|{PREPOSITION}|as |being )(?:stay at home |{_NOUN}{{0,3}})"
    rf"(?:{JOB}|{FAN}|only child|ex[ -]\w+|\w{{3,}}(?:er|or|ant)(?= at an? | by )"
    r"|(?:m[ou]m|dad|mother|father|parent)(?= of| to))"
)
# How a clause starts when its subject was left out, and the words that stand for the subject.
_DROPPED = [
    ("i have ", re.compile(r"(?:always |only ever )?been |got (?:an?|two|three|\d) |never used ")),
    ("i am ", re.compile(rf"(?:\w+[ -])?{TRAIT}(?:$|,| (?:at all|to|here|and|for|since|with|so|in)\b)|based in ")),
    ("i am ", re.compile(rf"{_STARTED}(?!.* (?:is|are|was|can|has|makes|helps|\w+s me)\b)")),
    (
        "i am ",
        re.compile(
            r"(?:not (?:an? )?|a )?(?:big |huge )?fan of |not much of an? |new to |originally from |\d\d ?(?:yo|[mf])\b"
        ),
    ),
    ("i am a ", re.compile(rf"(?:\S+ ){{0,3}}(?:{JOB}|{TRAIT}|{KIN}|user|beginner)(?: of \w+)? here\b")),
    ("we are a ", re.compile(rf"{TRAIT} (?:household|family|house)\b")),
    ("i am a ", re.compile(rf"{_NOUN}{{0,2}}{JOB}(?: by (?:trade|day)| (?:at|with|for) \S+ (?:years|yrs))")),
    (
        "i ",
        re.compile(
            r"am |(?:prefer|hate|live in|moved to|grew up|(?:got |was )?diagnosed|can not (?:stand|eat|have|drink|do)) "
        ),
    ),
    ("i ", re.compile(r"(?:decided|settled on|went with|switched (?:from|to)|work (?:as|at|nights)|would rather) ")),
    ("i ", re.compile(rf"do not (?:eat|drink|own|drive|like) |have (?:\w+ ){{0,2}}(?:{KIN}|{HEALTH})")),
    ("i ", re.compile(r"(?:lost|quit|left) my |(?:started|got) a new job")),
    ("my ", re.compile(r"(?:name|pronouns|birthday|time ?zone|budget|favou?rite \w+) (?:is|are) ")),
    ("we ", re.compile(r"going with |sticking with ")),
    # Any verb, and any noun for a person, so long as no other verb shows it to be the subject.
    ("i was ", re.compile(r"(?:born|raised) (?:in|and) ")),
    (
        "i ",
        re.compile(rf"(?:mostly|usually|mainly|normally|rarely) (?!{PREPOSITION}|{DETERMINER})\w+(?<!s) {_VERBLESS}"),
    ),
    ("i have ", re.compile(rf"never (?!had)(?:{PAST}|been|learnt) |(?:\S+ ){{0,2}}{HEALTH}(?:,| since| from| in) ")),
    ("i ", re.compile(rf"(?:can|have) not |(?:{PAST}|quit) {_VERBLESS}")),
    ("i am a ", re.compile(rf"{_PERSON}(?:$|,| (?:at|of|in|on|for|with|from|since|by|and|who|turned) {_VERBLESS})")),
    (
        "i am ",
        re.compile(
            rf"(?:\w{{2,}}ing(?<!thing)|(?:big )?into|(?:afraid|scared|terrified) of"
            rf"|halfway through|due in|(?:up|in bed) (?:at|by)) {_VERBLESS}"
        ),
    ),
    (
        "i am ",
        re.compile(
            rf"on (?:{MEDICINE}|an? .*diet)|in (?!{DETERMINER})\w+ {_VERBLESS}|self[ -]taught|(?:\d\d|{TRAIT}), "
        ),
    ),
]
_STANDING_OPENING = re.compile(rf"{STANDING},? (?=(?:i|we) (?!want|need|would))")
# Openings of speech, haste and learners' English, and the usual way to put each.
_OPENINGS = [
    (re.compile(pattern), usual)
    for pattern, usual in {
        r"((?:i|we|my)(?: \w+)?) \1 ": r"\1 ",
        r"id (?=prefer|rather|like|take|pick|choose)": "i would ",
        rf"were (?=\w+ing |an? |on |in |not |all |{TRAIT})": "we are ",
        rf"((?:my |our )?(?:{KIN}|{ATTRIBUTE}))'?s (?=an? |{TRAIT}|\d|not |in |\w+ing |\S+$)": r"\1 is ",
        rf"((?:my|our) {KIN}(?: and i)?) (?:he|she|they|we) ": r"\1 ",
        r"(i|we) (?:no|not) (?!longer|only)": r"\1 do not ",
        r"the way (?:i|we|(?:my|our) \w+) (?:\w+ ){1,3}?is (?:that )?": "",
        r"what (i|we) (decided|agreed|chose|settled on) (?:\w+ ){0,3}?(?:was|is) ": r"\1 \2 ",
        r"as a general rule\b": "as a rule",
    }.items()
]


def plain_form(clause: str) -> str:
    """Lower case, with contractions and shorthand spelled out, and softeners dropped."""
    words = clause.replace(" IT ", " tech ").lower().rstrip(".!,;: ").split()
    plain = " ".join(filter(None, map(_plain_word, words))).rstrip(",")
    for opening, usual in _OPENINGS:
        if found := opening.match(plain):
            return found.expand(usual) + plain[found.end() :]
    return plain


@lru_cache(50_000)
def _plain_word(word: str) -> str:
    return "" if word.rstrip(",") in _SOFTENERS else _SHORTHAND.get(word) or spelled_out(word)


def dropped_subject(plain: str) -> str:
    """The words that "allergic to nuts" or "nurse here" left out, or nothing."""
    return next((subject for subject, opening in _DROPPED if opening.match(plain)), "")


def read(plain: str) -> Reading:
    opening = _SCOPE.match(plain) or _STANDING_OPENING.match(plain)
    clause = plain[opening.end() :] if opening else plain
    for subject, pattern in _SUBJECTS:
        if found := pattern.match(clause):
            verb, _, rest = clause[found.end() :].removeprefix("now ").partition(" ")
            if subject in (Subject.KIN, Subject.OWN) and _IS_BEFORE_VERB.match(f"{verb} {rest}"):
                verb, _, rest = rest.partition(" ")
            return Reading(subject, f"{_BASE_FORMS.get(verb, verb)} {rest.removeprefix('now ')}")
    return Reading(Subject.OTHER, plain)


# The name in "my sister Anna is", or the noun in "my favourite tea is".
_IS_BEFORE_VERB = re.compile(
    rf"(?!{AUXILIARY}|{DETERMINER}|{PAST})\S+ (?:is|are|has|does|can|lives|works|loves|hates|plays|goes|turns)\b"
)
