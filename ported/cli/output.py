"""Results go to standard output or a file, and remarks to standard error."""

import sys

import click

from ported._base.errors import InputError
from ported._base.text import encodable


def remark(text: str) -> None:
    """Tell the user something, without disturbing a pipe."""
    click.echo(text, err=True)


def deliver(content: str | bytes, output: str | None = None) -> None:
    """Print the content, or write it to a file whole or not at all. Text is always UTF-8."""
    from ported.files.atomic import write_whole

    data = encodable(content).encode() if isinstance(content, str) else content
    if output is None or output == "-":
        _print_whole(data)
    else:
        write_whole(output, data)


def _print_whole(data: bytes) -> None:
    if sys.stdout is None:
        raise InputError("cannot write to standard output: it is closed")
    sys.stdout.flush()
    rest = memoryview(data)
    while rest:  # Unbuffered, a stream may take only a part, and says so only by its count.
        if (count := sys.stdout.buffer.write(rest)) is None:
            raise InputError("cannot write to standard output: it is full, and does not wait")
        rest = rest[count:]
    sys.stdout.buffer.flush()
