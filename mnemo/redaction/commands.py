"""Secrets on a command line."""

import re

from .english import is_prose, text_after
from .rule import Rule
from .values import BARE, VALUE, holds_literal, is_literal


def _command(name: str) -> str:
    """A command and its arguments up to some flag. Short flags such as -p mean other things elsewhere."""
    return rf"\b(?:{name})\b(?:(?!{name})(?:\\\r?\n|[^\n|])){{0,400}}?[ \t]"


def _is_argument(match: re.Match[str]) -> bool:
    value = match["secret"]
    if not is_literal(value):
        return False
    # Help text names the argument instead: `--password PASSWORD`.
    is_help = re.fullmatch(r"[A-Z_]*(?:PASSWORD|TOKEN|KEY|SECRET|TEXT)|string", value)
    return bool(match["quote"]) or not (is_help or is_prose(value, text_after(match)))


RULES = [
    Rule(
        "long flag",
        "--[a-z-]*(?:pass|secret|token|key)",
        r"(?<![\w-])--(?!no-|ask-)(?:[a-z]{1,20}-){0,3}"
        r"(?:password|passwd|passphrase|pass|secret|token|(?:api|access|secret|auth)-?key)(?:=| ++)(?![-<>|&])" + VALUE,
        "deploy --password «sun" + "shine» --verbose",
        _is_argument,
    ),
    Rule(
        "curl user",
        "curl",
        _command("curl") + r"(?:-[a-zA-Z]{0,4}[uU] ?|--(?:proxy-)?user[ =])(?P<quote>[\"'])?[^\s:\"']{0,100}:"
        rf"(?P<secret>(?(quote)[^\n\"']+|{BARE}))",
        "curl -s -u admin:«hun" + "ter2» https://example.com",
        holds_literal,
    ),
    Rule(
        "MySQL password",
        "mysql|mariadb",
        _command("mysql(?:dump|admin)?|mariadb") + r"-p(?!\d+:\d)" + VALUE,
        "mysql -u root -p«hun" + "ter2» shop",
        holds_literal,
    ),
    Rule(
        "login password",
        "sshpass|(?:docker|podman|az|oc) login|mongo",
        # After sshpass comes another command, whose own -p is a port.
        rf"(?:\bsshpass |{_command('(?:docker|podman|az|oc) login|mongosh|mongodump')})-p ?(?!-){VALUE}",
        "sshpass -p «hun" + "ter2» ssh -p 2222 host",
        _is_argument,
    ),
    Rule(
        "Redis password",
        "redis-cli",
        _command("redis-cli") + "-a " + VALUE,
        "redis-cli -h cache -a «hun" + "ter2» ping",
        _is_argument,
    ),
]
