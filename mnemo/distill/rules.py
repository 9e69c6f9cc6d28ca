"""The English patterns that mark a clause as worth remembering, or as not.

They match a clause's plain form (see `plain_form`): lower case, contractions spelled out, softeners dropped.
"""

import re
from typing import NamedTuple

from mnemo.core.topics import ABOUT_ME, CONVENTIONS, CORRECTIONS, DECISIONS, PREFERENCES, PROJECTS


class Rule(NamedTuple):
    topic: str
    importance: float
    confidence: float
    key: str | None
    pattern: re.Pattern[str]


def _rule(topic: str, importance: float, confidence: float, key: str | None, patterns: str) -> Rule:
    """A rule that holds when any one line of `patterns` matches the start of a clause."""
    either = "|".join(line.strip() for line in patterns.strip().splitlines())
    return Rule(topic, importance, confidence, key, re.compile(rf"(?:{either})\b"))


def _any(words: str) -> str:
    """A pattern for any one of these words. An underscore joins the words of a phrase."""
    return rf"(?:\b(?:{'|'.join(words.split()).replace('_', ' ')})\b)"


# fmt: off
_FEW = r"(?:[\w+#./'-]+ ){0,3}"
_PLURAL = r"(?!(?:the|an?|my|your)\b)(?:[\w-]+ ){0,2}[\w-]+[^\Wsu]s\b"  # A bare plural speaks of things in general.
_JOB = _any(r"""engineer developer dev programmer designer manager \w{3,}ist analyst architect teacher nurse doctor
    student researcher lawyer accountant consultant founder maintainer ceo cto sre pm lead \w+ician writer editor
    chef vet professor lecturer freelancer contractor director officer assistant \w*admin librarian paramedic driver
    worker""")
_KIN = _any("""wife husband partner girlfriend boyfriend fianc[eé]e? sons? daughters? kids? children twins mom mum dad
    mother father parents sisters? brothers? dogs? cats? puppy manager boss co-?founder toddler""")
_TRAIT = _any(r"""vegan vegetarian pescatarian allergic intolerant diabetic co?eliac \w*-?blind deaf dyslexic autistic
    handed married divorced single retired pregnant self-employed muslim jewish christian hindu sober fluent new_to
    gluten[-_]free hard_of_hearing""")
_CONDITION = _any(r"""allerg(?:y|ies) adhd asthma diabetes dyslexia disease disorder syndrome migraines insomnia anxiety
    \w+itis blood_pressure cholesterol (?:bad|chronic)_(?:knee|back|hip|pain)""")
_TOOL = _any(r"""\w*vim emacs vs_?code cursor zed linux mac(?:os|book)? windows ubuntu arch debian fedora nixos zsh fish
    python rust go typescript java(?:script)? react postgres \w*sql\w* p?npm uv docker git\w+ aws android iphone""")
_PLACE = rf"(?!{_TOOL}|{_any('an? my our another fear hope main master step next')}|the (?!u[ksa]|nether))\w+"
_IN = "(?:in|near|outside)"
_WORK = _any("""app application project product service api backend frontend site website platform library tool repo
    codebase database db stack team company game startup business system pipeline cli package monorepo""")
_OURS = rf"(?:we|(?:our|my|the|this) (?:\w+ )?{_WORK})"
_HABIT = _any("always never usually normally typically mostly mainly only often rarely")
_DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun|week)day"
_ROUTINE = _any(rf"""(?:every|each)_(?:other_)?(?:day|morning|evening|night|week|weekend|month|year|sprint|{_DAY})
    every_(?:\w+ber|\w+uary|quarter|summer|winter)
    on_{_DAY}s most_(?:days|mornings|nights) weekends (?:once|twice|times)_a_(?:day|week|month)""")
_DO = _any("""use run write keep add put make ask answer reply respond give show include prefer avoid commit push check
    call name format tell explain update follow be stick suggest mention send start end create log test mock edit
    ignore skip""")
_PRACTISE = _any("""uses? deploys? release follows? ship supports? requires? targets? host stores? write keep runs?
    squash track test build lint format review call name tag pin version manage prefer avoid treat sell serve
    do(?!_not)""")
_LASTING = _any("lives? works starts goes_to loves likes hates prefers plays speaks studies (?:can|does)_not_eat")
_NOT_A_COMMAND = _any(r"mind been had heard seen thought good an? the by on here there so \w+(?:[^e]ed|ing|[^s]s)")
_STANDING = _any("from_now_on going_forward in_(?:the_)?future from_here_on by_default as_a_rule in_general")
_WHENEVER = r"(?:when|whenever|every time|any ?time) (?:you (?!are|have|get|can|finish)\w+|i (?:ask|say)|\w+ing)\b"

# The first rule that matches decides. Each gives a topic, an importance, a confidence, a key, and a pattern a line.
RULES = [
    _rule(ABOUT_ME, 0.9, 0.95, "user-name", r"my (?:full )?name is (?!(?:not|on|in|wrong|missing|\w*spel\w+)\b)\w+"),
    _rule(ABOUT_ME, 0.9, 0.85, "user-nickname", r"(?:(?:you can )?call me|i go by) (?!back|later|crazy)\w+(?=$|,)"),
    _rule(ABOUT_ME, 0.8, 0.9, "user-timezone", r"""my time ?zone is
        i am (?:in|on) (?:the )?(?:utc|gmt|[ecmp][sd]t|ces?t|[ij]st|\S+ time ?zone|(?:pacific|eastern) time)"""),
    _rule(ABOUT_ME, 0.8, 0.85, "user-home", rf"""(?:i|we) (?:now )?live {_IN} {_PLACE}
        i am (?:now )?(?:based|living) {_IN} {_PLACE}
        i (?:have )?(?:moved|relocated) (?:from \w+ |back )?to {_PLACE}"""),
    _rule(ABOUT_ME, 0.8, 0.9, "user-employer", r"""my employer is|i (?:have )?joined (?!the|an?\b)\w+ (?:as|last|in)
        i (?:(?:now )?work|am (?:now )?working) (?:at|for) (?!(?:it|night|home|\d+|hours|my|free)\b)\w+
        i (?:have )?(?:started|got) (?:working|a (?:new )?job) at"""),
    _rule(ABOUT_ME, 0.8, 0.9, "user-role", rf"""i (?:now )?work as|my (?:job title|role) is|i (?:was|got) promoted to
        i am (?:now )?(?:an?|the) (?:(?!hobby|amateur|aspiring|former|bad|terrible|bit)\S+ ){{0,3}}{_JOB}"""),
    _rule(ABOUT_ME, 0.6, 0.9, "user-age", r"i (?:am|turned) \d\d(?= years old|$|,| and)"),
    _rule(ABOUT_ME, 0.7, 0.9, "user-birthday", "my birthday is"),
    _rule(ABOUT_ME, 0.8, 0.9, "user-pronouns", "my pronouns are"),
    _rule(ABOUT_ME, 0.8, 0.85, None, rf"""(?:i am|(?:i have )?been) (?:not |no longer )?(?:an? )?(?:\S+[ -])?{_TRAIT}
        i am (?:not |more of )?an? (?!bit|little|lot|tad|few|couple|idiot|mess|fool|moron|genius|{_FEW}fan)\w+
        i am (?:not )?(?:comfortable|experienced|proficient|good|bad|rusty) (?:with|in|at) (?!the)\w+
        i am (?:on an? {_FEW}diet|(?:afraid|scared|terrified) of)|\w+ is (?:not )?my (?:first|native|second) language
        i have (?:got )?an? {_FEW}(?:named|called) \w+$
        i am (?:originally )?from {_PLACE}|i can not have \w+$|i (?:quit|gave up|stopped) (?:smoking|drinking|eating)
        i (?:have|get|suffer from|was diagnosed with) .*{_CONDITION}"""),
    _rule(ABOUT_ME, 0.6, 0.8, None, rf"""(?:i|we) (?:have|have got|adopted) (?:\w+ )?(?:\S+ )?{_KIN}
        (?:my|our) {_KIN}(?:'s (?:name|birthday) is| (?:\w+ )?{_LASTING})
        (?:my|our) {_KIN} (?:\w+ )?(?:is|are|has) (?:named|called|\d+|{_FEW}(?:{_JOB}|{_TRAIT}|allergy))
        (?:we|{_FEW}{_KIN}(?: and i)?) are (?:expecting (?:our|a baby|twins)|getting married)
        i (?:speak|grew up|was born|study|studied (?!hard|for)\w+|teach|majored|graduated|own|drive an?|no longer)
        i (?:manage|maintain|volunteer|speciali[sz]e|live (?:with|alone|in an?)|(?:run|lead) an? \S+ \w+)
        i play (?:the \w+$|(?!the|it\b)\w+)|i work (?:in|on|with|from|remotely|\w+[ -]time|nights?|\w+ shifts)
        i do not have an? (?:car|oven|microwave|licen[cs]e|tv|degree|\w+ background)
        i (?:do|can) not (?:eat|drink|drive|speak|own|smoke)|i have .*(?:for \S+ years|since \d{{4}})
        i (?:have|am doing|am getting) {_FEW}(?:phd|masters?|mba|degree|years of)
        my (?:native language|first language|main \w+|background|editor|shell|os|hobby|hobbies|github \w+) (?:is|are)
        my (?:laptop|machine|computer|phone|car) is an?"""),
    _rule(CORRECTIONS, 0.8, 0.8, None, rf"""(?:do not|never) .* (?:ever again|any ?more)|do not be so
        (?:stop|quit) (?:\w+ing (?:so|me|with|every|all|after|to)|(?:using|adding|suggesting|putting|saying) (?!the)\w+)
        stop using the (?:word|phrase|term)
        i (?:have )?(?:already )?(?:told|keep telling) you (?:\w+ )?(?:not to|never|to always|to use|to stop)
        you (?:keep \w+ing|always) .*(?:do not|stop)$|we (?:use|are on|are using) .*\w,? not
        use (?:{_TOOL}|{_PLURAL}),? (?:instead of|not|rather than)"""),
    _rule(PREFERENCES, 0.7, 0.85, None, rf"""i (?:{_HABIT} )?(?:prefer|would rather (?!not)\w+)|prefer .* (?:over|to)
        i would (?:prefer|appreciate) (?:it )?(?:if )?you|i am (?:not )?an? {_FEW}fan(?! of (?:the|your))
        my (?:favou?rite|preferred|go-to) {_FEW}(?:is|are)|(?:answer|reply|respond|talk)(?: to me)? in \w+$
        (?:keep|make|i want) (?:your |all )?(?:answers|replies|responses|explanations)|no (?:more )?{_PLURAL} in
        i (?:do not|never) want {_PLURAL}
        i (?:would )?(?:like|want) (?:you to (?:ask|be|challenge|push back)|{_PLURAL} (?:to be|in))"""),
    _rule(PREFERENCES, 0.6, 0.75, None, rf"""i am (?:not )?(?:into|passionate about) (?!the|your)\w+
        i (?:do not |can not )?(?:like|love|enjoy|hate|dislike|stand) (?!(?:the|your?|how|what|where|all|to ask)\b)\w+
        i (?:{_HABIT}|tend to) (?!(?:\w+[^e]ed|get|forget|mess|thought|knew|have|had|was|saw|did|need|see|want)\b)\w+
        i (?:do not )?use (?!the)\w+|i (?:\S+ ){{1,6}}{_ROUTINE}
        i (?:am on (?:an? )?|(?:have )?switched (?:from \S+ )?to ){_TOOL}"""),
    _rule(DECISIONS, 0.7, 0.85, None, rf"""(?:{_OURS}|i) (?:have |has )?(?:settled on|chose|standardi[sz]ed on|opted)
        (?:{_OURS}|i) (?:have |has |all )?(?:decided|agreed) (?:to|on|that|not|against|we|\w+s)|decision(?::| is) \w+
        {_OURS} (?:(?:are|is|will|have) )?(?:go(?:ing)? with|went with|picked|stick(?:ing)? with|(?:will|going to) use)
        {_OURS} (?:(?:are|is|will|have) )?(?:(?:switch|migrat|mov)(?:ed|ing) {_FEW}(?:to|from|off)|dropp\w+ \S+ support)
        let'?s (?:go with|stick with|use|standardi[sz]e on) (?!an?\b|the)\S+ (?:for|as)"""),
    _rule(CONVENTIONS, 0.8, 0.9, None, rf"""{_STANDING},? \w+|(?!i (?!want)).* {_STANDING}$|.*, (?:always|ever)$
        (?:you (?:should|must) |make sure (?:to|you) |i (?:want|need) you to )?(?:always|never|do not ever) {_DO} \S+
        (?:always|never|do not ever) (?!{_NOT_A_COMMAND}|\w+ to\b)\w+ \S+"""),
    _rule(CONVENTIONS, 0.7, 0.8, None, rf"""{_WHENEVER}.*, {_DO}|{_DO} .* {_WHENEVER}
        (?:whenever|every time) (?:you|i ask) .*, \w+
        (?:if|when|whenever|before|after|in|for) .*\b(?:always|never) {_DO}|in (?:this|our) {_WORK},? \w+
        {_DO} .* (?:before|after|for|in|on) (?:every|each|any) (?:commit|push|pr|change|release|answer|reply|new \w+)
        (?:make sure (?:to|you) )?{_DO} .* before (?:committing|pushing|merging|opening a)
        {_DO} .* (?:in this (?:repo|project|codebase)|everywhere)$|(?:nobody|no one) (?:push|merge|commit|deploy)e?s
        (?:do not|avoid) (?:use|using|add|write|put|suggest|include|give me) {_PLURAL}
        do not (?:commit|push|merge|deploy|force.push) (?:\w+ )?(?:to|on|without)"""),
    _rule(CONVENTIONS, 0.7, 0.8, None, rf"""{_OURS} (?:{_HABIT} (?!\w+ed\b|had|got|have|need)\w+|.*{_ROUTINE})
        {_OURS} (?:all |do not |does not |no longer )?{_PRACTISE} (?!into|out|\w+ing\b)\w+
        we do not (?!have|know|need|want|get|go|see|care|understand|seem|think|handle|check|return|call)\w+ \w+
        we are (?:using|on) (?!the|an?\b|track|it\b)\w+
        (?:our|the) (?:\w+ )?(?:convention|policy|rule|standard) (?:here )?is|(?:rule|convention): \w+
        (?:all|every|any) (?!i |you |we ){_FEW}(?:must|should(?! pass| work)|needs?|ha(?:ve|s) to|go(?:es)?|lives?)
        {_PLURAL} (?:must|follow|should (?:be|use|have|follow)|(?:go|live|belong) (?:in|under|through))
        {_FEW}(?:belongs (?:in|under)|(?:is|are) (?:banned|forbidden))|{_PLURAL} are (?:required|not allowed)
        {_FEW}(?:must|should) (?:always|never)"""),
    _rule(PROJECTS, 0.7, 0.75, None, rf"""i am trying to (?:lose|learn|quit|cut|eat|save up)
        (?:i am|we are|(?:i|we) have been) (?:building|developing|working on|making) (?:an?|my|our|the) {_FEW}{_WORK}
        (?:i am|we are|(?:i|we) have been) (?:building|developing|working on|writing|planning|launching) (?:an?|my|our)
        (?:i am|we are|i have been) (?:learning|studying|training for|renovating|saving for) (?!a lot|so\b)\w+
        (?:our|my|the) (?:\w+ )?(?:goal|deadline|launch|budget|priority|thesis|plan) (?:for {_FEW})?is (?!\w+ing\b)\w+
        {_OURS} (?:is|are) (?:written in|built|hosted|deployed|called|an? (?!bit|mess|little|lot)\w+)
        our {_FEW}(?:runs? on|lives? in|uses?|(?:starts|ends) in|(?:is|are) (?!\w+(?:ing|ed)\b|not|too|so\b)\w+)
        (?:prod|production|staging|ci) (?:is (?:in|on|at|hosted)|runs on)|(?:our )?\w+ (?:is|are|runs) .*{_ROUTINE}"""),
    _rule(PROJECTS, 0.6, 0.7, None, rf"""{_OURS} (?:must|has to|needs to (?:support|work|run|handle))
        (?:we|our \w+|the team) (?:do not )?(?:want|need|would like)s? (?!you|a new|more|another|to\b)\S+ \S+ \S+
        we (?:want|need|plan|aim) to (?!fix|get|merge|check|look|see|talk|figure|find|debug|try|revert|go)\S+ \S+ \S+
        we have {_FEW}requirement"""),
]

# Guesses, hypotheticals, hearsay and jokes.
UNSURE = re.compile(r"^(?:if(?! .*\b(?:always|never)\b)|unless|say|suppose)\b|" + _any("""maybe perhaps might probably
    wish hypothetically what_if if_(?:i|we)_(?:were|was|had) not_sure i_guess kidding jk said says thinks told_me"""))
# A remark with one of these words limits what follows it, or puts it in someone else's mouth.
SETS_A_SCENE = re.compile(_any("if when once until say tell write like think story game dream example ago then"))
# Whatever is tied to this moment or this task.
PASSING = re.compile(_any(r"""today tonight tomorrow yesterday last_night right_now for_now yet at_the_moment for_once
    this_(?:time|once|morning|afternoon|evening|week|weekend) (?<!ever_)again above below earlier line_\d+ so_far asap
    the_(?:first|second|third|last|other|former|latter|same)(?:_one|_option|$) (?:option|plan|approach)_[a-d\d] rerun
    failing broken crash(?:es|ing) a_(?:break|minute|moment|second$|nap|question|look|fix|quick) headache
    and_(?:now|then_it) (?:is|are)_(?:down|slow|red|flaky|stuck|wrong|empty|a_mess) an_(?:email|error) after_lunch
    (?:is|are|be|pass|work)_(?:\w+_){1,3}now$ (?:my|your)_last nothing_happens (?:hearing|seeing)_(?:about|how)"""))
# "This repo" and "this year" are understood later on. "This approach" is not.
POINTING = re.compile(rf"\b(?:this|these|those)\b(?! (?:{_WORK}|year|quarter|days|machine))|"
    + r"\b(?:that|there|one|either)$|"
    + _any("(?:like|love|hate|prefer|use|do|does|with|on|for|about|to|in|of|at|want|need)_that"))
PRONOUN = re.compile(_any("it(?!_when) its they them their he him his she her (?<!ed_)(?<!is_)that") + "(?!/)")
# Words that a later pronoun cannot stand for.
FUNCTION_WORD = re.compile(rf"{_HABIT}|\w+ing|" + _any("""i we you my our your me us a an the am is are be have has do
    does not to of in on at for with from now and but so will would should must forward future sure when been"""))
LOWER_CASE_NAME = re.compile(_any("p?npm npx uv pip git pytest ruff mypy kubectl zsh"))

_SCOPE = re.compile(r"(?:for|in|at|on) (?!general|future|the future)(?:[\w+#.-]+,? ){1,3}?(?=i |we |always|never)")
_SOFTENER = re.compile(_any("""really actually just also currently still please pls generally strongly much absolutely
    totally definitely honestly basically recently finally personally severely kinda pretty quite very""") + ",? ")
_CONTRACTIONS = [(re.compile(short), spelled_out) for short, spelled_out in [
    (r"\bi'?m\b", "i am"), (r"'ve\b|(?<=\bi)ve\b", " have"), (r"'re\b", " are"), (r"'ll\b", " will"),
    (r"'d\b", " would"), (r"\b(it|that|name|there)'s\b", r"\1 is"), (r"\bcan(?:'?|no)t\b", "can not"),
    (r"\b(do|does|did|is|are|should|must|have)n'?t\b", r"\1 not"),
]]
# fmt: on


def rule_for(plain: str) -> Rule | None:
    """The first rule that matches, past any opening such as "at work" or "for side projects"."""
    scope = _SCOPE.match(plain)
    return next((rule for rule in RULES if rule.pattern.match(plain, scope.end() if scope else 0)), None)


def plain_form(clause: str) -> str:
    plain = clause.lower().replace("’", "'")
    for short, spelled_out in _CONTRACTIONS:
        plain = short.sub(spelled_out, plain)
    return _SOFTENER.sub("", plain).rstrip(".!,;: ")
