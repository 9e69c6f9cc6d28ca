"""Tells "the password is wrong" from "the password is sunshine"."""

import re

# Words that hold a sentence together.
_GRAMMAR = """
    a about above across after again against all almost already also although always an and another any anything
    anywhere are around as at be because been before behind being below between both but by can could did do does
    during each either else enough even ever every everywhere for from had has have he her here his how however i if
    in inside instead into is it its just kind kinda least less like maybe me more most much must my near neither
    never no nor not nothing now nowhere of off often ok okay on once one only or otherwise our out outside over per
    please pretty quite rather really she should since so some something sometimes somewhere sort still such than
    thanks that the their them then there these they this those though through to today tomorrow too under unless
    until up us using very via was way we well were what whatever when where whether which while who whose why will
    with within without would yes yesterday yet you your
"""
# Words that say something about a password, or about how to get it.
_DESCRIPTIONS = """
    absent accurate active alphanumeric ambiguous annoying argument ask authentication available awful bad better
    blank broken case case-insensitive case-sensitive changing check clear cleartext click common complex
    confidential contact correct critical crucial current dead default different difficult easy eight empty enough
    enter essential expiring failing field fine five flag forgotten found four given gone good great hard held
    hidden identical immutable important incorrect insecure invalid kept key known left long longer lost made
    mandatory meant missing necessary new nine obsolete obvious old option optional parameter part plain plaintext
    present private prompt public put random read ready reset right safe same secure see sensitive sent set seven
    short shorter shown similar simple six sixteen stale stolen strong stronger switch taken temporary ten terrible
    three tricky twelve two unavailable unique unknown unsafe unset use useless valid value visible weak weaker
    working worse written wrong
"""
_GRAMMAR_WORDS = frozenset(_GRAMMAR.split())
_DESCRIPTIVE_WORDS = frozenset(_DESCRIPTIONS.split())


def is_grammar(word: str) -> bool:
    return re.split("['’]", word.lower())[0] in _GRAMMAR_WORDS


def is_participle(word: str) -> bool:
    """True for `stored` and `base64-encoded`; false for `seaweed` and for the name `Alfred`."""
    return re.fullmatch(r"(?:\w+-)*[a-z]+[a-df-z]ed", word) is not None


def is_prose(word: str, following: str) -> bool:
    """Whether `word` carries a sentence on. `following` is the text right after it."""
    word = word.strip("*_(").rstrip("!")
    if is_grammar(word) or word.lower() in _DESCRIPTIVE_WORDS or is_participle(word):
        return True
    # "is currently unknown" is prose, but "is butterfly" and "is lightning and ..." are not.
    next_word = re.match(r" (?!and |but |so )\w", following)
    return next_word is not None and re.fullmatch(r"[a-z]+(?:ly|ing|able|ible)", word) is not None


def text_after(match: re.Match[str]) -> str:
    """The start of what follows the secret."""
    end = match.end("secret")
    return match.string[end : end + 24]
