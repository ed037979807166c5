"""The options of every command that reads a table."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import click

from ported._base.errors import InputError
from ported.files.options import USER_OPTIONS

Command = TypeVar("Command", bound=Callable[..., Any])

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}
_DETAILS: dict[str, dict[str, Any]] = {
    "separator": {
        "metavar": "MARK",
        "callback": lambda _context, _option, mark: _SEPARATORS.get(mark, mark),
    },
    "decimal": {"metavar": "MARK"},
    "heading": {"default": None},
    "date_order": {"metavar": "dmy|mdy|ymd"},
    "class_level": {"metavar": "N"},
    "missing": {"metavar": "MARK"},
}


def reading_options(command: Command) -> Command:
    """Add the keyword arguments of `read_table`."""
    for option in reversed(USER_OPTIONS):
        flag = "--" + option.name.replace("_", "-")
        if True in option.metadata["choices"]:
            flag += f"/--no-{option.name}"
        details = _DETAILS.get(option.name, {"metavar": "NAME"})
        add = click.option(
            flag, multiple=option.default == (), help=option.metadata["help"], **details
        )
        command = add(command)
    add = click.option(
        "--variable",
        metavar="NAME",
        help="The variable or sheet, if there are several; or write FILE:NAME.",
    )
    return add(command)


def file_and_variable(path: str | None, variable: str | None = None) -> tuple[str, str | None]:
    """Split FILE:NAME, which picks from a workspace or workbook as --variable does."""
    file, _, name = (path := path or "").rpartition(":")
    if os.path.exists(path) or not os.path.isfile(file):
        return path, variable
    if variable is not None:
        raise InputError("give FILE:NAME or --variable, not both")
    return file, name


def what_was_read(path: str, table: Any) -> str:
    """Name a file, with its size and what was guessed about it."""
    from ported.workflow.inputs import size_and_guesses

    return f"Read {'standard input' if path == '-' else path}: {size_and_guesses(table)}"
