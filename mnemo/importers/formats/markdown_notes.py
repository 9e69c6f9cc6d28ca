"""Notes kept in Markdown: Claude Code's memory files, basic-memory's notes, and any list."""

import re
from collections.abc import Iterator

from mnemo.core import limits, topics
from mnemo.core.errors import MnemoError
from mnemo.core.incoming import BadRecord, Incoming, IncomingNote, LeftOut
from mnemo.core.text import counted, shorten
from mnemo.importers.formats import markdown
from mnemo.importers.formats.source import NOT_UTF8, Source, is_utf8

MARKDOWN_CHARS = 10_000_000

_CLAUDE_CODE_TOPICS = {
    "user": topics.ABOUT_ME,
    "feedback": topics.CORRECTIONS,
    "project": topics.PROJECTS,
    "reference": "references",
}
_INDEX_ENTRY = re.compile(r"\[[^\[\]]*\]\((?:[^():]*\.md\)|[^()]*\)$)")  # only points somewhere else

_OBSERVATION = re.compile(r"\[([^\W\d][^\[\]()]{1,60})\] +(.+)")
_RELATION = re.compile(r"(\w[\w -]{0,60}) \[\[([^\[\]]+)\]\]( \(.*\))?")
_TAGS = re.compile(r"(?: #[^\W\d][\w/-]*+){1,20}(?= \(|$)")
_LINK = re.compile(r"\[\[([^\[\]]+)\]\]")
_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
_HAS_OBSERVATION = re.compile(rf"^ *[-*+] {_OBSERVATION.pattern}", re.MULTILINE)
_HAS_GRAPH = re.compile(rf"^#+ Observations *$|^[-*+] {_RELATION.pattern}", re.MULTILINE)


def is_named_markdown(source: Source) -> bool:
    return source.path.suffix.lower() in (".md", ".markdown")


def list_evidence(source: Source) -> bool:
    """A Markdown file needs one item. Any other must be mostly items, and not JSON or a table."""
    if source.path.suffix.lower() in (".csv", ".tsv"):
        return False
    if is_named_markdown(source):
        return any(fact.listed for fact in markdown.facts(source.start))
    lines = [line for line in map(str.strip, source.start.split("\n")[:100]) if line and line[0] not in "#`"]
    return "\0" not in source.start and 2 * sum(map(markdown.is_item, lines)) > len(lines)


def read_list(source: Source) -> Iterator[Incoming]:
    prose = []
    for fact in markdown.facts(_whole(source)):
        if not is_utf8(fact.text + (fact.heading or "")):
            yield BadRecord(fact.line, NOT_UTF8)
        elif not fact.listed or _INDEX_ENTRY.match(fact.text):
            prose.append(fact.line)
        else:
            topic = fact.heading and shorten(fact.heading, limits.LABEL_CHARS)
            yield IncomingNote(fact.line, fact.text, topic=topic, time=fact.time)
    if prose:
        yield LeftOut(
            prose[0], f"only list items become notes, so {counted(len(prose), 'passage')} of prose or links stayed out"
        )


def claude_code_evidence(source: Source) -> bool:
    fields, _ = markdown.front_matter(source.start)
    return fields.keys() >= {"name", "description"} and fields.get("type") in _CLAUDE_CODE_TOPICS


def read_claude_code(source: Source) -> Iterator[Incoming]:
    """The file is one fact, with its reasons."""
    fields, body = markdown.front_matter(_whole_utf8(source))
    text = body.strip() or fields["description"]
    yield IncomingNote(1, text, fields["name"] or None, topic=_CLAUDE_CODE_TOPICS[fields["type"]])


def basic_memory_evidence(source: Source) -> bool:
    fields, body = markdown.front_matter(source.start)
    if fields.get("type") == "note" and "permalink" in fields:
        return True
    if "layout" in fields:  # a web site's page, which has a permalink too
        return False
    has_marks = "permalink" in fields or "type" in fields or (is_named_markdown(source) and _HAS_GRAPH.search(body))
    # A manual may show the syntax in a code block.
    return bool(has_marks and _HAS_OBSERVATION.search("".join(body.split("```")[::2])))


def read_basic_memory(source: Source) -> Iterator[Incoming]:
    """Each observation and relation, under the note's title. A note that has neither is taken whole."""
    fields, body = markdown.front_matter(_whole_utf8(source))
    heading = _TITLE.search(body)
    title = shorten(fields.get("title") or (heading[1] if heading else source.path.stem), limits.LABEL_CHARS)
    notes = []
    for fact in markdown.facts(body):
        if not fact.listed or fact.fenced:
            continue
        if observation := _OBSERVATION.fullmatch(fact.text):
            text = _LINK.sub(r"\1", _TAGS.sub("", observation[2]))
            notes.append(IncomingNote(fact.line, f"{title}: {text}", topic=observation[1]))
        elif relation := _RELATION.fullmatch(fact.text):
            kind, target, context = relation.groups("")
            notes.append(IncomingNote(fact.line, f"{title} {kind.replace('_', ' ')} {target}{context}"))
    if not notes and (prose := _TITLE.sub("", body, count=1).strip()):
        notes.append(IncomingNote(1, f"{title}: {prose}"))
    return iter(notes)


def _whole(source: Source) -> str:
    source.rewind()
    text = source.read(MARKDOWN_CHARS + 1)
    if len(text) > MARKDOWN_CHARS:
        raise MnemoError(f"a Markdown file can have at most {MARKDOWN_CHARS:,} characters; split it")
    return text


def _whole_utf8(source: Source) -> str:
    text = _whole(source)
    if not is_utf8(text):
        raise MnemoError(NOT_UTF8)
    return text
