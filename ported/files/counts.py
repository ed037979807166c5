"""Reading a class-by-value table from a file: telling its labels from its counts."""

from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported.files.names import are_row_numbers
from ported.files.source import naming
from ported.files.tables import read_table

_CLASS_HEADINGS = ("class", "classes", "label", "labels")
_TOTAL_HEADINGS = ("total", "totals", "grand total", "row total", "sum", "all")


def read_counts(path: str, row_names: bool | None, **reading: Any) -> pd.DataFrame:
    """Return the file's counts, with what was guessed on the way in `attrs["guesses"]`.

    Rows of the file that have the same name are added up.
    """
    table = read_table(path, **reading)
    guesses = list(table.attrs["guesses"])
    table = table.drop(columns=table.attrs["annotations"])
    target, weights = table.attrs.get("target"), table.attrs.get("weights")
    weights = 1 if weights is None else table.pop(weights).to_numpy()[:, None]
    table.attrs = {}
    with naming(path):
        if (column := target or _naming_column(table, row_names)) is not None:
            table = table.set_index(column)
            guesses.append(f"row names in column {column!r}")
            if table.index.hasnans:
                row = table.index.isna().argmax() + 1
                raise InputError(f'row {row} has no {column!r}; if it is called NA, write "NA"')
        elif isinstance(table.index, pd.RangeIndex):
            table.index = pd.RangeIndex(1, len(table) + 1)
        counts = _checked(table) * weights
    if not counts.index.is_unique:
        counts = counts.groupby(level=0, sort=False).sum()
        guesses.append("rows of the same name added up")
    counts.attrs["guesses"] = guesses
    return counts


def _naming_column(table: pd.DataFrame, row_names: bool | None) -> Any:
    """Return the heading of the column that names the rows, if there is one."""
    texts = [name for name, kind in table.dtypes.items() if kind.kind not in "biuf"]
    if len(texts) > 1:
        raise InputError(
            f"columns {texts[0]!r} and {texts[1]!r} both hold text, but only one may name the rows"
        )
    first = table.columns[0]
    if texts:
        if texts[0] not in (first, table.columns[-1]) or row_names is False:
            raise InputError(f"column {texts[0]!r} holds text, not counts")
        return texts[0]
    if not isinstance(table.index, pd.RangeIndex):
        return None
    called = [name for name in table.columns if str(name).lower() in _CLASS_HEADINGS]
    at_ends = [name for name in (first, table.columns[-1]) if name in called]
    likeliest = [*at_ends, *called, first][0]
    if row_names is not None:
        return likeliest if row_names else None
    if at_ends:
        return likeliest
    if called or (first != "V1" and len(table) > 3 and are_row_numbers(pd.Index(table[first]))):
        raise InputError(
            f"column {likeliest!r} may number the rows or hold counts;"
            " give --row-names or --no-row-names"
        )
    return None


def _checked(table: pd.DataFrame) -> pd.DataFrame:
    cells = table.to_numpy(np.float64, na_value=np.nan)
    rows, columns = list(map(str, table.index)), list(map(str, table.columns))
    for row, column in np.argwhere(~((cells >= 0) & (cells < np.inf)))[:1]:
        cell = cells[row, column]
        cause = "is missing; write 0 for none" if np.isnan(cell) else f"holds {cell:g}, not a count"
        raise InputError(f"row {rows[row]!r}, column {columns[column]!r} {cause}")
    for place, name in enumerate(columns):
        is_named_total = name.lower() in _TOTAL_HEADINGS and len(columns) > 2
        if is_named_total and np.allclose(2 * cells[:, place], cells.sum(axis=1), 1e-3, 0):
            raise InputError(f"column {name!r} holds totals; remove it")
    return pd.DataFrame(cells, rows, columns)
