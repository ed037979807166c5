"""Writing a file whole or not at all."""

import os
import shutil
import sys
from pathlib import Path

from ported._base.errors import InputError

_MOST_LINKS = 40


def write_whole(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file at `path` in one step. Text is written as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if (descriptor := _descriptor(Path(path))) is not None:
            sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif os.path.exists(path) and not os.path.isfile(path):  # A pipe cannot be replaced.
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _descriptor(path: Path) -> int | None:
    """Return the open descriptor behind a name such as /dev/stdout, whose file the shell owns."""
    for _ in range(_MOST_LINKS):
        if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
            return int(path.name)
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".ported-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
