"""Opens a file, and the files inside it if it is a zip or is compressed with zstd."""

import os
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile
from typing import IO, cast

from mnemo.core.errors import MnemoError
from mnemo.importers.formats import names
from mnemo.importers.formats.source import OnRead, Source

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MEMBERS = 100_000
NESTING = 3
UNPACKED_BYTES = 20_000_000_000  # of the members that are read; images and the like do not count
RATIO = 500
SMALL_BYTES = 16_000_000  # up to this size, any ratio will do

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_ZSTD_SIGNATURE = b"\x28\xb5\x2f\xfd"
_DAMAGE = (zipfile.BadZipFile, zlib.error, zstd.ZstdError, EOFError, NotImplementedError, UnicodeDecodeError)
_EXPORT_MEMBER = re.compile(r"(?:^|/)(?:memories/[^/]+\.json|(?:conversations|memories)[^/]*\.(?:json|zip))$", re.I)


@contextmanager
def naming_damage() -> Iterator[None]:
    """Damage shows only as the bytes are read, so this goes around the reading too."""
    try:
        yield
    except _DAMAGE:
        raise MnemoError("the packed file is damaged or cut short; download or copy it again") from None


def is_export(path: Path) -> bool:
    """Whether a zip's list of members looks like a ChatGPT or Claude.ai export. Nothing is unpacked."""
    with path.open("rb") as file, naming_damage():
        _check_members(_declared_members(file))
        with zipfile.ZipFile(file) as archive:
            return any(map(_EXPORT_MEMBER.search, archive.namelist()))


class Unpacker:
    """Make one for each file: it holds the limits over all that is inside it."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._members = 0
        self._unpacked = 0

    def sources(self, path: Path, file: IO[bytes], on_read: OnRead, depth: int = 0) -> Generator[Source, None, None]:
        signature = file.read(4)
        if signature in _ZIP_SIGNATURES:
            yield from self._unzip(path, file, on_read, depth + 1)
            return
        if signature == _ZSTD_SIGNATURE:
            packed_size = file.seek(0, os.SEEK_END)
            file.seek(0)
            file = cast(IO[bytes], zstd.ZstdFile(file))
            size = file.seek(min(_most_from(packed_size), UNPACKED_BYTES) + 1)  # stops at the end
            self._count(size, packed_size)
            on_read = _scaled(on_read, 0, packed_size, size)
        with closing(Source(path, file, on_read)) as source:
            yield source

    def _unzip(self, path: Path, file: IO[bytes], on_read: OnRead, depth: int) -> Iterator[Source]:
        if depth > NESTING:
            raise MnemoError(f"the zips are nested more than {NESTING} deep; unpack the outer ones first")
        if depth == 1:
            yield from self._members_of(path, file, on_read, depth)
            return
        # A zip is read out of order, and each step back in a packed stream would unpack it again from its start.
        with TemporaryFile() as copy:
            file.seek(0)
            shutil.copyfileobj(file, copy)
            yield from self._members_of(path, copy, on_read, depth)

    def _members_of(self, path: Path, file: IO[bytes], on_read: OnRead, depth: int) -> Iterator[Source]:
        _check_members(_declared_members(file))
        with zipfile.ZipFile(file) as archive:
            self._members += len(archive.infolist())
            _check_members(self._members)
            wanted = _wanted(archive)
            for member in wanted:
                _check_readable(member)
                self._count(member.file_size, member.compress_size)  # zipfile never gives more than is declared
            for member in wanted:
                on_member_read = _scaled(on_read, member.header_offset, member.compress_size, member.file_size)
                with archive.open(member) as inner:
                    yield from self.sources(path / member.filename.lstrip("/"), inner, on_member_read, depth)

    def _count(self, size: int, packed_size: int) -> None:
        self._unpacked += size
        if self._unpacked > UNPACKED_BYTES:
            raise MnemoError(f"it unpacks to more than {UNPACKED_BYTES:,} bytes; unpack it and import the result")
        if size > _most_from(packed_size) or self._unpacked > _most_from(self._size):
            raise MnemoError(f"it unpacks to more than {RATIO} times its size, which no real export does")


def _most_from(packed_size: int) -> int:
    return max(SMALL_BYTES, RATIO * packed_size)


def _scaled(on_read: OnRead, offset: int, packed_size: int, size: int) -> OnRead:
    return lambda position: on_read(offset + packed_size * position // max(size, 1))


def _declared_members(file: IO[bytes]) -> int:
    """The count in a large zip's end record. zipfile would load the whole list before it could be counted."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - 1024))
    _, found, record = file.read().rpartition(b"PK\x06\x06")
    return int.from_bytes(record[28:36], "little") if found else 0


def _check_members(count: int) -> None:
    if count > MEMBERS:
        raise MnemoError(f"the zip has more than {MEMBERS:,} members; unpack it and import the folder")


def _check_readable(member: zipfile.ZipInfo) -> None:
    if member.flag_bits & 1:
        raise MnemoError("the zip has a password; unpack it and import the folder")
    # With the other methods, zipfile puts no bound on what one read unpacks.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise MnemoError("the zip is packed by a method other than deflate; unpack it and import the folder")


def _wanted(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    folders: dict[PurePosixPath, dict[str, zipfile.ZipInfo]] = {}
    for member in archive.infolist():
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if not member.filename.endswith("/") and names.SKIPPED_FOLDERS.isdisjoint(path.parts):
            folders.setdefault(path.parent, {})[path.name] = member
    wanted = [
        member
        for members in folders.values()
        for name, member in members.items()
        if (names.EXPECTED.fullmatch(name) or names.POSSIBLE.fullmatch(name))
        and not names.is_passed_over(name, members)
    ]
    return sorted(wanted, key=lambda member: member.header_offset)  # so that progress is steady
