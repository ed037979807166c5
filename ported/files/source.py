"""A file's bytes: unpacked, and turned into UTF-8 if they are text."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from io import BytesIO
from mmap import ACCESS_READ, mmap
from typing import IO

import numpy as np
from charset_normalizer import from_bytes

from ported._base.checks import Array
from ported._base.errors import InputError

FilePath = str | os.PathLike[str]

MOST_BYTES = 4 << 30

_BLOCK = 1 << 18
_LARGE = 1 << 22  # A larger file is mapped, never copied, and its start tells its encoding.
_PACKERS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}


@dataclass(frozen=True)
class Source:
    """Bytes, and the file that holds exactly these, if there is one."""

    content: bytes | mmap
    path: str | None = None
    guesses: tuple[str, ...] = ()

    def has(self, *pieces: bytes) -> bool:
        """Whether all these occur. Put single bytes first, as they are found far sooner."""
        return all(self.content.find(piece, 0) >= 0 for piece in pieces)

    def blocks(self, start: int = 0, overlap: int = 0) -> Iterator[Array]:
        """Yield the bytes as arrays that are small enough to stay in the processor's cache."""
        characters = np.frombuffer(self.content, np.uint8)
        return (
            characters[at : at + _BLOCK + overlap] for at in range(start, len(characters), _BLOCK)
        )

    def open(self) -> IO[bytes]:
        """A stream of the bytes, which does not copy them."""
        if self.path and isinstance(self.content, mmap):
            return open(self.path, "rb")
        return BytesIO(self.content)

    def as_utf8(self, encoding: str | None) -> "Source":
        """Return the same text in UTF-8. A file that is in UTF-8 is left for pandas to decode."""
        content = self.content
        between_letters = (at for at in range(_LARGE, len(content), 2) if content[at] < 128)
        # With a sample of one letter, an encoding wins by fitting the bytes, not by looking likely.
        match = from_bytes(
            content[: next(between_letters, None)],
            steps=1,
            chunk_size=1,
            threshold=100,
            cp_isolation=[encoding] if encoding else ["utf_8", "utf_16", "cp1252"],
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise wrong_encoding(encoding or "UTF-8, UTF-16 or Windows-1252")
        if match.encoding == "utf_8":
            return self
        try:
            text = str(content, match.encoding)
        except UnicodeDecodeError:
            raise wrong_encoding(match.encoding) from None
        return Source(text.encode(), None, () if encoding else (f"encoding {match.encoding}",))


def wrong_encoding(tried: str) -> InputError:
    """Build the error for bytes that are no text in this encoding."""
    return InputError(
        f"it is no .xlsx, .mat or R file, nor text in {tried}; save it as UTF-8, or set encoding"
    )


def path_text(path: FilePath) -> str:
    """Return a path as text, with the home folder in place of ~."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path must be a file's name, not {type(path).__name__}")
    if "\0" in (name := os.fsdecode(path)):
        raise InputError("path has a NUL character")
    return os.path.expanduser(name)


@contextmanager
def naming(path: FilePath) -> Iterator[str]:
    """Give the path as text, and put it before the message of any `InputError`."""
    name = path_text(path)
    try:
        yield name
    except InputError as error:
        raise InputError(f"cannot read {name}: {error}") from None


def read_source(path: str) -> Source:
    """Read a file or a pipe, unpacking gzip, bzip2 and xz."""
    try:
        with open(path, "rb") as stream:
            status = os.fstat(stream.fileno())
            regular = stat.S_ISREG(status.st_mode)
            _check_size(status.st_size)
            content: bytes | mmap
            if regular and status.st_size > _LARGE:
                content = mmap(stream.fileno(), 0, access=ACCESS_READ)
            else:
                content = _read_within_limit(stream)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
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
