"""A file's bytes: unpacked, and turned into UTF-8 if they are text."""

import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from io import BytesIO
from mmap import ACCESS_READ, mmap
from typing import IO

import numpy as np

from ported.checks import Array
from ported.errors import InputError

MOST_BYTES = 4 << 30

_BLOCK = 1 << 18
_MAPPED_FROM = 1 << 22
_PACKERS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}
# Western text has no long runs of accented letters, nor pieces of UTF-8.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[\xc2\xc3][\x80-\xbf]")


@dataclass(frozen=True)
class Source:
    """Bytes, and the file that holds exactly these, if there is one."""

    content: bytes | mmap
    path: str | None = None
    guesses: tuple[str, ...] = ()

    def has(self, piece: bytes) -> bool:
        """Whether these bytes occur."""
        return self.content.find(piece, 0) >= 0

    def blocks(self, start: int = 0, overlap: int = 0) -> Iterator[Array]:
        """Yield the bytes as arrays that are small enough to stay in the processor's cache."""
        characters = np.frombuffer(self.content, np.uint8)
        return (
            characters[at : at + _BLOCK + overlap] for at in range(start, len(characters), _BLOCK)
        )

    def open(self) -> IO[bytes]:
        """A stream of the bytes, which does not copy them."""
        return (
            open(self.path, "rb")
            if self.path and isinstance(self.content, mmap)
            else BytesIO(self.content)
        )

    def as_utf8(self, encoding: str | None) -> "Source":
        """Return the same text in UTF-8."""
        source = self
        if encoding or not self._is_utf8():
            guesses: tuple[str, ...] = ()
            if not encoding:
                encoding = _find_encoding(self.content[:])
                guesses = (f"encoding {encoding}",)
            try:
                source = Source(str(self.content, encoding).encode(), None, guesses)
            except (LookupError, ValueError) as error:
                raise InputError(f"it cannot be read in encoding {encoding!r}: {error}") from None
        if (at := source.content.find(b"\0", 0)) >= 0:
            line = source.content[:at].count(b"\n") + 1
            raise InputError(
                f"line {line} has a NUL byte, so this is no text, .xlsx, .mat or R file;"
                " if it is UTF-16 without a byte-order mark, set encoding to 'utf-16-le'"
            )
        return source

    def _is_utf8(self) -> bool:
        try:
            return all(block.max() < 128 for block in self.blocks()) or bool(
                str(self.content, "utf-8")
            )
        except UnicodeDecodeError:
            return False


def read_source(path: str) -> Source:
    """Read a file or a pipe, unpacking gzip, bzip2 and xz."""
    try:
        with open(path, "rb") as stream:
            status = os.fstat(stream.fileno())
            regular = stat.S_ISREG(status.st_mode)
            _check_size(status.st_size)
            content: bytes | mmap
            if regular and status.st_size > _MAPPED_FROM:
                content = mmap(stream.fileno(), 0, access=ACCESS_READ)
            else:
                content = _read_within_limit(stream)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    except InputError:
        raise
    except ValueError as error:  # A NUL in the name.
        raise InputError(str(error)) from None
    for start, packer in _PACKERS.items():
        if content[: len(start)] == start:
            try:
                return Source(_read_within_limit(import_module(packer).open(BytesIO(content))))
            except Exception as error:  # Each packer has error types of its own.
                raise InputError(f"it cannot be unpacked: {error}") from None
    return Source(content, os.path.abspath(path) if regular else None)


def _read_within_limit(stream: IO[bytes]) -> bytes:
    whole = BytesIO()
    while piece := stream.read(_BLOCK):
        whole.write(piece)
        _check_size(whole.tell())
    return whole.getvalue()


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"it is larger than the limit of {MOST_BYTES >> 30} GiB")


def _find_encoding(content: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=["utf_16", "cp1252"], threshold=100).best()
    if match is None or (match.encoding == "cp1252" and _NOT_WESTERN.search(content)):
        raise InputError(
            "it is no .xlsx, .mat or R file, nor text in UTF-8, UTF-16 or Windows-1252;"
            " save it as UTF-8, or set encoding"
        )
    return match.encoding
