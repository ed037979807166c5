"""Reading a table from a user's file, whichever program saved it."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported.files import irootlab
from ported.files.dataset import Dataset
from ported.files.delimited import DelimitedText
from ported.files.formats import read_contents
from ported.files.layout import find_layout
from ported.files.options import Options
from ported.files.source import FilePath, naming


def read_table(
    path: FilePath,
    variable: str | None = None,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    heading: bool | None = None,
    date_order: str | None = None,
    missing: Iterable[str] = (),
    text_columns: Iterable[str] = (),
    number_columns: Iterable[str] = (),
) -> pd.DataFrame:
    """Read a delimited text, .xlsx, .mat, .rds or .RData file. Its content tells which it is.

    `variable` names the variable or sheet where a file has several. The other options settle what
    is otherwise guessed about text: the `encoding`, the `separator`, the `decimal` mark, whether
    there is a `heading`, and which `text_columns` hold labels although they look like numbers.

    The result's `attrs` has "guesses", "annotations" (columns that describe rows and are no
    features), "text_columns" (whose levels the file gives no order) and, if the file says which
    column is the class, "target".
    """
    lists: list[Any] = [missing, text_columns, number_columns]
    options = Options(encoding, separator, decimal, heading, date_order, *lists)
    return read_with(path, variable, options)


def read_with(path: FilePath, variable: str | None, options: Options) -> pd.DataFrame:
    """Read a table as `read_table` does."""
    if not isinstance(variable, str | None):
        raise InputError(f"variable must be a name, not {variable!r}")
    with naming(path) as name:
        contents = read_contents(name, variable, options, _read_plain_text)
        frame = contents.table() if isinstance(contents, Dataset) else contents
        if frame.empty:
            raise InputError("its table is empty")
    frame.attrs = {"guesses": [], "annotations": [], "text_columns": []} | frame.attrs
    frame.attrs["reading"] = {"width": frame.shape[1]} | frame.attrs.get("reading", {})
    return frame


def _read_plain_text(text: DelimitedText) -> pd.DataFrame:
    layout = find_layout(text.rows, text.options.heading)
    frame = text.table(layout, text.options)
    if layout.heading is None:
        irootlab.mark_basic_target(frame)
    return frame
