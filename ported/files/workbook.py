"""Excel workbooks."""

from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

import numpy as np
import pandas as pd

from ported._base.text import label_text
from ported.files.cell_table import build_table, layout_of
from ported.files.cells import RawColumn, as_cells, decimal_mark, tidy
from ported.files.guarded import guarded
from ported.files.layout import SAMPLE_ROWS
from ported.files.options import Options
from ported.files.sheets import Sheet, read_sheet


def read_workbook(content: bytes, variable: str | None, options: Options) -> pd.DataFrame:
    """Read the sheet that `variable` names, or the only one with a table."""
    sheet = guarded("workbook", len(content), read_sheet, content, variable)
    filled = [
        place
        for place, row in enumerate(sheet.rows)
        if any(tidy(cell) if isinstance(cell, str) else True for cell in row)
    ]
    sample = [[tidy(_text(cell)) for cell in sheet.rows[place]] for place in filled[:SAMPLE_ROWS]]
    layout = layout_of(sample, options)
    places: Sequence[int] = filled[layout.start :]
    _fill_merged(sheet, places[0])
    if options.trained:  # An empty row keeps its place.
        places = range(filled[layout.start - 1] + 1 if layout.start else places[0], places[-1] + 1)
    rows = [sheet.rows[place] for place in places]
    typed = [[cell.strip() for cell in row if isinstance(cell, str)] for row in rows[:SAMPLE_ROWS]]
    decimal = options.decimal or decimal_mark(typed, known=options.known.decimal)
    columns = [
        _column(cells, decimal or ".", as_text=options.keeps_spelling(name))
        for name, cells in zip(layout.names, zip(*rows, strict=True), strict=True)
    ]

    def row_name(position: int) -> str:
        return f"row {position + 1} (row {sheet.first_row + places[position]} of the sheet)"

    return build_table(columns, layout, options, decimal, row_name)


def _fill_merged(sheet: Sheet, top: int) -> None:
    """Give every cell of a merged range its value, from the row `top` down."""
    for rows, columns in sheet.merged:
        block = sheet.rows[rows] if rows.start >= top else []
        for row in block:
            row[columns] = block[0][columns][:1] * len(row[columns])


def _column(cells: tuple[Any, ...], decimal: str, as_text: bool) -> RawColumn:
    if as_text or not set(map(type, cells)) <= {int, float}:
        return as_cells([_text(cell, "." if as_text else decimal) for cell in cells])
    values = np.array(cells, dtype=np.float64)
    whole = (values == np.floor(values)) & (np.abs(values) < 2**53)
    return values.astype(np.int64) if whole.all() else values


def _text(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, float):
        return label_text(cell).replace(".", decimal)
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return str(cell)
