"""Putting a table together from the columns of a text file or a sheet."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import InputError, unknown_name
from ported.files.cells import (
    QUOTED_NA,
    distinct_cells,
    is_number,
    lookalikes,
    name_of,
    tidy,
    tidy_all,
    typed_column,
)
from ported.files.layout import Layout, Row
from ported.files.options import Options, listed

# What pandas and readr call a column of row names.
_ROW_NAME_HEADINGS = ("", "Unnamed: 0", "...1")
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|all):?")
_LEVELS_EXAMINED = 1000


def build_table(
    columns: list[pd.Series],
    layout: Layout,
    options: Options,
    decimal: str,
    row_name: Callable[[int], str],
) -> pd.DataFrame:
    """Assemble columns that are numbers already, or still cells. `row_name` serves errors."""
    names, heading = layout.names, layout.heading
    guesses = layout.guesses + ["decimal comma"] * (decimal == "," and not options.decimal)
    for name in options.text_columns:
        if name not in names and options.trained is None:
            raise unknown_name("column in text_columns", name, names)

    def place(name: str, row: int) -> str:
        return f"{row_name(row)}, column {name!r}"

    index = None
    if heading and not layout.literal and _are_row_names(columns[0], heading):
        index = _row_names(columns[0], names[1:])
        guesses.append("row names in the first column")
    table: dict[str, Any] = {}
    for i in range(index is not None, len(names)):
        name, column, as_text = names[i], columns[i], names[i] in options.text_columns
        if as_text and layout.literal:
            column = np.array(_texts(column), dtype=object)
        elif column.dtype.kind not in "iuf":
            grouped = options.decimal is not None
            as_text |= not options.uses(name)
            column = typed_column(column, decimal, grouped, as_text, partial(place, name))
            if isinstance(column, pd.Categorical) and not as_text:
                guesses += _doubts(name, column.categories[:_LEVELS_EXAMINED].tolist())
        if _is_filler(column, heading[i] if heading else None, last=0 < i == len(names) - 1):
            continue
        if name in table:
            raise InputError(f"two columns are called {name!r}; rename one")
        table[name] = column
    frame = pd.DataFrame(table, copy=False)
    if frame.empty:
        raise InputError("it holds no data")
    if index is not None:
        frame.index = index
    if _ends_in_totals(frame):
        raise InputError(f"{row_name(len(frame) - 1)} holds totals, not an observation; remove it")
    frame.attrs["guesses"] = guesses
    frame.attrs["text_columns"] = [k for k, v in table.items() if isinstance(v, pd.Categorical)]
    return frame


def are_row_numbers(index: pd.Index, headings: Iterable[str] = ()) -> bool:
    """Whether these row names only count the rows, from 0 or 1, and name no classes."""
    if not len(index) or str(index[0]) not in ("0", "1"):
        return False
    counted = np.arange(int(index[0]), int(index[0]) + len(index))
    if index.dtype.kind in "iu":
        return np.array_equal(index, counted)
    return not set(index) <= set(headings) and index.tolist() == list(map(str, counted.tolist()))


def _ends_in_totals(frame: pd.DataFrame) -> bool:
    cells = [frame.index[-1], *frame.iloc[-1]]
    if len(frame) < 3 or not any(isinstance(c, str) and _TOTAL.fullmatch(c) for c in cells):
        return False
    numbers = frame.select_dtypes("number")
    last = numbers.iloc[-1]
    return bool((np.isclose(numbers.iloc[:-1].sum(), last, rtol=1e-3, atol=0) & (last != 0)).any())


def _doubts(name: str, levels: list[str]) -> list[str]:
    doubts = [f"column {name!r} holds labels, not numbers"] * any(map(is_number, levels))
    if alike := lookalikes(levels):
        doubts.append(f"{listed(alike)} are different labels in column {name!r}")
    return doubts


def _is_filler(column: Any, heading: str | None, last: bool) -> bool:
    """Whether a column without a heading is empty, or only counts the rows."""
    if heading is None:
        return last and pd.isna(column).all()
    if heading not in _ROW_NAME_HEADINGS:
        return False
    return pd.isna(column).all() or (len(column) > 2 and are_row_numbers(pd.Index(column)))


def _are_row_names(column: pd.Series, heading: Row) -> bool:
    cells = distinct_cells(column)
    if len(heading) < 2 or (cells and not any(map(tidy, cells))):
        return False
    if heading[0] in _ROW_NAME_HEADINGS:
        return True
    if heading[0] == "Row":  # MATLAB's writetable.
        return len(cells) == len(column)
    # A cost matrix has the same names on both axes, whatever its corner says.
    others = sorted(map(name_of, filter(None, heading[1:])))
    return len(column) == len(others) and sorted(_texts(column)) == others


def _row_names(column: pd.Series, headings: list[str]) -> pd.Index:
    if column.dtype.kind in "iu" and len(column) > len(headings):
        index = pd.Index(column.to_numpy(), copy=False)
    else:
        index = pd.Index(_texts(column))
    return pd.RangeIndex(len(index)) if are_row_numbers(index, headings) else index


def _texts(column: pd.Series) -> list[str]:
    texts = tidy_all(list(map(str, column.tolist())))
    return list(map(name_of, texts)) if QUOTED_NA in texts else texts
