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


def read_data(path: str, variable: str | None, is_used: Callable[[str], bool], **given: Any) -> Any:
    """Return a table. A stray word is an error only in the columns that are used."""
    from ported.files.options import Options
    from ported.files.tables import read_with

    return read_with(path, variable, Options(is_used=is_used, **given))


def has_row_names(table: Any) -> bool:
    """Tell whether a table's index does more than count its rows from 0."""
    import pandas as pd

    return not table.index.equals(pd.RangeIndex(len(table)))


def what_was_read(path: str, table: Any) -> str:
    """Say how large a table is, and what was guessed about its file."""
    size = f"{len(table):,} rows, {table.shape[1]:,} columns"
    return f"Read {path}: " + "; ".join([size, *table.attrs["guesses"]])
