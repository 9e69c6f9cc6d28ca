"""Splits a message into the sentences that its author wrote, leaving out whatever they pasted or quoted."""

import re
from collections.abc import Iterator

MAX_SENTENCE = 600  # Room for a run-on. The limit bounds the cost of every later pattern.
GAP = "\ufffc"  # Stands where a quotation was, so that the sentence around it is left out too.

_FENCE = re.compile(r"(`{3,}|~{3,}|\"{3}).*?(?:\1|\Z)", re.S)
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]{0,40})(?:\s[^<>]{0,300})?>")
_QUOTATION = re.compile(r"(?<!\w)(?:\"[^\"]{0,2000}\"|“[^“”]{0,2000}”|'(?:[^'\n]|\b'\b){0,300}'(?!\w))")
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")
# Block quotes, code, tables, logs and stack traces.
_MACHINE_LINE = re.compile(
    r"[>$#|{}\[<+@]|//|/\*|--|\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|(?:INFO|WARN|DEBUG|ERROR|FATAL)|Traceback|File \""
    r"|(?i:\w*(?:error|exception|warning|hint)):|[\w./-]+:\d+|[\w.]+ = |.*[{};]$"
)
# Nothing marks the end of a pasted email or transcript, so all that follows its first line is left out.
_PASTE_START = re.compile(
    r"\W*(?:user|agent|assistant|human|ai|system|customer|me|from|to|subject)\**:|dear \w|.*\bwrote:$"
    r"|\W*(?:begin )?(?:forwarded|original) message|(?:hi|hello|hey) (?!there|claude|again)\w+,$"
    r"|\[?\d\d?:\d\d(?: ?[ap]m)?\]? \w+:",
    re.I,
)
# The same goes for text that is handed over to be worked on, and for role-play.
_HANDOVER = re.compile(
    r"\b(?=\w)(?:(?:^|(?:please|pls|you|me|now) )"
    r"(?:translate|summari[sz]e|re-?write|rephrase|reword|paraphrase|proofread)\b"
    r"|(?:fix|check|correct|edit|improve|polish|shorten|review|reply to|respond to) (?:\w+ ){0,3}"
    r"(?:grammar|spelling|essay|bio|letter|paragraph|email|draft)\b"
    r"|make (?:this|it) (?:sound|(?:more|less) \w+(?::|\W*$)|\w+er:)"
    r"|(?:this|following|says?|said|sent|reads|writes|wrote|asked|texted|here(?:'?s| is| are))\b"
    r"(?![^:]{0,30}\b(?:error|logs?|output|\w*trace\w*|code|diff|config):$)[^:]{0,50}"  # plain to see where these end
    r"(?<!project)(?<!repo)(?<!remember this)(?<!mind)(?<!about me)(?<!rules)(?<!thing):(?: |$)"
    r"|(?:role-?play|role play|in character|let'?s (?:pretend|play|imagine|say))\b"
    r"|write (?:me )?an? (?:\w+ )?(?:poem|story|song|monologue|scene)\b"
    r"|^(?:(?:so|ok|okay|now),? )*(?:pretend|imagine|suppose|hypothetically|in (?:the|this|my) (?:story|scene))\b"
    r"|(?:^|you to |you will |please )act (?:as|like)\b"
    r"|(?:^|now on,? )you(?: are|'re) (?:now|an?|my)\b)",
    re.I,
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?<!\be\.g\. )(?<!\bi\.e\. )(?<!\bvs\. )(?<!\b[DMS][rst]\. )(?<!\bMrs\. )")
_AFTERTHOUGHT = re.compile(r"\. ((?:ever|always|no exceptions|that'?s (?:final|the rule|how we do \w+))\W*$)", re.I)
_ASIDE = re.compile(r" ?\((?:and )?((?:i|im|we|my|our|btw|fyi|always|never|remember)\b[^()]*)\)", re.I)
_UNFINISHED = re.compile(r"(?:,|\b(?:a|an|the|and|or|but|to|of|in|on|at|for|with|is|my|our|if|I|we|use))$")
_FRESH_START = re.compile(r"(?:[Ii]|[Ww]e|[Aa]lso|[Aa]lways|[Nn]ever|[Pp]lease|[Cc]an you|btw|[A-Z][a-z]+)\b")


def own_sentences(message: str) -> Iterator[str]:
    """Yield the author's own sentences in order, with their whitespace tidied."""
    text = _without_tagged_blocks(_FENCE.sub("\n\n", message))
    # A word or two in quotes is a name or a term. More than that is someone else speaking.
    text = _QUOTATION.sub(lambda quote: quote[0] if len(quote[0].split()) <= 3 else GAP, text)
    for paragraph in _paragraphs(text):
        for sentence in _SENTENCE_END.split(_AFTERTHOUGHT.sub(r", \1", paragraph)):
            handover = _HANDOVER.search(sentence)
            # What comes before the request is still the author's: "I'm dyslexic, so please proofread this".
            own = sentence[: handover.start()].rpartition(", ")[0] if handover else sentence
            if own and len(own) <= MAX_SENTENCE and GAP not in own:
                yield _ASIDE.sub("", own)
                yield from _ASIDE.findall(own)
            if handover:
                return


def _without_tagged_blocks(text: str) -> str:
    tags = list(_TAG.finditer(text))
    last_close = {tag[2]: tag.end() for tag in tags if tag[1]}
    kept, position = [], 0
    for tag in tags:
        if not tag[1] and position <= tag.start() < last_close.get(tag[2], 0):
            kept.append(text[position : tag.start()])
            position = last_close[tag[2]]
    return "\n\n".join([*kept, text[position:]])


def _paragraphs(text: str) -> Iterator[str]:
    """Yield runs of prose, with hard-wrapped lines joined again."""
    lines: list[str] = []
    for raw in text.splitlines():
        line = " ".join(raw.split())
        if _PASTE_START.match(line):
            break
        if raw.startswith(("    ", "\t")) or _MACHINE_LINE.match(line):
            line = ""
        bullet = _BULLET.match(line)
        if lines and (bullet or not line or not _continues(lines[-1], line)):
            yield " ".join(lines)
            lines = []
        if line:
            lines.append(line[bullet.end() :] if bullet else line)
    if lines:
        yield " ".join(lines)


def _continues(previous: str, line: str) -> bool:
    """Tell a wrapped line from a new thought, since people often end one with no full stop."""
    return bool(_UNFINISHED.search(previous[-8:])) or len(previous) >= (68 if _FRESH_START.match(line) else 40)
