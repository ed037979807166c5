"""The cells of a workbook's sheet. This runs in a guarded process, so it imports little."""

from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook

from ported.files.options import choose


class Sheet(NamedTuple):
    """The used part of a sheet. A cell with an error, such as #DIV/0!, is empty."""

    rows: list[list[Any]]
    first_row: int
    """As the spreadsheet numbers it."""
    merged: list[tuple[slice, slice]]
    """The rows and columns of each merged range, whose value only its first cell has."""


def read_sheet(content: bytes, variable: str | None) -> Sheet:
    """Read the sheet that `variable` names, or the only one with a table."""
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    is_excel = not content.startswith(b"mimetype", 30)  # calamine sees no merged cells in .ods.
    load = partial(book.get_sheet_by_name, load_merged_cells=is_excel)
    names = [variable] if variable in book.sheet_names else book.sheet_names
    sheets = {name: sheet for name in names if (sheet := load(name)).start}
    tables = {name: sheet for name, sheet in sheets.items() if not _is_note(sheet)}
    chosen: Any = choose("sheet", tables or sheets, variable)
    top, left = chosen.start
    merged = [
        (slice(first_row - top, last_row - top + 1), slice(first - left, last - left + 1))
        for (first_row, first), (last_row, last) in chosen.merged_cell_ranges or ()
        if first_row >= top and first >= left
    ]
    return Sheet(chosen.to_python(), top + 1, merged)


def _is_note(sheet: Any) -> bool:
    """Whether the sheet is one column of remarks."""
    return sheet.width == 1 and all(isinstance(cell, str) for (cell,) in sheet.to_python())
