"""Secrets that someone states in an English sentence."""

import re

from .english import is_grammar, is_participle, is_prose, text_after
from .rule import Rule
from .values import VALUE, holds_opaque, is_literal, is_word

_PASSWORD = r"pass(?:word|wd|code| ?phrase)|pw|pword|pswd?"
_AMBIGUOUS = r"pwd|(?<=my )pass|(?<=wifi )pass"  # also a working directory, or a ticket
_PHRASE = r"pass(?:word| ?phrase)|(?:seed|recovery) phrase"
_PIN = r"(?:pin|cvv|cvc)(?: code| number)?|(?:security|door|gate|alarm|access|unlock|verification) code"
_KEY = r"(?:api|access|secret|private|license|encryption|openai|anthropic|aws|stripe)[ _-]?key|token|secret"

_OWNER = r"(?: (?:for|to|of|on|at|in|i use)(?: [^\s,;]{1,60}(?<![.!?])){1,6}?)?"  # "... for the staging db"
_CHANGED = r"(?:changed|set|reset|updated) to"
_VERB = rf"(?:(?: (?:is|was|will be|should be|has been)|['’]s)(?: (?:now|still|just|actually|{_CHANGED})){{0,2}}\b)"
_GAP = r"(?: ?:\s{0,4}| [-=] |[ \t]{1,4})"
_CLAUSE_END = r"(?=[.,;!?)\"]?(?:[ \t]*+(?:[\r\n]|\Z))|[.,;!?] | (?:and|but|so|for|please) | \()"

_MEASURE = r"(?i)[\d+-]+[ -](?:char|digit|letter|word|byte|bit|day|week|month|year|hour|minute)"
_ALGORITHM = r"(?i)(?:sha|md|aes|utf|base|argon|pbkdf)-?\d+(?:id)?|bcrypt|scrypt"


def _stated(nouns: str) -> str:
    """Everything before the value in "my NOUN is ...", "NOUN for x: ..." and "I changed my NOUN to ..."."""
    return (
        rf"(?:(?<![a-z])(?:{nouns})(?:{_OWNER}(?:{_VERB}| {_CHANGED})|(?= for ){_OWNER}(?=: ))"
        rf"|\b(?:changed?|set|reset|updated?) (?:my|our|the|his|her|their) (?:\w{{1,20}} ){{0,2}}(?:{nouns}) to){_GAP}"
    )


def _is_phrase(match: re.Match[str]) -> bool:
    words = match["secret"].split()
    if is_grammar(words[0]) or is_participle(words[0]):
        return False
    lead = match.string[match.start() : match.start("secret")].rstrip().lower()
    if ("phrase" in lead or lead.endswith("is:")) and not is_prose(words[0], " " + words[1]):
        return True
    # A row of unrelated words has none of the small words that a sentence needs.
    if any(is_grammar(word) or is_participle(word) for word in words):
        return False
    return len(words) >= 4 or not is_prose(words[0], " " + words[1])


def _is_password(match: re.Match[str]) -> bool:
    value, following = match["secret"], text_after(match)
    if not is_literal(value):
        return False
    if match["quote"]:
        return True
    if re.match(_MEASURE, value + following) or re.fullmatch(_ALGORITHM, value) or is_participle(value):
        return False
    return not (is_word(value) and is_prose(value, following))


def _is_key(match: re.Match[str]) -> bool:
    return holds_opaque(match) and _is_password(match)


def _is_password_and_no_path(match: re.Match[str]) -> bool:
    value = match["secret"]
    has_symbol = re.search(r"[A-Za-z][!@#$%^&*]+\w", value) is not None
    return not re.search(r"[/\\]", value) and (has_symbol or holds_opaque(match)) and _is_password(match)


def _is_mentioned_password(match: re.Match[str]) -> bool:
    # With no verb to announce it, only letters mixed with digits are telling enough.
    return bool(re.fullmatch(r"(?=.*\d)[^\s/=(\[.:_-]+", match["secret"])) and _is_key(match)


RULES = [
    Rule(
        "stated passphrase",
        _PHRASE,
        rf"(?i)(?:{_stated(_PHRASE)}|(?:{_PHRASE}): )"
        rf"(?P<secret>[a-z]{{1,20}}(?: [a-z0-9]{{1,20}}){{1,23}}?){_CLAUSE_END}",
        "the wifi password is: «correct horse battery staple». Enjoy!",
        _is_phrase,
    ),
    Rule(
        "stated password",
        f"(?:{_PASSWORD})[ '’]",
        "(?i)" + _stated(_PASSWORD) + VALUE,
        "The password for the staging db is «hun" + "ter2», I think.",
        _is_password,
    ),
    Rule(
        "stated password under an ambiguous name",
        "pwd|(?:my|wifi) pass",
        "(?i)" + _stated(_AMBIGUOUS) + VALUE,
        "the admin pwd is «Sek" + "ret93».",
        _is_password_and_no_path,
    ),
    Rule(
        "mentioned password",
        "password ",
        r"(?i)\bpassword " + VALUE,
        "log in as admin with password «hun" + "ter2».",
        _is_mentioned_password,
    ),
    Rule(
        "stated PIN",
        rf"(?:^|[^a-z])(?:{_PIN}).*\d",
        rf"(?i)(?<![a-z])(?:{_PIN}|(?<=my )pin to){_OWNER}{_VERB}?(?:\"? ?[:=] ?| )[\"']?"
        r"(?P<secret>\d{4,12}|\d(?:[ -]\d){3,7}|\d{3}(?: \d{3})?)(?![\w-]|\.\d)",
        "My PIN is «48" + "21».",
    ),
    Rule(
        "stated key",
        f"(?:{_KEY})[ '’]",
        "(?i)" + _stated(_KEY) + VALUE,
        "my api key is «" + "4f9Xk2" * 3 + "»",
        _is_key,
    ),
    Rule(
        "the speaker's own key",
        "api[ _-]?key",
        r"(?i)\bmy (?:\w{1,20} )?" + _stated("api[ _-]?key") + VALUE,
        "my weather API key is «abc" + "defgh»",
        _is_password,
    ),
]
