"""Secrets are marked «like this». Values are joined from pieces so that secret scanners pass over this file."""

import re
import subprocess
import sys

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from mnemo.redaction import REDACTED, engine, redact
from mnemo.redaction.engine import RULES

RANDOM = "9fK2" + "mQ7xLp3Z" * 4
HEX = "0a1b2c3d" * 4
PW = "hun" + "ter2"
LINE = "MIIE" + "vQ9x" * 15


def armor(edge, label="PRIVATE KEY"):
    return f"-----{edge} {label}-----"


def unmarked(marked):
    return marked.replace("«", "").replace("»", "")


def expected(marked):
    return re.sub("«[^»]*»", REDACTED, marked)


SECRETS = [
    *(f"see «{prefix}{RANDOM}», ok" for prefix in ["sk-", "sk-proj-", "ghp_", "hf_", "AIza", "npm_", "xoxb-12-"]),
    f"«sk-{'a' * 48}»",
    f"«glpat-{RANDOM}.01.1a2b3c4d5»",
    f"密钥是«ghp_{RANDOM}»。",
    f"line\\n«ghp_{RANDOM}»\\nline",
    f"«AKIA{'IOSFODNN7EXAMPLE'}» «wJalrXUtnFEMI/K7MDENG/{'bPxRfiCYEXAMPLEKEY'}»",
    f"aws_secret_access_key = «/Jalr{RANDOM[:35]}»",
    f"https://«ghp_{RANDOM}»@github.com/a/b",
    f"Endpoint=sb://x/;AccountKey=«{RANDOM}==»;EndpointSuffix=core.windows.net",
    f"Server=db;Pwd=«{PW}»;Initial Catalog=shop",
    f'curl -H "Authorization: Bearer «{RANDOM}»" https://example.com',
    '{"Authorization": "Basic «dTpw' + 'dw==»"}',
    f"Authorization: «{HEX}»",
    f"X-Api-Key: «{HEX}»",
    f"a\n«{armor('BEGIN')}\n{LINE}\n{armor('END')}»\nb",
    f'{{"private_key": "«{armor("BEGIN")}\\n{LINE}\\n{armor("END")}»\\n"}}',
    f'"«{armor("BEGIN")}\\n{LINE}\\nAb==»" and more',
    f"«{armor('BEGIN', 'PGP PRIVATE KEY BLOCK')}\nVersion: 2\n\n{LINE}\n{LINE}»\n\nThat was the key.",
    f"«{armor('BEGIN')} {LINE} {LINE}» was pasted",
    "postgres://u:«pw»@h/db",
    "redis://:«p@s@s»@h:6379/0 or mail a@b.com",
    "postgres://u:«p@ss/w0rd»@h/db",
    "postgresql+asyncpg://u:«2024/a@b.c=d»@h, then mail a@b.com",
    "mongodb+srv://u:«@a/b@c/d»@h1,h2/db?appName=a@b",
    "postgres://u:«pw»@h/db,bob@example.com",
    "ftp://u:«p@ss/w0rd»@10.0.0.1",
    "https://u:«pw»@registry/@scope/pkg https://u:«pw»@cdn/pkg@1.2.3/a.js",
    "git+https://u:«pw»@gitlab/a/b.git@feature/x https://u:«pw»@example.com/to/me@example.com",
    "pwd is «Sekret93»",
    f"the PWD for staging was «{PW}», my pass is «s3cr@t»",
    "I changed my pwd to «Sek#ret» and the pswd is «sunshine»",
    "amqp://me@example.com:«a/b#c»@h",
    f"https://h/x?api_key=«{PW}»&page=2#top",
    f"https://h/x?sv=1&sig=«{RANDOM}%3D».",
    f"export API_KEY=«{PW}»\nDEBUG=1",
    "POSTGRES_PASSWORD=«postgres»",
    "SLACK_TOKEN=«abc»",
    f"MAILGUN_KEY=«{HEX}»",
    f'{{\\"password\\": \\"«{PW}»\\"}}',
    '{"password": "«two \\" words»", "user": "bob"}',
    "db:\n  password: «sunshine»\n  port: 5432",
    f"password: str = '«{PW}»'",
    f'os.environ["API_KEY"] = "«{PW}»"',
    f"login(user='bob', password='«{PW}»')",
    f"token=wrap(password=«{PW}»)",
    f"**Password:** «{PW}»",
    "DB_PASS=«a&b;c(d$1!»",
    f"run --db-password=«{PW}» --token '«a b»'",
    "curl -u a:«b» https://h",
    f"curl -X POST \\\n  --user 'a:«{PW}»' https://h",
    f"docker login -u bob -p «{PW}» registry",
    "«4111" + "111111111111»",
    "«5555-5555-" + "5555-4444», «3782 822463 " + "10005»",
    "in 2024 «4111 1111 " + "1111 1111» 123",
    f"my password is «{PW}»",
    f"MY PASSWORD IS «{PW}!»",
    "My password is «sunshine».",
    "my password is «butterfly» and my name is Bo",
    "my password is «correct horse battery staple»",
    "password: «correct horse battery staple»",
    "the passphrase is «open the pod bay doors»",
    'the password is "«stored in the vault»"',
    "the password is “«two words»”.",
    f"the password is:\n«{PW}»",
    f"the password for db.example.com is now «{PW}»",
    f"password for staging: «{PW}»",
    f"I changed my wifi password to «{PW}» today",
    f"the password has been changed to «{PW}»",
    "the PIN for my card is «0042», CVV: «123»",
    f"the token is «{HEX}»",
    "my api key is «abc123»",
    "my password is «correct horse battery staple» for the wifi",
    "the password is «!@#$%^»",
    "DB_PASSWORD=«my.pass» password=«Pass(123)word»",
    "I changed my PIN to «4821»",
    f"my\xa0password\xa0is\xa0«{PW}»",
    f"\x1b[32m«ghp_{RANDOM}»\x1b[0m",
    f"\x1b[01;31m\x1b[KDB_PASSWORD\x1b[m\x1b[K=«{PW}»",
    f"[![badge](https://h/b.svg?token=«{PW}»)](https://h)",
]

INNOCENT = [
    "",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b fixes the secret scan",
    "the secret fix is in 3f786850e387550fdab836ed7e6dc881de23001b",
    "550e8400-e29b-41d4-a716-446655440000 41111111-1111-1111-1111-111111111111",
    "1700000000004 4102444800007 1700000000000008 0.4111" + "111111111111",
    "+1 415-555-0132, +49 151 1234 5678, 4111 1111 1111 1112",
    "/usr/lib/python3.11/site-packages/token.py:12 v1.2.3-rc.1",
    "https://example.com:8080/@bob git@github.com:a/b.git ssh://git@host:22/a",
    "postgres://h:5432/db?user=me@example.com redis://h:6379,me@example.com",
    "pwd is a builtin; my pwd is /srv/App2024, your pwd is src/build2024 and the pwd is mnemo",
    "pwd is $HOME, pwd is C:\\Users\\Bo2024, pwd is my-app-2",
    "the next pass is mem2reg, and my pass is valid",
    "https://example.com/?key=title&code=US",
    "the password is stored in the vault",
    "The password is wrong. The password was reset yesterday.",
    "the password is correct",
    "the password is case-sensitive",
    "the password is 12 characters long",
    "the password is at least 8 characters",
    "the password is base64-encoded",
    "the password is currently unknown",
    "the password is in 1Password",
    "my password isn't working",
    "password reset flow",
    "Password: see the vault",
    "the token is expired",
    "the secret is patience",
    "My secret: practice every day",
    "first pass: rename things",
    "Bearer tokens are rotated",
    "Basic understanding of authorization: Bearer tokens",
    "pin 13 is the LED; pin numpy to 1.26; pin the port to 8080",
    "pin to 2024 releases",
    "my api key is expired",
    "SECRET_KEY = secrets.token_hex(32); password = parts[1].strip()",
    "password: str",
    "password: Optional[str] = None",
    "token = get_token()",
    'api_key=os.environ["X"]',
    "api_key=OPENAI_API_KEY, password=password, token=self.token",
    "apiKey: process.env.API_KEY,",
    'password = input("Password: ") or ask("again")',
    "if password == other:",
    "max_tokens=4096 MAX_TOKENS=4096 password_length=12 bypass=yes PWD=/home/bob",
    "API_KEY=${SECRET} TOKEN=$TOKEN DB_PASS=\nDEBUG=1",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "API_KEY=<your-key> API_KEY=your_api_key_here API_KEY=sk-...",
    "postgres://u:${DB_PASS}@h/db",
    "use the --password flag, or --password-stdin",
    "docker run -u 1000:1000 -p 80:80 app; mysql -u root -p shop",
    "task-add-error-handling-to-the-parser",
    "sk-learn-pipeline-for-the-classifier hf_hub_download npm_config_registry pypi-release-checklist-for-the-team",
    "password-reset-flow token-refresh-2024",
    f"it starts with {armor('BEGIN')} as usual",
    f"{armor('BEGIN', 'PUBLIC KEY')}\n{LINE}\n{armor('END', 'PUBLIC KEY')}",
    "İstanbul\r\n\x00\ud800 ",
]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_catches_its_own_example(rule):
    text = unmarked(rule.example)
    assert text != rule.example
    assert re2.search(f"(?i){rule.cue}", text)
    assert rule.apply(text) == expected(rule.example)
    assert redact(text) == expected(rule.example)


@pytest.mark.parametrize("marked", SECRETS)
def test_only_the_secret_goes(marked):
    assert redact(unmarked(marked)) == expected(marked)


@pytest.mark.parametrize("text", INNOCENT, ids=ascii)
def test_innocent_text_survives(text):
    assert redact(text) == text


def test_text_that_never_settles_is_dropped(monkeypatch):
    monkeypatch.setattr(engine, "_one_pass", lambda text: text + "x")
    assert redact("any text") == REDACTED


def test_import_compiles_no_rule():
    code = "from mnemo.redaction.engine import RULES; assert not any('regex' in vars(rule) for rule in RULES)"
    subprocess.run([sys.executable, "-c", code], check=True)


seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
MARKED = SECRETS + [rule.example for rule in RULES]
FRAGMENTS = sorted({piece for text in MARKED + INNOCENT for piece in re.split(r"([«»\s=:])", text)} - {"«", "»"})


@seeded
@given(st.lists(st.sampled_from([*FRAGMENTS, REDACTED]) | st.sampled_from(" =:\"'") | st.text(max_size=3), max_size=25))
def test_redacting_is_idempotent_and_only_replaces(pieces):
    text = "".join(pieces)
    once = redact(text)
    assert redact(once) == once
    assert re.fullmatch(".+".join(map(re.escape, once.split(REDACTED))), text, re.DOTALL)


@seeded
@given(st.lists(st.sampled_from(MARKED + INNOCENT), max_size=6))
def test_neighbouring_paragraphs_do_not_change_the_outcome(paragraphs):
    marked = "\n\n# Next part\n\n".join(paragraphs)
    assert redact(unmarked(marked)) == expected(marked)


@seeded
@given(st.sampled_from(MARKED), st.lists(st.tuples(st.integers(0, 60), st.sampled_from(FRAGMENTS)), max_size=3))
def test_no_cue_hides_a_secret_from_its_rule(marked, insertions):
    text = unmarked(marked)
    for place, fragment in insertions:
        text = text[:place] + fragment + text[place:]
    cleaned = redact(text)
    assert [rule.name for rule in RULES if rule.apply(cleaned) != cleaned] == []
