"""Reads a file of any known format. To add a format, write its module and give it a row in FORMATS."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from mnemo.core.errors import MnemoError
from mnemo.core.incoming import Incoming
from mnemo.importers.formats import claude_code, codex, plain, plain_csv, prompt_history
from mnemo.importers.formats.source import NOT_UTF8, Source, is_utf8, open_source


class Format(NamedTuple):
    evidence: Callable[[Source], int]  # how many of the file's first records look like this format
    read: Callable[[Source], Iterator[Incoming]]


# The format with the most evidence reads the file. A tie goes to the earlier row.
FORMATS = (
    Format(plain_csv.evidence, plain_csv.read),
    Format(prompt_history.evidence, prompt_history.refuse),
    Format(plain.evidence, plain.read),
    Format(claude_code.evidence, claude_code.read),
    Format(codex.evidence, codex.read),
)

# Files that people are likely to try, by their first bytes.
_PACKED = {
    b"\x28\xb5\x2f\xfd": "the file is compressed with zstd; unpack it first with `zstd -d`",
    b"\x1f\x8b": "the file is compressed with gzip; unpack it first with `gunzip`",
    b"PK\x03\x04": "the file is a ZIP archive or a workbook; unpack it first, or save the sheet as UTF-8 CSV",
}


def read(path: Path, on_progress: Callable[[int], None] = lambda _: None) -> Iterator[Incoming]:
    """Yield the file's messages, notes and bad records, and tell `on_progress` how many bytes have been read.

    Raises MnemoError, once iteration has begun, if the file cannot be read or is of no known format.
    """
    try:
        with open_source(path, on_progress) as source:
            if not source.is_blank():
                yield from _format_of(source).read(source)
            source.report_end()
    except OSError as error:
        raise MnemoError(f"cannot read the file: {error.strerror or type(error).__name__}") from error


def _format_of(source: Source) -> Format:
    for signature, advice in _PACKED.items():
        if source.signature.startswith(signature):
            raise MnemoError(advice)
    best = max(FORMATS, key=lambda candidate: candidate.evidence(source))
    if best.evidence(source):
        return best
    if "\0" in source.start or not is_utf8(source.start):
        raise MnemoError(NOT_UTF8)
    if source.start.lstrip().startswith(("[", "{\n")):
        raise MnemoError("unknown format: this looks like one JSON document; write one object a line (JSON Lines)")
    raise MnemoError(
        'unknown format: expected JSON Lines with a "text" field, CSV with a "text" column, '
        "a Claude Code session or a Codex rollout"
    )
