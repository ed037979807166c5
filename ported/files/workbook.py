"""Excel workbooks."""

from datetime import datetime, time
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook

from ported.files.cells import tidy
from ported.files.layout import SAMPLE_ROWS, build_table, find_layout
from ported.files.options import Options, choose


def read_workbook(content: bytes, variable: str | None, options: Options) -> pd.DataFrame:
    """Read the sheet that `variable` names, or the only one with cells."""
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    names = [variable] if variable in book.sheet_names else book.sheet_names
    sheets = {name: book.get_sheet_by_name(name) for name in names}
    sheet = choose("sheet", {name: each for name, each in sheets.items() if each.start}, variable)
    numbered = [
        (number, row)
        for number, row in enumerate(sheet.to_python(), sheet.start[0] + 1)
        if any(tidy(cell) if isinstance(cell, str) else True for cell in row)
    ]
    rows = [row for _, row in numbered]
    layout = find_layout(
        [[tidy(_text(c)) for c in row] for row in rows[:SAMPLE_ROWS]], options.heading
    )
    columns = [
        _column(cells, as_text=name in options.text_columns)
        for name, cells in zip(layout.names, zip(*rows[layout.start :], strict=True), strict=True)
    ]
    return build_table(
        columns,
        layout,
        options,
        options.decimal or ".",
        lambda row: f"row {row + 1} (row {numbered[layout.start + row][0]} of the sheet)",
    )


def _column(cells: tuple[Any, ...], as_text: bool) -> pd.Series:
    if as_text or not set(map(type, cells)) <= {int, float}:
        return pd.Series(list(map(_text, cells)), dtype=object)
    values = np.array(cells, dtype=np.float64)
    whole = (values == np.floor(values)) & (np.abs(values) < 2**53)
    return pd.Series(values.astype(np.int64) if whole.all() else values)


def _text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime) and cell.time() == time():
        cell = cell.date()
    return str(cell)
