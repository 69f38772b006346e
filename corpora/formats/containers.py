"""Zip and gzip files. Nothing is ever unpacked to disk, so a member's name is only a name."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from typing import IO, Any

import regex

from corpora.formats.decoding import LARGEST_DOCUMENT, MEGABYTE
from corpora.language.errors import InputError, TooLarge, gettext_noop

LARGEST_UNPACKED = 4 * LARGEST_DOCUMENT
MOST_MEMBERS = 5000
_CHUNK = 1 << 16
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, KeyError, ValueError)


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def check_unpacked(size: int, name: str, members: int = 0) -> None:
    if size > LARGEST_UNPACKED or members > MOST_MEMBERS:
        message = gettext_noop(
            "%(name)s is too large: unpacked, it passes %(limit)d MB or %(files)d files."
        )
        raise TooLarge(message, name=name, limit=LARGEST_UNPACKED // MEGABYTE, files=MOST_MEMBERS)


def damaged(name: str) -> InputError:
    return InputError(gettext_noop("%(name)s is damaged, or is locked with a password."), name=name)


def open_zip(content: bytes, name: str) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except DAMAGE as error:
        raise damaged(name) from error
    check_unpacked(
        sum(each.file_size for each in archive.infolist()), name, len(archive.infolist())
    )
    return archive


def read_member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    try:
        with archive.open(member) as file:
            return file.read(archive.getinfo(member).file_size + 1)
    except DAMAGE as error:
        raise damaged(name) from error


def unzipped(content: bytes, name: str) -> bytes:
    """The content itself, unless it is gzip."""
    if not content.startswith(b"\x1f\x8b"):
        return content
    try:
        found = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_UNPACKED + 1)
    except DAMAGE as error:
        raise damaged(name) from error
    check_unpacked(len(found), name)
    return found


def natural_order(name: str) -> str:
    """A key by which 2 comes before 10."""
    return regex.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(lambda: file.read(_CHUNK), b"")


class _Pipe:
    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, content: bytes) -> int:
        self._parts.append(bytes(content))
        return len(content)

    def flush(self) -> None:
        """There is no file behind it."""

    def drain(self) -> list[bytes]:
        parts, self._parts = self._parts, []
        return [b"".join(parts)] if parts else []


def write_zip(
    members: Iterable[tuple[str, Iterable[str]]], is_large: bool = True
) -> Iterator[bytes]:
    """A piece at a time. The same members always give the same bytes.

    Unless it `is_large`, no member may pass 2 GB.
    """
    pipe: Any = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, parts in members:
            with archive.open(name, "w", force_zip64=is_large) as file:
                for part in parts:
                    file.write(part.encode())
                    yield from pipe.drain()
    yield from pipe.drain()
