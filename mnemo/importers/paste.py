"""Brings over what another assistant remembers: a prompt to run there, and a reader for its pasted answer."""

import re

from mnemo.core.errors import MnemoError
from mnemo.core.text import fingerprint
from mnemo.importers.formats import markdown
from mnemo.importers.formats.markdown import Fact

SHORTEST = 3
LONGEST = 20_000

PROMPT = """\
I am copying what you know about me into my own notes. Go through your saved memories, my custom instructions and \
what you can recall of our chats, and write down what will still be true next month: who I am, the people and places \
in my life, my work and projects, the tools I use, my likes and dislikes, and how I want you to answer.

Write one fact a line, each starting with "- ", the most important first. Write as me ("I live in ..."), and make \
each line clear without the others. Keep my own words where you have them. Do not guess, and leave out passwords, \
keys and card numbers. Reply with the list alone, in one code block."""

# What an assistant says around its answer, and about it.
_CHATTER_PATTERNS = (
    r"^(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|got it|alright|great|thanks|hi|hello|note)"
    r"(?:[,.!:]| ?[—–]|$)",
    r"^(?:here(?:'s| is| are)|below (?:is|are)|the (?:following|above)|these are (?:all|the)|end of)\b",
    r"^(?:this|that)(?:'s| is) (?:all|everything|it|what|based|the (?:complete|full))\b",
    r"^(?:this|that) (?:list|covers|should|reflects|concludes)\b",
    r"^(?:if (?:you(?:'d| would| want| need| like)|any|some|there)|please note|keep in mind|good luck)",
    r"^you can (?:also |always )?(?:ask|tell|copy|paste|edit|delete|manage|review|update)\b",
    r"\b(?:let me know|feel free|hope (?:this|that|it)|happy to help|as an AI,|my (?:saved |stored )?memor(?:y|ies)\b)",
    r"\b(?:no|I don't|I do not|I can't|I cannot) .{0,40}(?:memories|about you\b)",
    r"\b(?:what|everything|all) I(?:'ve| have)? (?:know|remember|stored|saved|learned)",
    r"[?？:：]$",
)
_CHATTER = re.compile("|".join(_CHATTER_PATTERNS), re.IGNORECASE)
# "Based on our chats, you live in Porto" has a fact after its opening words.
_OPENER = re.compile(
    r"^(?:(?:based on|from) (?:what I|our|my|your)[^,]{0,50}|sure|of course), (?=you\b)", re.IGNORECASE
)
_ABOUT_SOMEONE = re.compile(r"(?i:you|your|my|(?:the )?user)\b|(?!This|That|It)\w+ (?:is|has|lives|works|prefers)\b")
# What stands under a heading that has no facts, and what a chat app adds when its page is copied.
_FILLER = re.compile(
    r"\W?(?:none|n/a|unknown|(?:none|nothing|no \w+) (?:stored|saved|recorded|known)(?: yet)?)\W{0,2}"
    r"|copy(?: code)?|edit|plaintext|text|markdown",
    re.IGNORECASE,
)


def read_paste(text: str) -> list[str]:
    """Every fact in a pasted answer, in order and once each. The list is empty if the answer only chats."""
    length = len(text.replace("\r\n", "\n").strip())
    if not SHORTEST <= length <= LONGEST:
        raise MnemoError(f"paste {SHORTEST} to {LONGEST:,} characters; this has {length:,}")
    facts = [fact for fact in markdown.facts(text) if not _FILLER.fullmatch(fact.text)]
    body = [number for number, fact in enumerate(facts) if fact.listed or fact.fenced]
    found: dict[int, str] = {}
    for number, fact in enumerate(facts):
        outside = bool(body) and not body[0] <= number <= body[-1] and not _opens_section(facts, number)
        for statement in _statements(fact):
            # Around a list, prose in any language is taken for a greeting or a sign-off unless it describes someone.
            if not outside or _ABOUT_SOMEONE.match(statement):
                found.setdefault(fingerprint(statement), statement)
    return list(found.values())


def _opens_section(facts: list[Fact], number: int) -> bool:
    return facts[number].heading != (facts[number - 1].heading if number else None)


def _statements(fact: Fact) -> list[str]:
    if not fact.listed:
        sentences = (_OPENER.sub("", each) for each in markdown.sentences(fact.text))
        kept = (each for each in sentences if not _CHATTER.search(each.replace("’", "'").strip("*_()")))
        return list(filter(None, markdown.statements(" ".join(kept))))
    if fact.heading and re.fullmatch(r"[A-Za-z-]+", fact.text):
        return [f"{fact.heading}: {fact.text}"]  # "Peanuts" means little without "Allergies"
    return [] if fact.text.endswith(":") else [fact.text]
