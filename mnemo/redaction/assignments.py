"""Values given to a telling name in env files, JSON, YAML, XML and code."""

import re

from .english import is_prose, text_after
from .rule import Rule
from .values import VALUE, holds_literal, holds_opaque, is_literal, is_opaque, is_word

# Only the end of a name is matched: `password` finds DB_PASSWORD and dbPassword, but not password_length.
_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<=[a-z0-9][_.])(?:pass|pw)|(?<![a-z])pwd|(?<![\w-])pass(?==)|(?:db|pg)pass"
_KEY = (
    r"(?:api|access|secret|private|account|auth|signing|encryption|master|license|subscription)[_-]?key(?:_base)?"
    r"|(?:client|app|api|jwt|webhook|consumer)[_-]?secret|(?:access|refresh|auth|api|bot|bearer)[_-]?token"
    r"|(?-i:TOKEN|SECRET)"
)
# These names have innocent uses too, so the value has to look generated.
_VAGUE = (
    r"token|secret|credentials?|authorization|(?<![a-z])(?:auth|pass|pw)|(?:api|secret|access|license) key"
    r"|(?-i:(?<!CACHE)(?<!PUBLIC)(?<!PRIMARY)_KEY)"
)

_SUFFIX = r"(?:_?\d{1,2}|[_-](?:prod|production|staging|dev|test|live|old|new|value|confirmation))?"
_TYPE = r"(?:: ?(?:str|string|String|SecretStr)(?= ?=))?"
# Quotes, brackets and Markdown stars may close the name. `==` compares and `::` is a path in code.
_OPERATOR = r"[\\\"'`\]*]{0,3}(?P<operator>[ \t]{0,40}(?::=|=>|=(?!=)|:(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40})"

_ARGUMENTS = r"[\"'$]|(?:[A-Za-z_][\w.]*)?[)\],=(]|\d+[)\]]?[.,]|[\w.]*$"
_CALL_OR_INDEX = rf"[(\[]|[A-Za-z_][\w.:?]*(?:[(\[](?:{_ARGUMENTS})|<[A-Za-z]+(?:[>,]|$))"
_SETTING = r"(?:self|this|process|os|settings|config)\.[\w.]+"
_ATTRIBUTE = r"[A-Za-z_]+(?:(?:\??\.|->|::)[A-Za-z_]+)+!?"
_IDENTIFIER = r"_?[a-z]+(?:_[a-z]+)+|[A-Z]+(?:_[A-Z]+)+|[a-z]{2,}(?:[A-Z][a-z]{2,})+"
_KEYWORD = (
    r"(?i)&?(?:str|string|bytes|int|bool|boolean|number|any|text|varchar|secretstr|await|lambda|async"
    r"|key|token|pass|pw|pwd|raw|input|data|hash)"
)


def _cue(words: str) -> str:
    return rf"(?:{words})[\w-]*[\\\"'`\]*]*[ \t]*[:=：]"


def _assignment(names: str) -> str:
    return rf"(?i)(?P<name>{names}){_SUFFIX}{_TYPE}{_OPERATOR}(?:[br](?=[\"']))?{VALUE}"


def _is_expression(value: str) -> bool:
    return bool(re.match(_CALL_OR_INDEX, value) or re.fullmatch(_SETTING, value))


def _is_variable(match: re.Match[str]) -> bool:
    name, value = match["name"].lower(), match["secret"]
    if value.lower() == name or re.fullmatch(_KEYWORD, value) or re.fullmatch(_ATTRIBUTE, value):
        return True
    # After a colon, some_words is more often a YAML string than a variable, unless it repeats the name.
    return bool(re.fullmatch(_IDENTIFIER, value)) and ("=" in match["operator"] or value.lower().endswith(name))


def _is_secret(match: re.Match[str]) -> bool:
    value = match["secret"]
    if not is_literal(value):
        return False
    if match["quote"]:
        return True
    if _is_expression(value):
        return False
    if match["operator"] == "=" and match["name"].isupper():  # an env file has no variables without a $
        return True
    if match["operator"].startswith("= "):  # an empty `DB_PASS=`, then other words
        return is_opaque(value)
    if _is_variable(match):
        return False
    return not (is_word(value) and is_prose(value, text_after(match)))


def _is_generated_secret(match: re.Match[str]) -> bool:
    value = match["secret"]
    return holds_opaque(match) and not _is_expression(value) and not re.fullmatch(_ATTRIBUTE, value)


RULES = [
    Rule("assigned password", _cue("pass|pw"), _assignment(_PASSWORD), "DB_PASS=«sun" + "shine» make run", _is_secret),
    Rule(
        "assigned key",
        _cue("[a-z][_-]?key|secret|token"),
        _assignment(_KEY),
        '{"client_secret": "«abc' + 'def»", "scope": "read"}',
        _is_secret,
    ),
    Rule(
        "generated value under a vague name",
        _cue("token|secret|credential|auth|pass|pw|[_ ]key"),
        _assignment(_VAGUE),
        "token: «" + "4f9Xk2" * 3 + "»",
        _is_generated_secret,
    ),
    Rule(
        "XML element",
        "(?:password|passphrase|secret|key)>",
        r"(?i)<[\w:-]{0,30}?(?:password|passphrase|secret|api[_-]?key)>(?P<secret>[^<\n]++)</",
        "<password>«sun" + "shine»</password>",
        holds_literal,
    ),
    Rule(
        "SQL password",
        "identified by|password '",
        r"(?:(?i:identified by|(?:with|encrypted|login) password)|PASSWORD) '(?P<secret>[^'\n]++)'",
        "CREATE USER app WITH PASSWORD '«sun" + "shine»';",
        holds_literal,
    ),
]
