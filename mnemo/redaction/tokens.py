"""Tokens that their own shape gives away. Lengths are loose, because providers change them."""

import re
from collections.abc import Callable

from .rule import Rule
from .values import is_opaque

# Not in the middle of a word, though an escape such as \n or %20 may come right before.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"

_ALNUM = r"[A-Za-z0-9]{16,}"
_LONG_ALNUM = r"[A-Za-z0-9]{28,}"
_URL_SAFE = r"[\w-]{16,}"
_DOTTED = r"[\w-]{16,}(?:\.[\w-]+)*"
_BASE64 = r"[\w+/-]{24,}={0,3}"

_FILLER = "a1B2c3D4" * 5
_HEX = "0a1b2c3d" * 4


def _shaped(
    name: str, cue: str, shape: str, example: str, check: Callable[[re.Match[str]], bool] | None = None
) -> Rule:
    return Rule(name, cue, f"{_START}(?P<secret>{shape})", f"use «{example}».", check)


def _prefixed(name: str, prefixes: str, body: str = _URL_SAFE, example_body: str = _FILLER) -> Rule:
    """A token that starts with one of `prefixes`. Slugs and identifiers that start the same way are left alone."""
    choices = prefixes.split()
    start = "|".join(choices).replace(".", "[.]")
    return _shaped(name, start, f"(?:{start})(?P<body>{body})", choices[0] + example_body, _has_generated_body)


def _has_generated_body(match: re.Match[str]) -> bool:
    return is_opaque(match["body"]) or re.search(r"[A-Za-z0-9]{16}", match["body"]) is not None


def _is_random_base64(match: re.Match[str]) -> bool:
    # Random letters change case all the time. Commit hashes, paths and class names do not.
    return len(re.findall(r"[a-z0-9][A-Z]|[A-Z][A-Z0-9]", match["secret"])) >= 8 and not match["secret"].isupper()


def _is_jwt(match: re.Match[str]) -> bool:
    # Checked here because a pattern that could fail after a long header would take quadratic time.
    return "." in match["secret"]


def _webhook(name: str, path: str, example: str) -> Rule:
    return Rule(name, path, rf"{path}(?P<secret>[\w/@-]{{16,}})", f"https://{example}«T01/B02/{_FILLER}»")


RULES = [
    _prefixed("OpenAI, Anthropic, OpenRouter, DeepSeek", "sk-", r"[\w-]{11,}", "ant-api03-" + _FILLER),
    _prefixed("other model providers", "gsk_ xai- pplx- r8_ nvapi- tvly- pcsk_ lsv2_ csk-"),
    _prefixed("Hugging Face", "hf_ api_org_", _ALNUM),
    _prefixed("GitHub", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{10,}(?:\.[\w-]{16,})*"),
    _prefixed("GitLab", "glpat- gldt- glrt- glcbt- glptt- glft- glimt- glagent- gloas- glsoat- GR1348941", _DOTTED),
    _prefixed("AWS key id", "AKIA ASIA ABIA ACCA", r"[A-Z0-9]{16,20}\b", "A2B3C4D5" * 2),
    _prefixed("AWS Bedrock", "ABSK bedrock-api-key-", _BASE64),
    _prefixed("Google", "AIza GOCSPX- ya29. 1//0", _DOTTED),
    _prefixed("Slack", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxd- xoxe- xoxe.xoxp- xoxe.xoxb- xapp-", r"[\w%-]{10,}"),
    _prefixed("Stripe", "sk_live_ sk_test_ rk_live_ rk_test_ sk_prod_ rk_prod_ whsec_", r"[A-Za-z0-9]{8,}"),
    _prefixed("Square", "sq0atp- sq0csp-"),
    _prefixed("Shopify", "shpat_ shpca_ shppa_ shpss_", _ALNUM),
    _prefixed("npm, RubyGems, Clojars", "npm_ rubygems_ CLOJARS_", _ALNUM),
    _prefixed("PyPI", "pypi-", r"[\w-]{24,}"),
    _prefixed("Docker Hub", "dckr_pat_ dckr_oat_"),
    _prefixed("Artifactory", "AKCp cmVmd", _LONG_ALNUM),
    _prefixed("SendGrid", "SG.", _DOTTED, f"{_FILLER}.{_FILLER}"),
    _prefixed("Brevo", "xkeysib-"),
    _prefixed("DigitalOcean", "dop_v1_ doo_v1_ dor_v1_", _ALNUM),
    _prefixed("HashiCorp Vault", "hvs. hvb. hvr."),
    _prefixed("Doppler", "dp.pt. dp.st. dp.sa.", r"(?:\w{1,35}\.)?[\w-]{16,}"),
    _prefixed("hosting providers", "sbp_ sb_secret_ nfp_ fo1_ pscale_tkn_ pscale_pw_ pscale_oauth_ tskey- HRKU-"),
    _prefixed("Grafana, Sentry", "glc_ glsa_ sntrys_ sntryu_", r"[\w+/=-]{24,}"),
    _prefixed("Atlassian", "ATATT3", r"[\w=-]{24,}"),
    _prefixed("Notion, Linear", "ntn_ lin_api_", _LONG_ALNUM),
    _prefixed("Figma, Postman, New Relic", "figd_ PMAK- NRAK-"),
    _prefixed("Databricks", "dapi", r"[0-9a-f]{32,}(?:-\d)?", _HEX),
    _prefixed("Pulumi, Prefect, OpenShift", "pul- pnu_ sha256~", r"[\w-]{32,}"),
    _prefixed("Alibaba Cloud", "LTAI", _ALNUM),
    _prefixed("1Password", "ops_eyJ", _BASE64),
    _prefixed("age", "AGE-SECRET-KEY-", _LONG_ALNUM),
    _shaped("Twilio", "(?:sk|ac)[0-9a-f]{8}", r"(?:SK|AC)[0-9a-f]{32}\b", "SK" + _HEX),
    _shaped("Azure client secret", "q~", r"[\w~.-]{3}\dQ~[\w~.-]{30,40}(?<!\.)", "abc8" + "Q~" + _FILLER[:34]),
    _shaped(
        "Azure storage key", "[+]ast", r"[A-Za-z0-9+/]{76}\+ASt[A-Za-z0-9+/]{6}==", "a1B2" * 19 + "+ASt" + "a1B2cQ=="
    ),
    _shaped("Azure service key", "jqqj99", r"[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{16,}", "a1B2" * 13 + "JQQJ99" + _FILLER),
    _shaped("JWT", "eyj", r"eyJ[\w-]{8,}(?:\.\.?[\w-]{3,}){0,4}", "eyJ" + f"{_FILLER}.eyJ{_FILLER}.{_FILLER}", _is_jwt),
    _shaped(
        "Discord bot",
        r"\.[\w-]{6,7}\.[\w-]{25}",
        r"[MNO][A-Za-z0-9]{22,27}\.[\w-]{6,7}\.[\w-]{25,}",
        f"M{_FILLER[:25]}.Ga1B2c.{_FILLER}",
        _is_random_base64,
    ),
    # An AWS secret key has no prefix, so only the company it keeps gives it away.
    Rule(
        "AWS secret key",
        r"aws|secret|\[redacted\]",
        r"(?:(?i:aws|secret)|\[redacted\])[^\n]{0,40}?\n?(?<![\w+/.-])(?P<secret>[A-Za-z0-9+/]{40})(?![\w+/=-])",
        "the AWS pair ends in «" + "a1B2c3D4e/" * 4 + "»",
        _is_random_base64,
    ),
    Rule(
        "Telegram bot",
        ":aa",
        r"(?<!\d)(?P<secret>\d{6,12}:AA[\w-]{28,})",
        "https://api.telegram.org/bot«123456789:" + f"AA{_FILLER}»/getMe",
    ),
    _webhook("Slack webhook", r"hooks\.slack\.com/[a-z]{1,12}/", "hooks.slack.com/services/"),
    _webhook("Discord webhook", r"discord(?:app)?\.com/api/webhooks/", "discord.com/api/webhooks/"),
    _webhook("Teams webhook", r"webhook\.office\.com/webhookb2/", "a.webhook.office.com/webhookb2/"),
]
