"""Private key blocks: PEM, OpenSSH, PGP and PuTTY."""

from .rule import Rule

_LABEL = r"[A-Z0-9 ]{0,30}(?:PRIVATE|SECRET) KEY(?: BLOCK)? ?-{4,5}"
_BEGIN = rf"-{{4,5}} ?BEGIN {_LABEL}"
_END = rf"-{{4,5}} ?END {_LABEL}"

# Inside JSON a line break is a backslash and an n. In a quoted mail, lines start with ">".
_BREAK = r"(?:\r?\n|\\{1,2}[rn])"
_GAP = r"(?:[\s>]|\\{1,2}[rn]){1,80}"
_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,120}+"
_LONG_LINE = r"[A-Za-z0-9+/=]{16,}+"
_SHORT_LINE = rf"{_BREAK}{{1,2}}[ \t]*+[A-Za-z0-9+/=]{{1,15}}(?={_BREAK}|\Z|[\"']|\.\.\.)"

_DASHES = "-" * 5

RULES = [
    Rule(
        "private key",
        "(?:private|secret) key",
        rf"(?s)(?P<secret>{_BEGIN}(?:(?!---- ?BEGIN).)*?{_END})",
        f"key: «{_DASHES}BEGIN RSA PRIVATE KEY{_DASHES}\nMIIEow\n{_DASHES}END RSA PRIVATE KEY{_DASHES}» done",
    ),
    Rule(
        "private key with no END line",
        "(?:private|secret) key",
        rf"(?P<secret>{_BEGIN}(?=(?:{_GAP})?(?:{_HEADER}|{_LONG_LINE})|{_SHORT_LINE})"
        rf"(?:(?:{_GAP})?(?:{_HEADER}|{_LONG_LINE}))*(?:{_SHORT_LINE})?)",
        f"«{_DASHES}BEGIN OPENSSH PRIVATE KEY{_DASHES}\n{'b3Bl' * 16}\nAAAA==»\nThat is all I have.",
    ),
    Rule(
        "PuTTY private key",
        "private-lines",
        rf"Private-Lines: \d{{1,3}}{_GAP}(?P<secret>{_LONG_LINE}(?:{_GAP}{_LONG_LINE})*(?:{_SHORT_LINE})?)",
        "Private-" + f"Lines: 1\n«{'AAAB' * 12}»\n",
    ),
]
