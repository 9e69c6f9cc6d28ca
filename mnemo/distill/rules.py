"""What can be said of each kind of subject that is worth remembering.

Tense does most of the work: the simple present tells of states and habits, the progressive and the past of the moment.
Word lists cover the exceptions, such as "I think" and "I was born".
"""

import re
from typing import NamedTuple

from mnemo.core.topics import ABOUT_ME, CONVENTIONS, CORRECTIONS, DECISIONS, PREFERENCES, PROJECTS
from mnemo.distill.grammar import Reading, Subject
from mnemo.distill.vocabulary import (
    ADVERB,
    AT_HAND,
    ATTRIBUTE,
    AUXILIARY,
    BEHAVES,
    BELONGING,
    BODY,
    DETERMINER,
    FAN,
    HABIT,
    HEALTH,
    JOB,
    KIN,
    LONG_AGO,
    LONG_TIME,
    MEDICINE,
    MOMENTARY,
    MONTH,
    PAST,
    PLACE,
    PLURAL,
    PREPOSITION,
    PROCESS,
    ROUTINE,
    STANDING,
    STYLE,
    TOOL,
    TRAIT,
    WORK,
)
from mnemo.facts.wording import any_of


class Rule(NamedTuple):
    subjects: set[Subject]
    topic: str
    importance: float
    confidence: float
    pattern: re.Pattern[str]


def _rule(subjects: set[Subject], topic: str, importance: float, confidence: float, patterns: str) -> Rule:
    """A rule that holds when any one line of `patterns` matches the start of a predicate."""
    either = "|".join(line.strip() for line in patterns.strip().splitlines())
    return Rule(subjects, topic, importance, confidence, re.compile(rf"(?:{either})(?!\w)"))


_USER, _KIN, _OWN, _TEAM, _WORK, _OTHER = ({subject} for subject in Subject)
_PEOPLE = _USER | _KIN | _TEAM

# fmt: off
_COUNT = any_of(r"an? one two three four five \d+")
_FEW = r"(?:\S+ ){0,3}"
_MODIFIERS = rf"(?:(?!{PREPOSITION}|the |that |\w+ing an? )\S+ ){{0,4}}"
# An object that is no one thing.
_GENERAL = r"(?!(?:the|corrected|your?|how|what|where|all|it|that|to (?:ask|know|hear|see))\b)\w+"
_GRAMMAR_WORD = f"{AUXILIARY}|{DETERMINER}|{PREPOSITION}|{HABIT}|{ADVERB}"
# Any verb in the simple present, known by what it is not.
_VERB = rf"(?!{_GRAMMAR_WORD}|{PAST}|{MOMENTARY}|\w{{3,}}ing\b|(?:not?|and|i|as)\b)[a-z-]+"
_NOT = r"(?:(?:do|can|will) not |no longer )"
_NOT_A_PERSON = any_of("""bit little lot tad few couple idiot mess fool moron genius dummy dumbass wreck zombie goner
    step day week minute hour part mix \\w*fan""")
_UNDERTAKING = any_of(r"""learning(?!_(?:a_lot|so|that|to_be)) studying training_(?:for|to) saving_(?:up|for) raising
    recovering_from renovating living(?!_(?:my|the|life)) renting majoring pursuing teaching homeschooling
    expecting_(?:a_baby|our|twins|my) getting_(?:married|divorced) (?:moving|relocating)_to(?!_the) applying_(?:to|for)
    job_hunting retiring
    trying_to_(?:lose|gain|quit|cut|eat|save_(?:up|money|for)|conceive|get_(?:into|fit|better|pregnant)|drink|learn)
    (?:preparing|prepping)_for cutting_(?:out|back|down) doing_(?:keto|intermittent|a_(?:phd|masters|bootcamp|course))
    converting_(?:an?|our|the)_(?:van|loft|garage|barn) restoring emigrating adopting fostering mentoring downsizing
    revising_for paying_off selling_(?:the|our|my)_(?:house|flat|business) (?:switching|changing)_careers
    working_towards taking_(?:\w+_)?(?:classes|lessons|a_course)
    (?:halfway|partway)_through_(?:\S+_){1,3}(?:course|degree) planning_(?:our|my)_wedding due_in
    going_through_(?:ivf|chemo|a_divorce|menopause) self[-_]taught caring_for looking_after
    working_(?:as|at|for|remotely|nights|part|full)""")
_LIFE_EVENT = any_of("""started began quit gave_up stopped bought adopted got moved joined opened founded lost left sold
    became switched broke tore injured slipped finished qualified""")
_CREATION = rf"(?:{WORK}|{BELONGING}|" + any_of("""novel \\w*book memoir thesis dissertation doctorate screenplay album
    course saas bot plugin extension engine compiler tracker dashboard marketplace store campaign wedding""") + ")"
_DO = any_of("""use run write keep add put make ask answer reply respond give show include prefer avoid commit push
    check call name format tell explain update follow be stick suggest mention send start end create log test mock edit
    ignore skip assume default wrap cite bump regenerate prefix sign open list convert talk speak do_not never
    always""")
_NOT_AN_ORDER = rf"{PAST}|{DETERMINER}|{PREPOSITION}|" + any_of(r"""mind been seen good great nice happy here there so
    again ever too \w+ing \w+[^s]s give_up let_us forget stop underestimate lose have \w+_to""")
_IN_CODE = any_of("call_the loop return iterate catch throw fetch parse")  # "we" can be the program
_NO_ATTRIBUTE = rf"\w+ing\b|not |so |too |at |about to|to be|like |{PAST}(?! \w+(?:,|$))"
_ERRAND_OF_A_DAY = any_of("have order eat watch try do get take go_for")
_UNCLEAR_TENSE = any_of("set put start continue stay plan aim once led read_(?:an?|some)")
_LESS = any_of("no fewer drop cut stop go_easy_on")
_ALWAYS = r"(?:always|never(?: ever)?|do not ever)"
_WHENEVER = r"(?:when|whenever|(?:every|any) ?time) (?:you (?!are done|have|get|can|finish)\w+|i (?:ask|say)|\w+ing\b)"
_IN_EVERY = "(?:in|for|across) (?:this|our|my|all|every|any)"
_EVERYWHERE = rf"(?:{_IN_EVERY} (?:\w+ )?{WORK}s?|everywhere(?! you)|for everything)"
_EVERY_CHANGE = any_of(r"commits? push prs? changes? edit releases? answers? reply responses? recipes? code new_\w+")
_PLACED = r"(?:go|goes|live|lives|belong|belongs) (?:in|into|under|through|next to|to)"
_OF_THE_TASK = r".*\b(?:i|you|me|my|us)\b|users |\w+ing |all the "
_ALL_OF_A_KIND = rf"(?!{_OF_THE_TASK})(?:(?:all|every|any|each|new)(?: \S+){{1,3}}|{PLURAL}|everything)"
_THINGS = rf"(?!{DETERMINER}|(?:it|here|there|what|who|you|he|she|they|which)\b)\S+(?: \S+){{0,2}}"  # "spicy food"
_OBLIGED = r"(?:must|should(?! pass| work| be (?:fine|ok|green))|needs?(?! to be able)|ha(?:ve|s) to|requires?)"
_BUILT = any_of("""written built hosted deployed called named based stored kept managed versioned licen[cs]ed pinned
    wrapped prefixed formatted generated handled done released reviewed tracked squashed owned
    maintained sorted configured required""")

# The first rule that matches decides. Each gives subjects, a topic, an importance, a confidence, and a pattern a line.
_RULES = [
    _rule(_PEOPLE, ABOUT_ME, 0.8, 0.9, rf"""(?:be|have been|went|became) {_MODIFIERS}(?:{TRAIT}|{JOB}s?)
        (?:have|have had|got|get|suffer from|deal with|struggle with|live with) {_MODIFIERS}{HEALTH}
        (?:was |got |have been )?diagnosed|(?:takes?|be on|be taking|started(?: on| taking)?) {_FEW}{MEDICINE}
        {_NOT}(?:eat|drink|drive|speak|own|smoke|cook|swim|digest|tolerate)|(?:be|have been) on {_FEW}(?:diet|keto)
        (?:lives?|be (?:based|located)|was (?:born|raised)) (?:and|in|near|outside|with|alone|on|abroad)|grew up \w+
        works? (?:as|at|for|remotely|from home|\w+[ -]time|nights?|\w+ shifts)|speaks? \w+"""),
    _rule(_PEOPLE, ABOUT_ME, 0.6, 0.8, rf"""(?:have|got|adopted|rescued|had) {_MODIFIERS}{KIN}(?!'s| class| process)
        (?:do not have|have|have got|got|bought|owns?|rent) (?:an?|no|two|\d+) {_MODIFIERS}{BELONGING}(?! \w+ing)
        have an? {_FEW}(?:named|called) \w+$|have {_FEW}(?:years|yrs) (?:of|in|experience)
        have (?:not )?(?:been|{PAST}|done|eaten|run|driven) .*{LONG_TIME}|{_LIFE_EVENT} .*{LONG_AGO}
        (?:have taken|took) up \w+
        (?:lost|quit|left) (?:my|her|his) job|be not (?:very )?{TRAIT}
        be (?:the one who|in charge of|responsible for|{HABIT} (?!up|down|on the|here)\w+)
        (?:looks? after|cares? for|took over|inherited) (?:the|my|our|an?) \w+|moved in with|died in
        have (?:got )?an? \w+[ -](?:month|year)[ -]old|(?:moved|transferred) to the \w+ team|have never learn\w+
        (?:be|have been|started) {_UNDERTAKING}|(?:be|turned|turns) \d\d?(?: ?(?:years?|yrs|yo|months|[mf])\b|$|,| and)
        be (?:originally )?from (?!the (?!u[ksa]|nether))\w+
        be in (?:the |rural |north\w* |south\w* |east\w* |west\w* |central )?{PLACE}(?! for| until| on)
        be (?:named|called|my \w+)|be \d(?:'|ft| foot)\w*|be \d+ ?(?:cm|kg)
        be in (?:my|her|his) (?:\w+ )?(?:\d0s|\w+ties|year|trimester)
        be (?:in|at|off to|starting) (?:\w+ )?(?:school|college|uni\w*|grade|recovery|daycare|nursery)(?! for)
        be (?:not )?(?:new to|(?:comfortable|experienced|proficient|familiar|good|bad|rusty|terrible) \w+) {_GENERAL}
        (?:quit|gave up|stopped) (?:smoking|drinking|eating|caffeine|coffee|alcohol|sugar|meat|my job)
        (?:have )?(?:moved|relocated|emigrated) (?:back |here )?(?:to|from) (?!{TOOL}|the (?!u[ks])|an? |step|main)\w+
        graduated|majored|retired|studied (?!hard|for|all)\w+|got (?:married|engaged|divorced|promoted|laid off)
        (?:started|got|landed|start) (?:{_FEW}(?:job|school|college|kindergarten|uni\w*|business)|working|at|as)
        joined \w+ (?:as|last|in)|was promoted|passed away|had {_FEW}(?:surgery|stroke|replacement|attack)
        be not (?:supposed|allowed|meant) to (?:have|eat|drink|lift|drive|take|use|install)
        can (?:read|speak) {_GENERAL}
        (?:will|can) not (?!think|find|see|get|do)\w+ anything (?:with|on|that|over|by)|be trying for a baby
        (?:did|got|have) (?:my|an?) (?:\w+ )?(?:degree|phd|masters|apprenticeship)|(?:trained|qualified) (?:as|in)
        (?:have )?(?:signed up for|enrolled (?:in|at|on)|(?:gone|went) back to (?:school|college|uni\w*))
        (?:write|own|run|manage|lead|maintain|handle|do) (?:the|our|all the) (?:\w+ )?(?:{WORK}|cooking|books)$
        used to (?:be an?|work|live)|can not (?:have|do|handle|abide|stomach) (?!an?\b){_GENERAL}|goes to
        go to (?:\w+ )?(?:school|church)"""),
    _rule(_USER | _KIN, ABOUT_ME, 0.7, 0.8, rf"""
        be (?:not |more of |not much of |no longer )?an? (?!{_FEW}{_NOT_A_PERSON})\w+
        be the (?:only|sole|main|primary|lead|\w+ (?:of|for|at))|be (?:on|in) (?:the )?{_FEW}(?:team|time|timezone)$
        (?:do not )?know (?:any |much |some |basic |a (?:bit|little) (?:of )?)?{TOOL}
        (?:have never|never) (?:used|touched|written) {TOOL}
        have (?:never|always) (?:been|had|liked|struggled) (?!so|this|more|to |on )\w+
        (?:stopped|quit|gave up) \w+ing {_GENERAL}"""),
    _rule(_TEAM, ABOUT_ME, 0.6, 0.8, rf"be an? {_FEW}(?:{WORK}|family|shop|household|agency|couple|nonprofit)"),
    _rule(_OWN, ABOUT_ME, 0.7, 0.8, rf"""
        (?:(?:for|of|at|in) {_FEW})?(?:be|is|are) (?!{_NO_ATTRIBUTE})\S+
        (?:only )?(?:have|has|starts|ends)|do not (?:have|allow|let|like)|(?!{BEHAVES}){_VERB}(?<=s) \S+"""),
    _rule(_TEAM, CORRECTIONS, 0.8, 0.85, r"(?:use|be on|be using) .*\w,? not"),
    _rule(_USER, CORRECTIONS, 0.8, 0.85, rf"""
        (?:have )?(?:told|asked|keep telling) you {_FEW}(?:not|never|always|stop|use)
        (?:hate|do not like|dislike|can not stand) (?:it )?(?:when|how) you"""),
    _rule(_USER | _KIN, PREFERENCES, 0.7, 0.85, rf"""
        (?:{HABIT} |much |do |tend to )?prefers? (?!the (?:\w+ )?one|your|how)\S+
        would (?:much )?rather (?!not|show)\w+|would (?:prefer|appreciate) (?:it )?(?:if )?you
        be (?:not )?(?:an? )?{_FEW}{FAN}(?: of {_GENERAL}|$|,)
        (?:would )?(?:like|want|need|prefer) (?:you to (?:be|ask|challenge|push back|{_ALWAYS}|stop)|{_FEW}{STYLE})
        (?:like|want) (?:(?:my )?{PLURAL}|(?:all|every) {_FEW}\S+) (?:to|in)
        (?:do not|never) (?:want|need) (?:{PLURAL}|{_FEW}{STYLE})
        {HABIT} (?:want|need|like) \w+|can not \w+ without {_GENERAL}
        (?:want|need|would like) .*{STANDING}|like (?:it )?when you
        (?:hate|can not stand) the (?:word|phrase|taste|smell|texture)"""),
    _rule(_PEOPLE, PREFERENCES, 0.6, 0.75, rf"""be (?:not |big )?(?:into|passionate about|obsessed with) {_GENERAL}
        (?:{_NOT}|have always )?(?:like|love|enjoy|hate|dislike|stand|adore|despise|loathe|avoid)s? {_GENERAL}
        have always (?:loved|hated|preferred) {_GENERAL}|find (?!other|new){PLURAL} (?!to)\w+|refuses? to
        do not (?:care for|trust) \w+
        be (?:on|using|running) (?:an? )?(?:\S+ )?{TOOL}"""),
    _rule(_USER | _TEAM | _WORK, DECISIONS, 0.7, 0.85, rf"""(?:have )?(?:settled on|chose|standardi[sz]ed|opted|adopted)
        (?:have )?(?:decided|agreed) (?:to(?! {_ERRAND_OF_A_DAY})|on|that|not?|against|we|\w+s)
        went for .* in the end|(?:have )?(?:dropped|ditched|got rid of) (?:{TOOL}|.*support)
        (?:be |will |have |ended up )?(?:go(?:ing)? with|went with|gone with|stick(?:ing)? (?:with|to)) (?!my|your)\S+
        (?:be (?:\S+ )*|will |have )?(?:switch|migrat)(?:ed|ing) {_FEW}(?:to|from|off) (?!the|main|master|an? )\S+
        (?:be |will |have )?(?:mov(?:ed|ing) {_FEW}(?:to|from|off)|picked|upgraded to) {TOOL}"""),
    _rule(_TEAM, DECISIONS, 0.7, 0.75, rf"""
        (?:will|be going to|be gonna) (?:use|be using)|be (?:dropping|deprecating|phasing)
        (?:have )?(?:moved|picked|dropped|banned|deprecated|replaced|stopped using) (?!the|an? )\S+ \S+
        (?:have )?(?:scrapped|killed|abandoned|shelved|ruled out) .*(?:idea|plan|{WORK})
        be stuck (?:on|with) {TOOL}"""),
    _rule(_USER | _TEAM, PROJECTS, 0.6, 0.75, rf"""
        (?:be|have been) (?:building|writing|making|developing|working on|creating|launching|planning) an? .*{_CREATION}
        (?:be|have been) (?:building|developing) an? \w+|be (?:writing|working on) (?:up )?(?:my|our) {_FEW}{_CREATION}
        be (?:porting|rebuilding|rewriting|migrating) (?:our|the whole|the entire) \w+"""),
    _rule(_TEAM, CONVENTIONS, 0.7, 0.8, rf"""
        (?:{HABIT} |{_NOT})?(?!{_IN_CODE})(?:{_VERB}|do) (?!into|out|up$|\w+(?<!th)ing\b|not|the (?:file|function))\S+
        be (?:not )?(?:using|on|all) (?!the|an?\b|track|it\b|set|good|done)\w+|(?:have|do) .*{ROUTINE}
        have {_FEW}(?:requirement|rule|policy|convention)
        (?:must|can not use|can only|have to (?:support|be \w+ \w+ant|comply))
        be not allowed|(?:{HABIT}) (?:have|do)"""),
    _rule(_WORK, PROJECTS, 0.6, 0.75, rf"""
        be (?:all |\w+ly )?(?:{_BUILT}|(?:an? |on |in )?{_FEW}{TOOL}|an? {_FEW}{WORK})
        (?:{HABIT} |{_NOT})?(?:uses?|runs? (?:on|in)|targets?|supports?|follows?|requires?|deploys?|talks to|serves)
        {_PLACED}|must|have to|needs? to (?:support|work|run|handle|stay)|.*{ROUTINE}|be (?:in|on|at) (?!fire)\S+$
        be (?!{PAST}|\w+ing )\S+(?: \S+)?,? not \w+|be {HABIT} (?!\w+ing)\w+|(?:{_NOT}|be not )allow\w*"""),
    _rule(_WORK, PROJECTS, 0.5, 0.65, rf"""(?!{BEHAVES}){_VERB}(?<=s) (?!fine|ok)\S+
        be (?:{_COUNT}|for|in|all) \w+|be \d\S*$
        have (?:about |around |over )?\d\S* (?!{AT_HAND})\w+|do not (?:support|use)|(?:starts|ends) (?:in|at|on)"""),
    _rule(_TEAM, ABOUT_ME, 0.5, 0.65, rf"""
        have (?:got )?(?:(?:{_COUNT}|no) (?!{_FEW}{AT_HAND}|\w+ing )\w+ \w+|(?!{_FEW}{AT_HAND}){PLURAL})"""),
    _rule(_TEAM, PROJECTS, 0.6, 0.65, r"(?:want|plan|aim) (?!you|an? |more|another|to\b)\S+ \S+ \S+"),
    _rule(_USER | _KIN, PREFERENCES, 0.6, 0.75, rf"""(?:{HABIT}|tend to) (?:{_VERB}|do|have (?!to)\w+) \S+
        (?:{_VERB}|have|do|get|be) .*{ROUTINE}|{_NOT}?uses? {_GENERAL}|(?:wake|get) up (?:at|around|early)"""),
    _rule(_USER | _KIN, ABOUT_ME, 0.5, 0.65, rf"""plays? the \w+|go by|do (?!not|an? |the |{MOMENTARY})\w+
        do not do {_GENERAL}
        (?:{HABIT} )?have (?:got )?{_COUNT} (?!(?:\S+ ){{0,2}}{AT_HAND}|.* (?:that|which|to) )\w+
        (?:get|feel) (?:anxious|overwhelmed|sick|dizzy|nauseous|distracted|cold) (?:easily|in|on|when|around|by)
        (?:struggles? with|be (?:bad|terrible|hopeless) at|can not (?:read|lift|run|walk|afford|hear)) {_GENERAL}
        (?!{_UNCLEAR_TENSE})(?:do not |no longer )?{_VERB} (?!the\b|your?\b|it\b|this|that)\S+
        {_VERB} the (?:bus|train|tube|subway|\w+ team)"""),
    _rule(_OTHER, ABOUT_ME, 0.7, 0.8, rf"""(?:you can )?call me (?!back|later|crazy|when|at|on|if|an?\b)\w+
        (?:my )?{_THINGS} (?:is|are|has never been) (?:not )?my {_FEW}(?:{ATTRIBUTE}|{KIN}|thing|day off)(?:$|,| after)
        \w+ing .* is my {_FEW}(?:job|project|focus)|(?:address|treat|refer to) me as|.*, that is my {_FEW}{ATTRIBUTE}
        {_THINGS} {_VERB} (?:with )?my {BODY}
        {_THINGS} (?:gives?|triggers?) (?:me|my) (?:an? )?(?:{HEALTH}|\w*(?:aches?|burn|rash|hives))
        {_THINGS} (?:tastes?|smells?) (?:like|of) \w+ to me|{_THINGS} works? (?:best|better) for me
        {_THINGS} (?:makes?|drives?|keeps?) me (?:sick|ill|nauseous|gag|bloated|anxious|nuts|crazy|mad|up|awake)
        {_THINGS} (?:is|are) (?:a (?:hard )?no|a deal ?breaker|the (?:one|only) \w+ i)
        {PLURAL} (?:annoy|confuse|bore|overwhelm|scare|irritate|lose|help|suit|stress) me
        {_THINGS} (?:annoys|confuses|bores|overwhelms|terrifies) me
        my {BODY} (?:can not|do(?:es)? not) (?:handle|take|tolerate|like)"""),
    _rule(_OTHER, CORRECTIONS, 0.8, 0.8, rf"""(?:do not|never) .* any more|do not be so
        (?:stop|quit) (?!being \w+ and)\w+ing(?: your| (?!{DETERMINER})\S+|$)
        stop using the (?:word|phrase|term)|you (?:keep \w+ing|always (?!know|have|make me)\w+) (?!{DETERMINER}|me)\w+
        use (?:{TOOL}|{PLURAL})(?: here)?,? (?:instead of|not|rather than)|(?:it is )?{TOOL},? not {TOOL}
        (?:stop|quit|do not|never) .* (?:when|whenever) (?:i|you) (?:ask|say|only|just|write|give)|do not call me
        enough (?:with|of) the {STYLE}|(?:{_DO}) .* unless i (?:ask|say|tell)
        when (?:i|we) say \S+ .*(?:i|we) mean
        (?:do not|never) (?:touch|edit|modify) .*(?:generated|vendor|legacy|lock|by hand|manually)"""),
    _rule(_OTHER, CONVENTIONS, 0.8, 0.9, rf"""{STANDING},? \w+|{_DO} .*{STANDING}|.*, (?:always|ever)$
        (?:you (?:should|must) |make sure (?:to|you) )?{_ALWAYS} (?:{_DO}(?! up$| us)|(?!{_NOT_AN_ORDER})[\w-]+) \S+
        (?:(?:our|the|house|team|one) )?(?:\w+ )?(?:convention|policy|rule|standard)(?: here| of thumb)?(?: is|:) \w+
        (?:company|team|our|security) policy \w+s
    """),
    _rule(_OTHER, PREFERENCES, 0.7, 0.75, rf"""
        (?:answer|reply|respond|talk|speak)(?: to me)?(?: only)? in \w+(?: only)?$
        (?:{_DO}|{_LESS}) (?:(?!this|these|\d|{PREPOSITION})\S+ ){{0,3}}(?:in )?{STYLE}(?! from| to| on| for the)
        (?:short|shorter|brief|concise) {STYLE}|{STYLE} only|no (?:more )?{PLURAL} in (?!th)\w+"""),
    _rule(_OTHER, DECISIONS, 0.7, 0.75, r"""(?:final )?(?:decision(?: made)?|decided|settled)(?::|,| is) \w+
        {TOOL} it is|.*, decision made$
        let us (?:go with|stick (?:with|to)|use|standardi[sz]e on) (?!an?\b|the)\S+ (?:for|as|everywhere|across)"""),
    _rule(_OTHER, CONVENTIONS, 0.7, 0.75, rf"""{_WHENEVER}.* {_DO} \S+|{_DO} .* {_WHENEVER}
        (?:whenever|every time) you .*
        (?:if|when|whenever|before|after|in|for) .*(?<! it)(?<! i) {_ALWAYS} {_DO}|{_EVERYWHERE},? \w+ \w+
        (?:{_DO}|no|{PLURAL} (?:is|are|get|use)) .*{_EVERYWHERE}
        {_DO} .* (?:before|after|for|in|on) (?:every|each|any|all) {_EVERY_CHANGE}
        (?:make sure (?:to|you) )?{_DO} .*before (?:you )?(?:commit|push|merg|open|install|delet|add|mak|chang|run)\w*
        (?:nobody|no one) (?:push|merge|commit|deploy|touch)e?s|use {TOOL} for (?:all|any|{PLURAL})
        (?:do not|avoid) (?:use|using|add|write|put|suggest|recommend|include|give me|commit|leave) {PLURAL}
        do not (?!worry|forget|need|know|have|see|get)\w+ {PLURAL} (?:when|unless|without|just)
        (?:{_DO}|prefer) .*(?:wher?ever|where|when) possible|{TOOL} (?:is|are) (?:our|what we use)
        \w+ is our (?!problem|issue)\w+
        do not (?:commit|push|merge|deploy|force.push) (?:\w+ )?(?:to|on|without)
        do not .* (?:unless i|without asking)"""),
    _rule(_OTHER, CONVENTIONS, 0.7, 0.7, rf"""
        {_ALL_OF_A_KIND} (?:{_OBLIGED}|{_PLACED}|follows?|uses?|happen .*{ROUTINE})
        (?:\w+ )?{PROCESS}(?: \w+s)? (?:all )?(?:go (?:out|in|to|through|\S+/)\S*|sit|start with|end with|come from)
        (?:\w+ )?{PROCESS} (?:all )?(?:get {PAST}|are (?:cut|run|made))
        (?:my )?{_THINGS} (?:is|are|gets?) (?:all )?(?:(?!written){_BUILT} (?:in|as|with|by|on|under)|{TOOL}(?! \w+ing))
        {_THINGS} (?:is|are) (?:(?:snake|camel|pascal|kebab)[ _-]?case|\w+ style)
        (?:each|every) \w+ (?:owns|has) its own
        {TOOL}(?: (?:and|\+) \S+)? (?:on|at|for) (?:all|every\w*|work|home|{TOOL})
        (?:whoever|nobody|no one) \w+s .*{PROCESS}
        (?!{DETERMINER}|it|who)\w+ (?:owns|maintains|approves|is in charge of) (?:the|our|all) \w+
        (?!{DETERMINER}|he |she )\w+ (?:lives|belongs) (?:in|under) (?!{PLACE}|the (?:wild|sea))\S+$
        nothing (?:gets|is|goes|ships) .*without|the {_FEW}{WORK} is (?:deprecated|frozen|legacy)
        all {PLURAL} (?:in|on|from) {_FEW}(?:are|use|must|go) \w+
        (?:give|show) me (?:all )?{PLURAL} in (?!an? |the |th)\w+(?:$|,)
        (?:the )?\S+(?: folder)? is (?:read|append)[ -]only
        {_ALL_OF_A_KIND} (?:is|are|gets?) (?:{_BUILT}|required|not allowed|.*{ROUTINE})
        {_ALL_OF_A_KIND} {_ALWAYS} (?!{BEHAVES}|{PAST})\w+
        {_THINGS} (?:is|are|gets?) {_ALWAYS} (?:{PAST}|{PREPOSITION}|(?!fun|cool|special|great|good|nice)\w+$)
        {_THINGS} (?:should|must) {_ALWAYS} \w+ \S+
        {_THINGS} {_FEW}\S+, never \w+
        (?:the )?\S+ (?:folder|dir\w*|module|branch) is (?:frozen|generated|protected|deprecated)
        {_FEW}(?:belongs (?:in|under)|(?:is|are) (?:banned|forbidden|off[ -]limits))|(?:the |our )?standup is
        (?:the )?(?:\w+ )?(?:deadline|launch|release date)(?: for {_FEW}\S+)? is (?:in |on )?(?:\w+ \d|q\d|{MONTH})"""),
]
# fmt: on
_BY_SUBJECT = {subject: [rule for rule in _RULES if subject in rule.subjects] for subject in Subject}


def rule_for(reading: Reading) -> Rule | None:
    return next((rule for rule in _BY_SUBJECT[reading.subject] if rule.pattern.match(reading.predicate)), None)
