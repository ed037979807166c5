"""The options of every command that reads a table."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from ported._base.text import counted
from ported.files.options import USER_OPTIONS, Options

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
        "--variable", metavar="NAME", help="The variable or sheet, if there are several."
    )
    return add(command)


def read_data(path: str, variable: str | None, **given: Any) -> Any:
    """Return a table. With `used` or `ignored`, other columns may have stray words."""
    from ported.files.tables import read_with

    return read_with(path, variable, Options(**given))


def what_was_read(path: str, table: Any) -> str:
    """Say how large a table is, and what was guessed about its file."""
    size = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
    return f"Read {'standard input' if path == '-' else path}: " + "; ".join(
        [size, *table.attrs["guesses"]]
    )
