"""Writing CSV that a spreadsheet shows, and never runs."""

import re
from typing import Any

import pandas as pd

# Signed numbers and bare signs start like formulas, but compute nothing.
_HARMLESS = re.compile(r"[-+]([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?|[-+][-+/]*")


def csv_text(frame: pd.DataFrame, index: bool = False) -> str:
    """Return the table as CSV, with exact floats. With `index`, row names come first, unheaded."""
    names = [_field(name) for name in frame.columns]
    columns = [_fields(column) for _, column in frame.items()]
    if index:
        names.insert(0, "")
        columns.insert(0, _fields(frame.index.to_series()))
    lines = [",".join(names), *map(",".join, zip(*columns, strict=True))]
    # Readers skip a row of empty cells, so it says NA.
    blank = "," * (len(names) - 1)
    return "\n".join(["NA" + line if line == blank else line for line in lines]) + "\n"


def plain_text(cell: str) -> str:
    """Return a cell's text without padding, or without the apostrophe that `csv_text` added."""
    return cell[1:] if cell.startswith("'") and _needs_apostrophe(cell) else cell.strip()


def _needs_apostrophe(text: str) -> bool:
    text = text.lstrip("'")
    formula = text.startswith(("=", "+", "-", "@")) and not _HARMLESS.fullmatch(text)
    return formula or text != text.strip()


def _fields(column: pd.Series) -> list[str]:
    if column.dtype.kind in "fiu" and not column.hasnans:
        return list(map(repr, column.tolist()))
    codes, values = pd.factorize(column)
    fields = [*map(_field, values.tolist()), ""]
    return [fields[code] for code in codes.tolist()]


def _field(value: Any) -> str:
    text = str(value)
    if not isinstance(value, int | float) and _needs_apostrophe(text):
        text = "'" + text
    if text == "NA" or re.search(r"""[",;|\t\r\n]|' *$""", text):
        return '"' + text.replace('"', '""') + '"'
    return text


def has_row_names(table: pd.DataFrame) -> bool:
    """Tell whether a table's index does more than count its rows from 0."""
    return not table.index.equals(pd.RangeIndex(len(table)))
