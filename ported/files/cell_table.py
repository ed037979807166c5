"""Putting a table together from the cells of a text file or a sheet."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported.files.cells import QUOTED_NA, Cells, RawColumn, cell_values, lookalikes, name_of
from ported.files.column_typing import Typist
from ported.files.layout import Layout, Row, find_layout
from ported.files.names import are_row_numbers, check_new
from ported.files.options import Options, listed
from ported.files.reading import Reading
from ported.files.trained import Trained
from ported.model.text_values import MISSING, is_number, is_word, shows_groups, without_unit

# What pandas and readr call a column of row names.
_ROW_NAME_HEADINGS = ("", "Unnamed: 0", "...1")
_TOTAL = re.compile(r"(?i)((grand )?totals?|sum|all):?")
_LEVELS_EXAMINED = 1000


def layout_of(rows: list[Row], options: Options) -> Layout:
    """Find the table in a sample of tidy rows, none of them blank."""
    find = options.trained.layout if options.trained else find_layout
    if marks := set(filter(is_word, options.missing)):
        rows = [["NA" if cell in marks else cell for cell in row] for row in rows]
    return find(rows, options.heading)


def build_table(
    columns: list[RawColumn],
    layout: Layout,
    options: Options,
    decimal: str | None,
    row_name: Callable[[int], str],
) -> pd.DataFrame:
    """Assemble columns that are numbers already, or still cells. `row_name` serves errors."""
    names, heading, trained = layout.names, layout.heading, options.trained
    guesses = layout.guesses + ["decimal comma"] * (decimal == "," and not options.decimal)
    index = None
    is_feature = trained and heading and heading[0] in trained.names
    if heading and not layout.literal and not is_feature and _are_row_names(columns[0], heading):
        index = _row_names(columns[0], names[1:])
        guesses.append("row names in the first column")
    kept = [
        i
        for i in range(index is not None, len(names))
        if not _is_filler(columns, heading, i, trained)
    ]
    names, columns = [names[i] for i in kept], [columns[i] for i in kept]
    if trained:
        is_named = True if heading else options.heading
        names = trained.renamed(names, is_named, lambda i: cell_values(columns[i]), guesses)
    typist = Typist(options, decimal or ".", row_name, _is_grouped(columns, options, decimal))
    table: dict[str, Any] = {}
    is_wide = len(names) > len(columns[0]) if columns else False  # Then one block is far quicker.
    for name, column in zip(names, columns, strict=True):
        check_new(name, table)
        if layout.literal and name in options.text_columns:
            table[name] = np.array(_texts(column), dtype=object)
        else:
            table[name] = typist.typed(name, column) if isinstance(column, Cells) else column
    frame = pd.DataFrame(table, copy=is_wide)
    if frame.empty:
        raise InputError("it holds no data")
    if index is not None:
        frame.index = index
    texts = [name for name, column in table.items() if isinstance(column, pd.Categorical)]
    if _ends_in_totals(frame, [c[len(frame) - 1] for c in table.values() if c.dtype.kind == "O"]):
        raise InputError(f"{row_name(len(frame) - 1)} holds totals, not an observation; remove it")
    for name in texts:
        if options.uses(name) and not options.holds_labels(name):
            guesses += _doubts(name, table[name].categories[:_LEVELS_EXAMINED].tolist())
    reading = Reading(
        heading=heading is not None,
        titles=layout.start > (heading is not None),
        decimal=decimal,
        grouped=typist.grouped,
        date_orders=typist.date_orders,
    )
    frame.attrs = {"guesses": guesses, "text_columns": texts, "reading": reading.to_json()}
    if typist.spellings:
        frame.attrs["spellings"] = typist.spellings
    return frame


def _is_grouped(columns: list[RawColumn], options: Options, decimal: str | None) -> bool:
    """Whether the caller, the training data or some cell vouches for thousands separators."""
    if options.decimal or (options.known.grouped and options.known.decimal == decimal):
        return True
    texts = (each.tidied for each in columns if isinstance(each, Cells) and not each.are_ids)
    cells = (without_unit(cell) for each in texts for cell in each[:_LEVELS_EXAMINED])
    return decimal is not None and shows_groups(cells, decimal)


def _ends_in_totals(frame: pd.DataFrame, last_labels: list[Any]) -> bool:
    cells = [frame.index[-1], *last_labels]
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


def _is_filler(
    columns: list[RawColumn], heading: Row | None, place: int, trained: Trained | None
) -> bool:
    """Whether a column without a heading is empty, or only counts the rows."""
    column = columns[place]
    if heading is None:
        is_last = 0 < place == len(columns) - 1
        return is_last and not (trained and trained.has_room(len(columns))) and _is_empty(column)
    if heading[place] not in _ROW_NAME_HEADINGS:
        return False
    return _is_empty(column) or (len(column) > 2 and are_row_numbers(pd.Index(cell_values(column))))


def _is_empty(column: RawColumn) -> bool:
    if isinstance(column, Cells):
        return MISSING.issuperset(column.tidied)
    return bool(np.isnan(column).all())


def _are_row_names(column: RawColumn, heading: Row) -> bool:
    if len(heading) < 2 or (isinstance(column, Cells) and not any(column.tidied)):
        return False
    if heading[0] in _ROW_NAME_HEADINGS:
        return True
    if heading[0] == "Row":  # MATLAB's writetable.
        return isinstance(column, Cells) and len(set(column.texts)) == len(column)
    # A cost matrix has the same names on both axes, whatever its corner says.
    others = sorted(map(name_of, filter(None, heading[1:])))
    return len(column) == len(others) and sorted(_texts(column)) == others


def _row_names(column: RawColumn, headings: list[str]) -> pd.Index:
    if not isinstance(column, Cells) and column.dtype.kind in "iu" and len(column) > len(headings):
        index = pd.Index(column, copy=False)
    else:
        index = pd.Index(_texts(column))
    return pd.RangeIndex(len(index)) if are_row_numbers(index, headings) else index


def _texts(column: RawColumn) -> list[str]:
    texts = list(map(str, cell_values(column).tolist()))
    return list(map(name_of, texts)) if QUOTED_NA in texts else texts
