"""Cuts a sentence where a new thought starts, with or without punctuation, and trims the chatter around each."""

import re
from collections.abc import Iterator

from mnemo.distill.vocabulary import AUXILIARY, DETERMINER, KIN, PREPOSITION, STANDING, TRAIT
from mnemo.facts.wording import any_of

_FILLER = re.compile(
    any_of(r"""btw by_the_way fyi fwiw tbh ngl imo ok okay so oh well also and but plus anyways? actually yeah yea yes
        yep ugh argh thanks thx honestly nope nah no(?=[,.]|_no|_i|_we) great cool perfect nice lol haha
        um+ uh+ erm? hmm ah wait right(?=,|_ok|_so) alright note_for_later sorry yo dude ps (?:just_)?so_(?:you|u)_know
        for_(?:context|the_record|reference|what_it's_worth) (?:hey|hi|hello)_there hey hi hello again(?=,)
        (?:since|because|given(?:_that)?)(?=_(?:i|im|we|my|our)\b) note_that that'?s_wrong heads_up
        one_(?:more_)?thing(?:_though)? if_(?:it|that)_(?:helps|matters) (?:like|as)_i_(?:said|mentioned) turns_out
        (?:i_guess_)?(?:i_)?(?:forgot_to|should(?:_probably)?)_(?:mention|say)(?:_that)?
        (?:you_should_know|fun_fact)(?:_that)?
        basically like(?=,|_(?:i|im|we|my|our|honestly|the_thing)\b) (?:you_)?see(?=,|_the) i_mean(?=,|_(?:i|we|my)\b)
        you_know(?=,|_(?:i|we|my)\b) long_story_short quick_thing
        (?:kindly_|please_)?note(?:_that)?(?=_(?:i|we|my|our)\b)
        (?:here'?s_the_thing|(?:i_guess_)?the_(?:other_|main_)?(?:thing|problem|catch)_is(?:_that)?(?=,|_(?:i|im|we|my|our)\b))
        (?:just_)?(?:so_we'?re|to_be)_clear to_be_(?:honest|fair) (?:bearing|keeping)_in_mind(?:_that)?
        (?:my_)?(?:doc|doctor|gp)_(?:says|said|told_me)(?=_i)
        (?:\w+_)?(?:note|important|reminder|correction|context|background|update|question|news|me)(?=:)""")
    + r"(?:[,:!.]| [-–—])* ",
    re.I,
)
_TRAILING_FILLER = re.compile(
    r"(?:,? (?:btw|by the way|fyi|lol|haha|tbh|thanks|thx|tho|though|you know|um|uh"
    r"|if (?:it|that) (?:helps|matters)))+[.!]*$|[,;]$",
    re.I,
)

_SPEAKER = any_of("i im ive we my our")
_REQUEST = any_of(r"""(?:can|could|would|will|do)_(?:you|u) (?:can|should|do|could)_(?:i|we) is_(?:there|it|that)
    help_me give_me tell_me show_me what'?s? how which
    any_(?:\w+_)?(?:ideas?|tips|suggestions|recs|advice|recommendations)""")
_ORDER = rf"{STANDING}|never (?!{PREPOSITION})|" + any_of("""always do_not don'?t stop keep please pls plz use make
    write add fix find suggest recommend explain help need looking want just remember any is are does where why when's
    check update go let'?s""")
_FRAGMENT = rf"(?:\w+ )?{TRAIT} (?:to|here)|{KIN}(?:'?s| is| has)\b|(?:been|not a|prefer|no \w+|the \w+ (?:is|uses))\b"
_RUN_ON = any_of("i im ive we can_(?:you|u) could_you whats what_(?:should|can|do|are|is) how_(?:do|can|should)")
_LINK = any_of("""and but so because cause cuz bc since as btw also fyi plus
    (?:given|considering|(?:bearing|keeping)_in_mind)(?:_that)?""")
_JOINT = re.compile(
    # This first line only saves time: it passes over the letters of a word, and the space before most words.
    rf"(?=[,;:.…]| (?:[-–—]|{_LINK}|{_RUN_ON}))(?:"
    rf"(?:[,;:]| [-–—]+|\.\.+|…) (?=(?:(?:and|but|so|also|btw) )?(?:{_SPEAKER}|{_REQUEST}|{_ORDER}|{_FRAGMENT}))"
    rf"|(?<! is)(?<! are),? {_LINK} (?={_SPEAKER}|{_REQUEST})"
    rf"|,? (?:and|but|so|btw|also) (?=(?:always|never|please|pls|{STANDING})\b)"
    rf"|(?<! me)(?<! it)(?<! is)(?<! are)(?<!'s)(?<!'m)(?<!im)(?<! am)(?<!'re),? (?:so|btw) (?=(?!much|many|far)\w)"
    r"|(?:;| [-–—]) (?=(?:it|they|that)(?:'\w+| is| was| are| \w+s)\b)"
    r"|,? and (?=it'?s |it is )"
    rf"|(?P<bare> )(?={_RUN_ON}))",
    re.I,
)
# With nothing but a space before it, a subject after one of these words is inside a larger clause.
_EMBEDS = re.compile(
    rf"(?:{AUXILIARY}|{PREPOSITION}"
    r"|\b(?:and|or|but|so|as|than|if|when|whenever"
    r"|while|until|unless|once|where|what|why|how|which|who|that|whether|like|time|now|then|days|think|thought|know"
    r"|says?|said|saying|sure|guess|hope|wish|feel|mean|pretend|assume|suppose|imagine"
    r"|tell \w+|told \w+|\w+n'?t|\w+thing|all|on"
    r"|since|remember|mind|forget|forward|future|here|usually|normally|nowadays|glad|me))$",
    re.I,
)
_ENDS_IN_NOUN = re.compile(rf"{DETERMINER} (?:\S+ )?\S+$", re.I)
# What follows a comma but cannot stand alone: "grams, never cups", "a bad sleeper, always have been".
_SAME_THOUGHT = re.compile(
    r"(?:please|pls|plz|always|ever|remember(?: th\w+)?|keep th\w+ in mind|always ha\w+(?: been)?)\W*(?:$|, )"
    r"|never (?:\w+ )?\w+s\W*$|(?:i|we) (?:was|were) (?:an? )?\w+\W*$",
    re.I,
)
_NOT_ALONE = re.compile(rf"(?:my )?{KIN}(?: and i)?|me|{TRAIT}", re.I)
_OPENS_CONDITION = re.compile(rf"(?:if|when|whenever|every ?time|before|after|once|unless|{STANDING})\b", re.I)
_ONLY_A_SCOPE = re.compile(r"(?:for|in|at|on|as|being|every|most) \S+(?: \S+){0,3}$|(?:\w+ and )?\S+$", re.I)


def clauses(sentence: str) -> Iterator[str]:
    """Yield the clauses in order. A condition stays with all that follows it."""
    start = 0
    for joint in _JOINT.finditer(sentence):
        clause = _trimmed(sentence[start : joint.start()])
        if _OPENS_CONDITION.match(clause):
            break
        following = sentence[joint.end() :]
        if re.match(_SPEAKER, following, re.I) and _ONLY_A_SCOPE.match(clause) and (joint["bare"] or " " in clause):
            continue
        if _SAME_THOUGHT.match(following):
            continue
        if _NOT_ALONE.fullmatch(clause):  # "My wife and I", "vegan, no honey"
            continue
        if joint["bare"] and _is_embedded(clause, following):
            continue
        yield clause
        start = joint.end()
        # A reason is stated even inside a question: "which shoes, given that I have flat feet?"
        if following.endswith("?") and re.search("cause|cuz|bc|since|given|btw", joint[0]) and "," not in following:
            sentence = sentence.rstrip("?")
    yield _trimmed(sentence[start:])


def without_filler(text: str) -> str:
    while filler := _FILLER.match(text):
        text = text[filler.end() :]
    return text


def _trimmed(clause: str) -> str:
    return _TRAILING_FILLER.sub("", without_filler(clause)).strip()


def _is_embedded(before: str, following: str) -> bool:
    # "The laptop I use": a noun with an article takes a relative clause. "I'm" seldom starts one.
    relative = re.match(r"(?:i|we) (?!am |have |do|can|prefer|hate)", following, re.I) and _ENDS_IN_NOUN.search(before)
    return bool(relative or _EMBEDS.search(before[-24:]))
