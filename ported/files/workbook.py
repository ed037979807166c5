"""Excel workbooks."""

from datetime import datetime, time
from io import BytesIO
from typing import Any
from zipfile import ZipFile, is_zipfile

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook

from ported.files.cells import as_cells, decimal_mark, is_number, tidy
from ported.files.dataset import number_name
from ported.files.layout import SAMPLE_ROWS, find_layout
from ported.files.options import Options, choose
from ported.files.table_building import build_table


def read_workbook(content: bytes, variable: str | None, options: Options) -> pd.DataFrame:
    """Read the sheet that `variable` names, or the only one with a table."""
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    names = [variable] if variable in book.sheet_names else book.sheet_names
    sheets = {name: sheet for name in names if (sheet := book.get_sheet_by_name(name)).start}
    tables = {name: sheet for name, sheet in sheets.items() if not _is_note(sheet)}
    chosen: Any = choose("sheet", tables or sheets, variable)
    numbered = [
        (number, row)
        for number, row in enumerate(chosen.to_python(), chosen.start[0] + 1)
        if any(tidy(cell) if isinstance(cell, str) else True for cell in row)
    ]
    rows = [row for _, row in numbered]
    sample = [[tidy(_text(cell)) for cell in row] for row in rows[:SAMPLE_ROWS]]
    layout = find_layout(sample, options.heading)
    typed = [
        [c.strip() for c in row if isinstance(c, str)] for row in rows[layout.start : SAMPLE_ROWS]
    ]
    decimal = options.decimal or decimal_mark(typed) or "."
    columns = [
        _column(cells, decimal, as_text=name in options.text_columns)
        for name, cells in zip(layout.names, zip(*rows[layout.start :], strict=True), strict=True)
    ]

    def row_name(position: int) -> str:
        return f"row {position + 1} (row {numbered[layout.start + position][0]} of the sheet)"

    frame = build_table(columns, layout, options, decimal, row_name)
    if frame.isna().any(axis=None) and _has_error_cells(content):
        frame.attrs["guesses"].append("cells with errors such as #DIV/0! are missing values")
    return frame


def _is_note(sheet: Any) -> bool:
    """Whether the sheet is one column of remarks."""
    return sheet.width == 1 and not any(is_number(_text(row[0])) for row in sheet.to_python())


def _has_error_cells(content: bytes) -> bool:
    # calamine hands such a cell over as an empty one.
    if not is_zipfile(BytesIO(content)):
        return False
    with ZipFile(BytesIO(content)) as archive:
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        return any(b' t="e"' in archive.read(name) for name in sheets)


def _column(cells: tuple[Any, ...], decimal: str, as_text: bool) -> pd.Series:
    if as_text or not set(map(type, cells)) <= {int, float}:
        return as_cells([_text(cell, "." if as_text else decimal) for cell in cells])
    values = np.array(cells, dtype=np.float64)
    whole = (values == np.floor(values)) & (np.abs(values) < 2**53)
    return pd.Series(values.astype(np.int64) if whole.all() else values)


def _text(cell: Any, decimal: str = ".") -> str:
    if isinstance(cell, float):
        return number_name(cell).replace(".", decimal)
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return str(cell)
