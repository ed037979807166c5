"""A file's bytes: unpacked, and turned into UTF-8 if they are text."""

import os
import re
import stat
from dataclasses import dataclass
from importlib import import_module
from io import BytesIO
from typing import IO

from ported.errors import InputError

MOST_BYTES = 4 << 30

_PACKERS = {b"\x1f\x8b": "gzip", b"BZh91AY": "bz2", b"\xfd7zXZ": "lzma"}
# Western text has no long runs of accented letters, nor pieces of UTF-8.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[\xc2\xc3][\x80-\xbf]")


@dataclass(frozen=True)
class Source:
    """Bytes, and the file that holds exactly these, if there is one."""

    content: bytes
    path: str | None = None
    guesses: tuple[str, ...] = ()

    def as_utf8(self, encoding: str | None) -> "Source":
        """Return the same text in UTF-8."""
        source = self
        if encoding or not _is_utf8(self.content):
            guesses = ()
            if not encoding:
                encoding = _find_encoding(self.content)
                guesses = (f"encoding {encoding}",)
            try:
                source = Source(self.content.decode(encoding).encode(), None, guesses)
            except (LookupError, ValueError) as error:
                raise InputError(f"it cannot be read in encoding {encoding!r}: {error}") from None
        if (at := source.content.find(b"\0")) >= 0:
            line = source.content.count(b"\n", 0, at) + 1
            raise InputError(
                f"line {line} has a NUL byte, so this is no text, .xlsx, .mat or R file;"
                " if it is UTF-16 without a byte-order mark, set encoding to 'utf-16-le'"
            )
        return source


def read_source(path: str) -> Source:
    """Read a file or a pipe, unpacking gzip, bzip2 and xz."""
    try:
        with open(path, "rb") as stream:
            status = os.fstat(stream.fileno())
            regular = stat.S_ISREG(status.st_mode)
            _check_size(status.st_size)
            content = stream.read() if regular else _read_within_limit(stream)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    except InputError:
        raise
    except ValueError as error:  # A NUL in the name.
        raise InputError(str(error)) from None
    for start, packer in _PACKERS.items():
        if content.startswith(start):
            try:
                return Source(_read_within_limit(import_module(packer).open(BytesIO(content))))
            except Exception as error:  # Each packer has error types of its own.
                raise InputError(f"it cannot be unpacked: {error}") from None
    return Source(content, os.path.abspath(path) if regular else None)


def _read_within_limit(stream: IO[bytes]) -> bytes:
    whole = BytesIO()
    while piece := stream.read(1 << 24):
        whole.write(piece)
        _check_size(whole.tell())
    return whole.getvalue()


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"it is larger than the limit of {MOST_BYTES >> 30} GiB")


def _is_utf8(content: bytes) -> bool:
    try:
        return content.isascii() or bool(content.decode())
    except UnicodeDecodeError:
        return False


def _find_encoding(content: bytes) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=["utf_16", "cp1252"], threshold=100).best()
    if match is None or (match.encoding == "cp1252" and _NOT_WESTERN.search(content)):
        raise InputError(
            "it is no .xlsx, .mat or R file, nor text in UTF-8, UTF-16 or Windows-1252;"
            " save it as UTF-8, or set encoding"
        )
    return match.encoding
