"""Where a value ends, and whether it looks like a secret."""

import re

# Closing punctuation belongs to the sentence or the code around a value, and so does the next `name=`.
_END = r"""\s|\Z|["'`](?!\w)|\\[nr"']|[”。，；）]|</|\]\("""
_STOP = rf"(?:[.,;:?)\]}}]{{0,8}}(?:{_END})|[&,][\w-]{{1,40}}=|;[\w ]{{1,40}}=)"
BARE = rf"(?!{_STOP})\S+?(?={_STOP})"
_QUOTED = r"[^\n“‘]*?(?<!\\)(?=(?P=quote)|[”’](?!\w))"

# A quoted or a bare value. The quotes stay outside the group `secret`.
VALUE = rf"""(?P<quote>\\?["'`“‘])?(?P<secret>(?(quote){_QUOTED}|{BARE}))"""

_PLACEHOLDER = r"""(?x)
      \$[{(].* | \$[A-Z_][A-Z0-9_]* | \$[a-z_]+ | \$\d | \$env:\w+   # shell variables
    | \#?\{.* | %\w+% | %(?:\(\w+\))?s | <[^>]*> | <[a-z]+           # templates
    | (?:~|\.\.?)/.* | /(?:[a-z_.-]+|Users)(?:/.*)? | [A-Z]:\\.*     # paths
    | (?:https?|op|vault)://.*                                       # where the secret is kept
    | [\W_]{1,3} | [-*•.#_=xX]+                                      # masks
    | [\w-]{0,12}(?:\.\.\.|…|\*\*\*+) | [a-z]+[-_]                   # shortened keys
    | (?i:your[-_ ][a-z_ -]+ | \[?redacted\]? | true | false | null | none | nil | undefined)
"""


def is_literal(value: str) -> bool:
    """False for what only stands in for a secret: `${SECRET}`, `<token>`, `****`, a path."""
    # A "value" that starts like this lies between two strings, as in `input("Password: ") or ask("again")`.
    between_strings = value.startswith((" ", ")", ", "))
    return not between_strings and not re.fullmatch(_PLACEHOLDER, value)


def holds_literal(match: re.Match[str]) -> bool:
    return is_literal(match["secret"])


def is_word(value: str) -> bool:
    """True for `sunshine`, `case-sensitive` and `isn't`; false once there is a digit or a symbol."""
    return re.sub(r"[-'’/]", "", value.strip("*_(").rstrip("!")).isalpha()


def is_opaque(value: str) -> bool:
    """True for what a machine generated; false for words, slugs, dates and identifiers."""
    if len(value) < 6:
        return False
    if re.search(r"\d", value) and re.search(r"[a-z]", value) and re.search(r"[A-Z]", value):
        return True
    return any(_is_opaque_piece(piece) for piece in re.findall(r"[A-Za-z0-9]+", value))


def _is_opaque_piece(piece: str) -> bool:
    if piece.isalpha():
        return len(piece) >= 20 or (len(piece) >= 12 and len(re.findall(r"[a-z][A-Z]", piece)) >= len(piece) / 4)
    return len(piece) >= (9 if piece.isdigit() else 6)


def holds_opaque(match: re.Match[str]) -> bool:
    return is_literal(match["secret"]) and is_opaque(match["secret"])
