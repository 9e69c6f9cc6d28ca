"""The archive as a file: a zip of JSON Lines tables and of text files, within limits. See docs/exporting.md."""

import base64
import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from mnemo.core import limits
from mnemo.core.errors import MnemoError

VERSION = 1
MARKER = "mnemo-archive"  # the first member, which holds the version
MANIFEST = "manifest.json"
MEMBERS = 100_000
UNPACKED_BYTES = 20_000_000_000
RATIO = 500
SMALL_BYTES = 100_000_000  # up to this size, any ratio will do
_BUFFER_BYTES = 2**16  # zipfile reads a line 512 bytes at a time
_NAME_AT = 30  # in a zip's first header
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def starts_archive(start: bytes) -> bool:
    return start.startswith(b"PK\x03\x04") and start[_NAME_AT:].startswith(MARKER.encode())


def folder(number: int) -> str:
    """Of a memory, by its place in the manifest, from 1."""
    return f"memories/{number}"


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._zip = archive
        self.text(MARKER, f"{VERSION}\n")

    def text(self, name: str, text: str) -> None:
        self._zip.writestr(name, text)

    def table(self, name: str, records: Iterable[object]) -> None:
        encode = json.JSONEncoder(ensure_ascii=False, default=_spell_blob).encode
        with io.TextIOWrapper(self._zip.open(name, "w", force_zip64=True), "utf-8", newline="") as member:
            member.writelines(f"{encode(record)}\n" for record in records)


@contextmanager
def writing(file: IO[bytes]) -> Iterator[Writer]:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        yield Writer(archive)


class Reader:
    """Members are only ever read by name. Nothing is unpacked to the disk."""

    def __init__(self, archive: zipfile.ZipFile, size: int) -> None:
        self._zip = archive
        members = archive.infolist()
        self.sizes = {member.filename: member.file_size for member in members}
        unpacked = sum(member.file_size for member in members)  # zipfile never gives more than is declared
        if len(members) > MEMBERS or unpacked > min(UNPACKED_BYTES, max(SMALL_BYTES, RATIO * size)):
            raise MnemoError(
                f"an archive can have at most {MEMBERS:,} members, and unpack to {UNPACKED_BYTES:,} bytes"
                f" and {RATIO} times its size"
            )
        plain = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if any(member.flag_bits & 1 or member.compress_type not in plain for member in members):
            raise MnemoError("the archive was packed again, with a password or a method other than deflate")
        if self.text(MARKER, 100).strip() != str(VERSION):
            raise MnemoError("the archive is from a newer version of mnemo: upgrade to read it")

    def verify(self) -> None:
        if self._zip.testzip() is not None:
            raise zipfile.BadZipFile

    def text(self, name: str, limit: int) -> str:
        if name not in self.sizes:
            raise MnemoError(f"the archive has no {name}")
        if self.sizes[name] > limit:
            raise MnemoError(f"{name} is larger than {limit:,} bytes")
        try:
            return self._zip.read(name).decode()
        except UnicodeDecodeError:
            raise MnemoError(f"{name} is not UTF-8") from None

    def lines(self, name: str) -> Iterator[bytes]:
        """A missing table is an empty one."""
        if name in self.sizes:
            with io.BufferedReader(self._zip.open(name), _BUFFER_BYTES) as member:  # type: ignore[type-var]
                while line := member.readline(limits.LINE_CHARS):
                    if len(line) >= limits.LINE_CHARS:
                        raise MnemoError(f"{name} has a line of more than {limits.LINE_CHARS:,} bytes")
                    yield line


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield Reader(archive, path.stat().st_size)
    except _DAMAGE:
        raise MnemoError("the archive is damaged or cut short; copy it again") from None
    except OSError as error:
        raise MnemoError(f"cannot read the archive: {error.strerror}") from None


def parse(line: bytes | str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        raise MnemoError("it is not JSON") from None


def read_blob(value: Any) -> bytes:
    try:
        return base64.b64decode(value["sealed"], validate=True)
    except (KeyError, TypeError, ValueError):
        raise MnemoError("it is not an encrypted value") from None


def _spell_blob(blob: bytes) -> dict[str, str]:
    return {"sealed": base64.b64encode(blob).decode()}
