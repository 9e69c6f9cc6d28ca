"""Recognises the facts about the user that have one current value, such as a home or an employer.

A key replaces an older note unasked, so the whole note must be the one fact, and any doubt gives no key.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from mnemo.facts.names import JOBS, PLACES, TOOLS
from mnemo.facts.wording import any_of, first_person, word_set

MAX_LENGTH = 120
MAX_VALUE_WORDS = 5


class KeyedFact(NamedTuple):
    key: str
    value: str  # lower case


_OPENING = r"(?i)\s*(?:(?:actually|btw|fyi|now|update)[,:]? )?(?=(?:i|im|ive|we|my|(?:the )?user|call me|you can)\b)"
_PRESENT = r"(?i) (?:now|currently|still|just|recently|actually|finally)(?= )"
_TAIL = (
    r"(?i)(?:,? (?:now|these days|nowadays|recently|btw|(?:last|this) (?:week|month|year)"
    r"|(?:a|a few|two|\d) (?:days?|weeks?|months?) ago))?[.! ]*$"
)
# One of these in a value starts a condition or a second fact, or shows that the value is not a name.
_NOT_IN_A_VALUE = word_set("""a about after again also an and another are as at because before but by during except
    for from her his i if in is it maybe me mostly my myself no not on once only or our part-time probably since so
    sometimes that their them then this though to today tomorrow tonight too unless until was we weekends when which
    while who with you your""")
_NOT_AN_EMPLOYER = word_set("""best capacity dawn desk home lunch midnight night noon pace random scale school
    speed uni university work""")
_NOT_A_NAME = word_set("""anything anytime asap back blank correct crazy cute different empty hard here incorrect
    irrelevant later lazy long missing naive old-fashioned paranoid picky private secret short silly soon stupid there
    unknown weird whatever wrong""")
_ADJECTIVE_ENDINGS = ("ed", "ing", "nal", "ble", "ive", "less", "ful", "ory", "ique", "valid", "null")
_NOT_A_TRADE = word_set("""amateur aspiring awful bad better decent ex former future good great hobby hobbyist lazy
    lousy messy poor retired slow terrible visual volunteer wannabe""")
_ZONE = r"(?:utc|gmt)(?: ?[+−-] ?[\d:.]+)?|[ecmp][sd]t|[cew]es?t|[bijk]st|ae[sd]t|(?:pacific|eastern|mountain) time"
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"(?:(?:the )?{_DAY} (?:of )?(?:{_MONTH})\w*|(?:{_MONTH})\w* {_DAY})(?:,? \d{{4}})?|\d+[/.-]\d+(?:[/.-]\d+)?"


def fact_key(text: str) -> str | None:
    """The key of a note that states one such fact and nothing else, in the first or the third person."""
    fact = keyed_fact(text)
    return fact.key if fact else None


def keyed_fact(text: str) -> KeyedFact | None:
    if len(text) > MAX_LENGTH or not (opening := re.match(_OPENING, text)):
        return None
    note = first_person(text[opening.end() :])
    if not re.search(_CUE, note.lower()):
        return None
    note = re.sub(_PRESENT, "", re.sub(_TAIL, "", note))
    for key, pattern, fits in _FORMS:
        if (found := re.fullmatch(pattern, note, re.I)) and (fits is None or fits(found[1])):
            return KeyedFact(key, found[1].lower())
    return None


def _is_phrase(value: str) -> bool:
    words = value.lower().split()
    plain = re.fullmatch(r"[\w&'/-]+(?:\.\w+)?(?: [\w&'/-]+)*", value)
    return bool(plain) and len(words) <= MAX_VALUE_WORDS and _NOT_IN_A_VALUE.isdisjoint(words)


def _is_proper_name(value: str) -> bool:
    words = value.split()
    return _is_phrase(value) and words[0][0].isupper() and words[-1][0].isupper()


def _is_known_place(value: str) -> bool:
    """A listed place, alone or after a smaller one, as in "Sintra, Portugal"."""
    smaller, _, place = value.lower().rpartition(", ")
    return place.removeprefix("the ") in PLACES and (not smaller or _is_phrase(smaller))


def _is_place(value: str) -> bool:
    # One word with an -s is more often a thing than a town: "I live in Crocs". Paris and Athens are listed.
    if re.fullmatch(r"\w+s", value):
        return _is_known_place(value)
    named = all(map(_is_proper_name, value.split(", "))) and TOOLS.isdisjoint(value.lower().split())
    return _is_known_place(value) or (named and not value.isupper())


def _is_employer(value: str) -> bool:
    lower = value.lower()
    # People type a company in lower case, but "cafes" and "9am" are not companies.
    one_word = lower.isalpha() and not lower.endswith(("s", "ing")) and _is_phrase(value)
    return lower not in _NOT_AN_EMPLOYER and (one_word or _is_proper_name(value.removeprefix("the ")))


def _is_name(value: str) -> bool:
    words = value.lower().split()
    ordinary = any(word in _NOT_A_NAME or word.isdigit() for word in words)
    one_word = value.isalpha() and not value.endswith(_ADJECTIVE_ENDINGS) and _is_phrase(value)
    return not ordinary and (one_word or _is_proper_name(value))


def _is_trade(value: str) -> bool:
    return _is_phrase(value) and _NOT_A_TRADE.isdisjoint(value.lower().split())


def _is_job(value: str) -> bool:
    return _is_trade(value) and value.lower().split()[-1] in JOBS


_CUE = r"^(?:my|call|you) |\b(?:am|live|work|moved|relocated|started|got|turned|go by|promoted|reside)\b"
_WORK = "i (?:work|am working|am employed|(?:have )?started working|(?:have )?(?:got|started) a (?:new )?job)"
# A key, a pattern for the whole note that captures the value, and a further test of that value.
_FORMS: list[tuple[str, str, Callable[[str], bool] | None]] = [
    ("user-home", "(?:i|we) (?:live|reside|am living|am based) in (.+)", _is_place),
    ("user-home", "(?:i|we) (?:live|am living|am based) (?:near|outside) (.+)", _is_known_place),
    ("user-home", r"i (?:have )?(?:moved|relocated) (?:back |from [\w -]+ )?to (.+?)(?: from \w+)?", _is_known_place),
    ("user-name", "(?:my (?:full )?name is|i am called) (.+)", _is_name),
    ("user-nickname", "(?:(?:you can )?call me|i go by|my nickname is) (.+)", _is_name),
    ("user-employer", f"(?:{_WORK} at|my employer is) (.+)", _is_employer),
    ("user-employer", "i am employed by (.+)", _is_proper_name),  # "I work for Sarah" may name a manager
    ("user-role", f"(?:{_WORK} as an?|my job title is(?: an?)?) (.+)", _is_trade),
    ("user-role", "(?:i am an?|my (?:job|role) is(?: an?)?|i (?:was|got) promoted to) (.+)", _is_job),
    ("user-timezone", rf"(?:my time ?zone is|i am [io]n(?: the)?) ({_ZONE})(?: time(?: ?zone)?)?", None),
    ("user-timezone", r"my time ?zone is (\w+/\w+|pacific|eastern|central|mountain)", None),
    ("user-age", r"(?:i (?:am|(?:have )?turned)|my age is) ([1-9]\d)(?: years old)?", None),
    ("user-birthday", f"my (?:birthday|date of birth) is (?:on )?({_DATE})", None),
    ("user-pronouns", rf"my pronouns are ({any_of('he she they xe ze')}(?:/\w+){{1,2}})", None),
]
