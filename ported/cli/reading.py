"""The options of every command that reads a table."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
_OPTIONS = [
    click.option("--variable", metavar="NAME", help="The variable or sheet, if there are several."),
    click.option("--encoding", metavar="NAME", help="A text file's encoding, such as cp1250."),
    click.option(
        "--separator",
        metavar="MARK",
        callback=lambda _context, _option, mark: _SEPARATORS.get(mark, mark),
        help="Between cells: , ; | tab or space.",
    ),
    click.option("--decimal", metavar="MARK", help="The decimal mark: . or ,"),
    click.option("--heading/--no-heading", default=None, help="Whether columns have names."),
]


def reading_options(command: Command) -> Command:
    """Add the keyword arguments of `read_table`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def what_was_read(path: str, table: Any) -> str:
    """Say how large a table is, and what was guessed about its file."""
    size = f"{len(table):,} rows, {table.shape[1]:,} columns"
    return f"Read {path}: " + "; ".join([size, *table.attrs["guesses"]])
