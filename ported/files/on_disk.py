"""A path for the libraries that read only files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ported.files.source import Source


@contextmanager
def on_disk(source: Source) -> Iterator[str]:
    """Give the source's own file, or a copy of what was unpacked or came through a pipe."""
    if source.path:
        yield source.path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        copy.write_bytes(source.content)
        yield str(copy)
