"""Clauses that no rule knows, but which say themselves that they last: by a long time, a routine or a wide scope."""

import re

from mnemo.core.topics import ABOUT_ME, CONVENTIONS, DECISIONS, PREFERENCES, PROJECTS
from mnemo.distill.doubts import SPEAKER
from mnemo.distill.grammar import Reading, Subject
from mnemo.distill.rules import Rule
from mnemo.distill.vocabulary import ERRAND, LONG_TIME, MONTH, PAST, PROCESS, ROUTINE, STANDING, TOOL, WORK
from mnemo.facts.wording import any_of

_SEASON = rf"(?:{MONTH}|spring|summer|autumn|fall|winter|christmas|easter|q[1-4]|20\d\d)"
_AHEAD = any_of(rf"""(?:until|till?|by|next|due_in|(?:for|in)_next)_(?:the_)?(?:end_of_)?(?:{_SEASON}|year)
    (?:the_)?(?:next|coming)_(?:\S+_){{0,2}}(?:months|years?) (?:months?|years?)[-_]long
    (?:several|few|\d+)_months(?!_ago) (?:take|takes|taking|in|within)_(?:\S+_){{0,2}}(?:years|months)
    (?:two|three|six|nine|\d+)[-_](?:month|year)_\w+ this_(?:year|quarter|half|semester|term) long[-_]term
    over_the_{_SEASON} in_(?:my|our)_(?:spare|free)_time on_the_side""")
_SETTLED = any_of(r"""for_good indefinitely
    for_life permanent(?:ly)? for_the_foreseeable that(?:s|_is)_(?:final|settled|decided)
    its?_(?:is_)?(?:official|decided|settled) made_up_(?:my|our)_minds? (?:team|we)_voted final_(?:call|decision)
    committ(?:ed|ing)_to(?!_(?:main|master|the|git)) all_in_on (?:have|i|we)_decided_(?!to)\w+ signed_off_on""")
_PLACE = rf"(?:{WORK}|lab|house|household|home|family|shop|group|code|work|firm|department|place|machines)"
_HERE = any_of(rf"""(?:in|on|at|across|throughout|for)_(?:all_)?(?:this|our|my)_{_PLACE}s? around_here
    (?:across|throughout)_(?:all|the_{_PLACE}|the_board)
    (?:company|team|project|house|our)_(?:policy|rules?|convention|standard) how_(?:we|i)_(?:do|take|like|work)
    (?:in|on|for)_everything that_is_(?:the|our)_(?:pattern|convention|rule|norm|standard|way) ^{PROCESS}_.*_here$
    what_we_call (?:we|i)_(?:have_to_|must_|can_)?support$""")
_EACH_TIME = any_of(r"""
    (?:(?:any|every|all)_(?:\w+_){1,2}|(?:any|every)thing_)(?:you|i)_(?!have|can|just|need|got|\w+ed\b)\w+
    (?:whenever|every_?time|any_?time)_(?:you|i_(?:ask|paste|say|send|share|give|make|mention))
    (?:any|every)_(?:\w+_){1,2}for_(?:me|us) (?:in|for)_all_(?:my|our)
    (?:my|our)_default (?:with|for)_me_in_general""")
_TASTE = any_of(r"""(?:over_(?:\S+_){1,2}|only_|(?:is|are)_not_)for_(?:me|us)(?=$|,|_these|_now|_every|_always|_on|_in)
    would_(?:always_)?(?:take|choose|pick)_.+_over (?:value|favou?r|prioriti[sz]e|choose|pick)_.+_over
    care_(?:\w+_)?more_about (?:learn|understand|think|work|focus)_(?:\w+_){0,2}(?:best|better)_(?:with|from|by|in|when)
    find_.+_(?:annoying|grating|distracting|irritating|patroni[sz]ing|condescending|useless) no_interest_in
    i_(?:can_not_(?:stand|abide|bear)|always_struggle)$""")

_AT_WORK = re.compile(f"{PROCESS}|{TOOL}")
_ONCE = rf"(?:have (?:been )?)?{PAST}"
_UNDER_WAY = r"there |\w+ing |(?:\S+ ){0,3}(?:be|is|are|been) \w+ing\b"
_NEVER = "(?!)"


def _mark(pattern: str, topic: str, unless: str = _NEVER) -> tuple[Rule, re.Pattern[str]]:
    return Rule(set(Subject), topic, 0.6, 0.7, re.compile(pattern)), re.compile(unless)


# The first that is found decides, unless the predicate starts as its exception says.
_MARKS = [
    _mark(rf"{_EACH_TIME}|{STANDING}$|, (?:ever|always)$", CONVENTIONS, rf"{_ONCE}|will "),
    _mark(_SETTLED, DECISIONS, ERRAND),
    _mark(_TASTE, PREFERENCES),
    _mark(_HERE, CONVENTIONS, f"{ERRAND}|{_ONCE}|{_UNDER_WAY}|should "),
    _mark(_AHEAD, PROJECTS, f"{ERRAND}|{_ONCE}"),
    _mark(LONG_TIME, ABOUT_ME, rf"{ERRAND}|be (?:look|wait|star)ing|.* had been |.* (?:was|were) \w+ing"),
    _mark(ROUTINE, ABOUT_ME, f"{ERRAND}|{_ONCE}"),
]


def marked(plain: str, reading: Reading) -> Rule | None:
    """It must be about the speaker or their work: "honey keeps for years" has a mark too."""
    is_theirs = reading.subject != Subject.OTHER or bool(SPEAKER.search(plain))
    for rule, exception in _MARKS:
        if rule.pattern.search(plain) and not exception.match(reading.predicate):
            if is_theirs or rule.topic == CONVENTIONS:
                return rule
            if _AT_WORK.search(plain):
                return rule._replace(topic=CONVENTIONS) if rule.topic == ABOUT_ME else rule
    return None
