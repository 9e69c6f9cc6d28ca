"""Secrets in URLs and HTTP headers."""

import re

from .english import is_prose, text_after
from .rule import Rule
from .values import BARE, holds_literal, holds_opaque, is_literal, is_opaque

_CREDENTIAL = r"(?P<secret>[\w~+/=-]++(?:[.:|][\w~+/=-]+)*)"
_QUERY_VALUE = rf"=(?P<secret>[^\s&#\"'<>\\]++(?=[&#])|(?![&#]){BARE})"

_USER = r"://(?:\[redacted\]|[^\s:/?#\"\[]*+):"
_USER_CUE = r"://[^\s:/]*:"
_UP_TO_AT = r"(?:(?!://)[^\s@\"`])"
_AT_HOST = r"@(?=[\w\[${</])"
_DATABASE = r"(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|mssql|clickhouse)(?:\+\w{1,20})?"
_PARAMETER = r"[?&;]\w{1,40}="
_SURE_HOST = r"(?:[A-Za-z][\w-]*+(?:\.[A-Za-z]|:\d+(?!\w)|/)|\d+(?:\.\d+){3}|localhost)"
# In `u:p@ss/word@host/`, `ss` is an unlikely host and a likely one follows. `/@scope` and `.git@branch` are paths.
_SLASHED_PIECE = rf"(?!localhost/)[^\s@/.:=,\"'`]*+/[^\s@:=,\"'`]*+(?<!/)(?<!\.git)(?=@{_SURE_HOST})"


def _is_header_value(match: re.Match[str]) -> bool:
    value = match["secret"]
    is_variable = re.fullmatch(r"[A-Z_]*(?:TOKEN|KEY)|token|tokens|auth|header", value)
    return is_literal(value) and not is_variable and not is_prose(value, text_after(match))


def _is_bearer_token(match: re.Match[str]) -> bool:
    return len(match["secret"]) >= 8 and holds_opaque(match)


def _is_user_and_password(match: re.Match[str]) -> bool:
    import binascii  # rarely needed, so kept off the start-up path

    try:
        decoded = binascii.a2b_base64(match["secret"] + "==").decode()
    except ValueError:
        return False
    return ":" in decoded and decoded.isascii() and decoded.isprintable()


def _has_opaque_cookie(match: re.Match[str]) -> bool:
    return any(is_opaque(cookie.partition("=")[2]) for cookie in match["secret"].split(";"))


RULES = [
    # A database's path holds no @, so the password runs to the last one before the parameters or the next field.
    Rule(
        "password in a database URL",
        _USER_CUE,
        rf"{_DATABASE}{_USER}(?!\d{{1,5}}(?:/[\w.-]*+)?(?:{_PARAMETER}|[,')\]|]))"  # a port, and no password
        rf"(?P<secret>{_UP_TO_AT}*+(?:@(?:(?!{_PARAMETER}|[,'|]){_UP_TO_AT})*+)*){_AT_HOST}",
        "mysql://app:«12/p@s.s/" + "w0rd»@db/main?user=me@example.com",
        holds_literal,
    ),
    Rule(
        "password in a URL",
        _USER_CUE,
        rf"{_USER}(?!\d{{1,5}}[/?#,')\]])"  # a port, as in https://host:8080/@name
        rf"(?P<secret>{_UP_TO_AT}+(?:@(?:{_SLASHED_PIECE}|[^\s@/=,\"'`]*+))*){_AT_HOST}",
        "https://app:«p@ss/" + "w0rd»@example.com:8443/main",
        holds_literal,
    ),
    Rule(
        "secret in a query string",
        r"[?&][\w-]*(?:pass|pwd|secret|token|key|sig)[a-z]*=",
        r"(?i)[?&][\w-]{0,30}?(?:password|passwd|pwd|secret|token|api[_-]?key|signature|\bsig|\bpass)" + _QUERY_VALUE,
        "https://example.com/v1?access_token=«abc" + "def»&page=2",
        holds_literal,
    ),
    Rule(
        "generated value in a query string",
        r"[?&][\w-]*(?:key|code|auth|session\w*)=",
        r"(?i)[?&](?:[\w-]{0,30}[_-]key|key|code|auth|session(?:_?id)?)(?==[^\s&]{12})" + _QUERY_VALUE,
        "https://example.com/callback?code=«" + "4f9Xk2" * 3 + "»&state=1",
        holds_opaque,
    ),
    Rule(
        "Authorization header",
        "authorization",
        r"(?i)authorization[\\\"'\]]{0,3} ?[:=,][ \t]*+[\\\"']{0,2}(?:bearer|basic|token|bot|api-?key|key) ++"
        + _CREDENTIAL,
        "Authorization: Bearer «abc" + "def»",
        _is_header_value,
    ),
    Rule(
        "Bearer token",
        "bearer",
        r"(?i)\bbearer:?[ \t]++" + _CREDENTIAL,
        "send Bearer «" + "4f9Xk2" * 3 + "».",
        _is_bearer_token,
    ),
    Rule(
        "Basic credentials",
        "basic ",
        r"(?i)\bbasic (?P<secret>[a-z0-9+/]{8,}={0,2})",
        "send Basic «dXNlcjpw" + "YXNzd29yZA==»",
        _is_user_and_password,
    ),
    Rule(
        "Cookie header",
        "cookie:",
        r"(?i)\bcookie: ?(?P<secret>[\w.-]++=[^\s;\"'\\]*+(?:; ?[\w.-]++=[^\s;\"'\\]*+)*)",
        "Cookie: «theme=dark; sid=" + "4f9Xk2" * 3 + "»\n",
        _has_opaque_cookie,
    ),
]
