"""Signs, in a clause's plain form, that it will not be true or understood later on."""

import re

from mnemo.distill.vocabulary import (
    AUXILIARY,
    BELONGING,
    DETERMINER,
    HABIT,
    KIN,
    LONG_TIME,
    PREPOSITION,
    ROUTINE,
    STANDING,
    WORK,
)
from mnemo.facts.wording import any_of

# Guesses, hypotheticals, hearsay and jokes.
UNSURE = re.compile(
    r"^(?:if(?! .*\b(?:always|never)\b)|unless|say|suppose|imagine|pretend|assuming|e\.?g|for example)\b|"
    + any_of("""maybe perhaps might probably wish hypothetically what_if if_(?:i|we)_(?:were|was|had) not_sure i_guess
        kidding jk (?<!i_)said says thinks claims reckons apparently told_me thinking_(?:about|of) someday one_day
        in_my_dream""")
)
# People leave out the question mark.
QUESTION = re.compile(
    r"(?:what|why|how|who|which|where)\b|(?:when )?(?:is|are|was|does|did|would|should|could|will) (?!not)"
    r"|(?:when )?(?:do|can|have|am) (?:i|you|we|they|most|people|all)\b|can (?!not)|any (?:ideas?|tips|way|good)"
)
# Whatever is tied to this moment or this task.
_PASSING = re.compile(
    any_of(r"""today tonight tomorrow yesterday last_night right_now for_now yet at_the_moment for_once for_a_sec\w*
        this_(?:time|once|morning|afternoon|evening|week|weekend) (?<!ever_)again above below earlier line_\d+ so_far
        asap whether locally$ the_(?:first|second|third|last|other|former|latter|same)(?:_one|_option|$)
        (?:option|plan|approach)_[a-d\d] rerun a_(?:break|minute|moment|second$|nap|look|fix|quick|cold)
        an_(?:email|error) after_lunch (?:my|your)_last in_(?:an?|\d+)_(?:min|hour|bit)\w*
        (?:is|are|be|pass|work)_(?!\d)(?:\w+_){1,3}now$ (?:hearing|seeing)_(?:about|how) next_step for_some_reason
        (?:days?|weeks?|weekends?)_(?:ago|later) (?:last|next)_weekend last_\w+day will_(?:check|try|look)""")
)
# A report of a fault uses the simple present too: "I run the script and it hangs".
_FAULT = re.compile(
    any_of(r"""failing fails broken crash(?:es|ing|ed) hangs freezes nothing_happens
        never_(?:stops|loads|ends|returns|finishes) (?:an_empty|the_wrong) and_(?:now|then_it|it_\w+s|get)
        (?:does|is|will)_not_(?:work|load|start|turn)\w* (?:is|are)_(?:down|slow|red|flaky|stuck|wrong|empty)
        (?:is|are)_(?:dead|full|late|off$|missing|gone|due|ready|done|fine|sick|asleep|here|over$|a_mess|out_of)
        (?:is|are)_(?:hot|cold|dirty|packed|leaking|a_disaster) (?:an?|the)_(?:bug|typo)""")
)
LASTS = re.compile(f"{HABIT}|{ROUTINE}|{LONG_TIME}|{STANDING}")
_FOR_GOOD = re.compile(f"{LONG_TIME}|, ever$")
SPEAKER = re.compile(r"\b(?:i|me|my|we|us|our)\b")
# "This repo" and "this year" are understood later on. "This approach" is not.
_POINTING = re.compile(
    rf"\b(?:this|these|those)\b(?! (?:{WORK}|{BELONGING}|job|town|city|year|quarter|half|month|term|days|machine"
    r"|fall|autumn|spring|summer|winter|semester))"
    rf"|\b(?:that|there|either|both|then)(?: too)?$|^(?!.* than ).* ones?$"
    r"|\b(?:of|with|from) them\b|^here |\b(?:go|come|sit|went|live|work)s? (?:to sit )?(?:there|here)\b"
    r"|\bsimilar |\bthat (?:pic|photo|one)"
    rf"|(?:{PREPOSITION}|\b(?:like|love|hate|prefer|use|do|does|want|need|when)) that\b"
    r"|^(?:you (?:are|do not)|your) |\byou (?:gave|sent|wrote|suggested|mentioned)"
)
_PRONOUN = re.compile(
    any_of(r"""it(?!_when|_if|_short|_simple|_is_official) its(?!_official|_decided|_settled) they them their he him his
        she her""")
    + "(?!/)"
)
_OWN_SUBJECT = re.compile(rf"my |our |the {KIN} ")
# Words that a later pronoun cannot stand for.
_FUNCTION_WORD = re.compile(
    rf"{HABIT}|{AUXILIARY}|{DETERMINER}|{PREPOSITION}|\w+ing|"
    + any_of("i we you me us not now and but so forward future sure when")
)
# "The library we use for parsing": the object came before the clause.
_MISSING_OBJECT = re.compile(rf"\b(?:i|we) (?:{HABIT} )?(?:use|own|love|like|hate) (?:{AUXILIARY}|for|in|at)\b")
# Warmth towards the listener, and words that say nothing in particular.
_SMALL_TALK = re.compile(
    r"\b(?:your(?! (?:answer|repl|respon|code))|(?:to|for|on|with|like) you|so much|such"
    r"|amazing|awesome|things?|stuff|something|feelings?|moments?)\b"
)
_GUSH = re.compile(r"\b(?:wow|awesome|amazing|great|glad|cool|fun|proud|congrats|wonderful|excit\w+|beautiful)\b", re.I)
_LONG_MESSAGE = 600  # characters


def from_surroundings(plain: str, plain_sentence: str, message: str) -> float:
    """How much the company that a clause keeps lowers the logarithm of its odds."""
    # In a sociable message, "we" and "always" are seldom meant as a rule.
    sociable = ["!" in message, _GUSH.search(message, endpos=_LONG_MESSAGE)]
    # Much of a long message is pasted, or is the specification of one task.
    impersonal = len(message) > _LONG_MESSAGE and not SPEAKER.search(plain)
    signs = [*sociable, impersonal, "http" in plain, _SMALL_TALK.search(plain), _FAULT.search(plain_sentence)]
    return 1.5 * sum(map(bool, signs))


def is_passing(plain: str) -> bool:
    """Tell whether the clause is about this moment, or reports a fault."""
    if _PASSING.search(plain) and not _FOR_GOOD.search(plain):
        return True
    return bool(_FAULT.search(plain)) and not LASTS.search(plain[:16])


def needs_context(plain: str) -> bool:
    """Tell whether the clause points at something outside itself."""
    if _POINTING.search(plain) or _MISSING_OBJECT.match(plain):
        return True
    pronoun = _PRONOUN.search(plain)
    if not pronoun or _OWN_SUBJECT.match(plain):
        return False
    # The first content word is usually the verb, so a pronoun needs a second one to stand for.
    return sum(not _FUNCTION_WORD.fullmatch(word) for word in plain[: pronoun.start()].split()) < 2
