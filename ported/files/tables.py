"""Reading a table from a user's file, whichever program saved it."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported.files import irootlab
from ported.files.cell_table import layout_of
from ported.files.dataset import Dataset
from ported.files.delimited import DelimitedText
from ported.files.finishing import finished
from ported.files.formats import read_contents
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
    class_level: int | Iterable[int] = (),
) -> pd.DataFrame:
    """Read a table from a text file, a workbook, or a file of R, MATLAB or a statistics program.

    The content tells the format. `variable` names the variable or sheet where a file has several.
    The other options settle what is otherwise guessed: the `encoding`, the `separator`, the
    `decimal` mark, whether there is a `heading`, the `date_order` ("dmy", "mdy" or "ymd"), further
    marks of `missing` values, and which `text_columns` hold labels or `number_columns` numbers,
    whatever they look like. `class_level` picks parts of IRootLab's labels, such as "B|T".

    The result's `attrs` has "guesses", "annotations" (columns that describe rows and are no
    features), "text_columns" (whose levels the file gives no order), "reading" (what a model keeps
    to read new data alike) and, if the file says which column is the class, "target".
    """
    lists: list[Any] = [missing, text_columns, number_columns, class_level]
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
        return finished(frame, options)


def _read_plain_text(text: DelimitedText) -> pd.DataFrame:
    layout = layout_of(text.rows, text.options)
    frame = text.table(layout, text.options)
    if layout.heading is None and not text.options.trained:
        irootlab.mark_basic_target(frame)
    return frame
