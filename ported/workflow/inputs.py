"""Reading the files that a fit starts from."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ported._base.text import counted
from ported.files.options import Options
from ported.files.spreadsheet import has_row_names
from ported.files.tables import read_table, read_with
from ported.workflow.roles import Roles, assign_roles


def read_roles(path: str, variable: str | None, reading: Mapping[str, Any], **roles: Any) -> Roles:
    """Read a table with `read_table`'s options, and give it the roles that `assign_roles` takes.

    Columns that the fit will not use may hold anything.
    """
    used = _named(roles, "features", "side", "target", "weights") if roles.get("features") else None
    options = Options(**reading, used=used, ignored=_named(roles, "ignore", "group"))
    return assign_roles(read_with(path, variable, options), **roles, labels=options.text_columns)


def _named(roles: Mapping[str, Any], *wanted: str) -> tuple[str, ...]:
    """Before the table is read, a name with commas may be one column or several."""
    names: list[str] = []
    for role in wanted:
        given: str | Sequence[str] = roles.get(role) or ()
        names += [given] if isinstance(given, str) else given
    return tuple(part.strip() for name in names for part in (name, *name.split(",")))


def read_costs(path: str, variable: str | None = None) -> pd.DataFrame:
    """Read a table of costs, labelled by class on both axes."""
    table = read_table(path, variable)
    texts = table.select_dtypes("category").columns.tolist()
    return table.set_index(texts[0]) if texts and not has_row_names(table) else table


def size_and_guesses(table: pd.DataFrame) -> str:
    """Say how large a table is, and what was guessed about its file."""
    size = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
    return "; ".join([size, *table.attrs["guesses"]])
