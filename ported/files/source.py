"""A file's bytes: unpacked, and turned into UTF-8 if they are text."""

import os
import re
import stat
import sys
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
_LARGE = 1 << 22  # A larger file is mapped, so that no copy of it is kept.
_PACKERS = {
    rb"\x1f\x8b": "gzip",
    rb"BZh[1-9]1AY": "bz2",
    rb"\xfd7zXZ": "lzma",
    rb"\x28\xb5\x2f\xfd": "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}


@dataclass(frozen=True)
class Source:
    """Bytes, and the file that holds exactly these, if there is one."""

    content: bytes | mmap
    path: str | None = None
    guesses: tuple[str, ...] = ()

    def __enter__(self) -> "Source":
        return self

    def __exit__(self, *_: object) -> None:
        # Windows locks a mapped file for as long as anything, even an exception, refers to the map.
        if isinstance(self.content, mmap):
            self.content.close()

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

    def as_utf8(self, encoding: str | None, legacy: str | None = None) -> "Source":
        """Return the same text in UTF-8. Unless named, it is in Unicode or else in `legacy`."""
        legacy = legacy or "cp1252"
        with self.open() as stream:
            content = stream.read()
        # With a sample of one letter, an encoding wins by fitting the bytes, not by looking likely.
        match = from_bytes(
            content,
            steps=1,
            chunk_size=1,
            threshold=100,
            cp_isolation=[encoding] if encoding else ["utf_8", "utf_16", legacy],
            preemptive_behaviour=False,
        ).best()
        if match is None:
            tried = encoding or f"UTF-8, UTF-16 or {legacy}"
            raise InputError(
                f"it is in no known format, nor text in {tried}; save it as UTF-8, or set encoding"
            )
        if match.encoding == "utf_8":
            return Source(content, self.path)
        return Source(
            str(match).encode(), None, () if encoding else (f"encoding {match.encoding}",)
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
        raise InputError(
            f"cannot read {'standard input' if name == '-' else name}: {error}"
        ) from None


def read_source(path: str) -> Source:
    """Read a file or a pipe, unpacking gzip, bzip2, xz and zstd. "-" is standard input."""
    try:
        source = Source(_read_within_limit(sys.stdin.buffer)) if path == "-" else _file(path)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    for start, packer in _PACKERS.items():
        if re.match(start, source.content[:10]):
            try:
                with source, source.open() as stream:
                    return Source(_read_within_limit(import_module(packer).open(stream)))
            except Exception as error:  # Each packer has error types of its own.
                raise InputError(f"it cannot be unpacked: {error}") from None
    return source


def _file(path: str) -> Source:
    with open(path, "rb") as stream:
        status = os.fstat(stream.fileno())
        _check_size(status.st_size)
        if not stat.S_ISREG(status.st_mode):
            return Source(_read_within_limit(stream))
        if status.st_size <= _LARGE:
            return Source(stream.read(), os.path.abspath(path))
        return Source(mmap(stream.fileno(), 0, access=ACCESS_READ), os.path.abspath(path))


def _read_within_limit(stream: IO[bytes]) -> bytes:
    whole = BytesIO()
    while piece := stream.read(_BLOCK):
        whole.write(piece)
        _check_size(whole.tell())
    return whole.getvalue()


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"it is larger than the limit of {MOST_BYTES >> 30} GiB")
