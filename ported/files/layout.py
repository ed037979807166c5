"""Finding the table among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from ported.errors import InputError, unknown_name
from ported.files.cells import is_number, is_word, name_of, tidy, to_float, typed_column
from ported.files.options import Options

Row = list[str]

SAMPLE_ROWS = 200

# What pandas, readr and MATLAB call a column of row names.
_ROW_NAME_HEADINGS = ("", "Unnamed: 0", "...1")
_LABEL_HEADING = re.compile(r"class(es)?|labels?|target|group|species|id|name|sample", re.I)


@dataclass
class Layout:
    """Where the data start, and what their columns are called."""

    start: int
    heading: Row | None
    width: int
    guesses: list[str] = field(default_factory=list)
    literal: bool = False  # Whether, as in IRootLab, no label means a missing one.

    @property
    def names(self) -> list[str]:
        """The heading, with V1, V2, ... where it is silent."""
        cells = self.heading or [""] * self.width
        return [name_of(cell) or f"V{i}" for i, cell in enumerate(cells, 1)]


def commonest(sizes: Iterable[int]) -> int:
    """The most frequent size; the largest of those that tie."""
    return max(Counter(sizes).items(), key=lambda item: item[::-1], default=(0, 0))[0]


def extent(row: Row) -> int:
    """The row's length without its trailing empty cells."""
    return next((i for i in range(len(row), 0, -1) if row[i - 1]), 0)


def find_layout(rows: list[Row], heading: bool | None) -> Layout:
    """Tell titles, heading and data apart in a sample of tidy rows, none of them blank."""
    if not rows:
        raise InputError("it is empty")
    top = _count_titles(rows)
    first, body = rows[top], rows[top + 1 :]
    guesses = [f"{top} title row{'s' * (top > 1)} skipped"] if top else []
    if heading is None:
        heading = _is_heading(first, body)
        if not heading:
            guesses.append("no heading")
        elif any(map(is_number, first)):
            guesses.append("numbers as headings")
    if not heading:
        return Layout(top, None, len(first), guesses)
    if not body:
        raise InputError("it has a heading but no rows of data")
    width = commonest(map(len, body))
    if len(first) == width - 1:
        # R leaves out the heading of its row names; otherwise each row ends in a separator.
        names = [row[0] for row in body]
        if all(extent(row) < width for row in body):
            first = [*first, ""]
        elif len(set(names)) == len(names) and not any(is_number(n) and "." in n for n in names):
            first = ["", *first]
    elif extent(first) <= width <= len(first):
        first = first[:width]
    return Layout(top + 1, first, len(first), guesses)


def _count_titles(rows: list[Row]) -> int:
    """Count the leading rows that are too short to belong to the table, or are comments."""
    later = rows[len(rows) // 2 :]
    full = commonest(map(extent, later))
    for top, (row, below) in enumerate(pairwise(rows)):
        filled = sum(map(bool, row))
        text = next(filter(None, row))
        comment = text.startswith("#") and (len(row) != len(below) or below[0].startswith("#"))
        # A heading can be one short; it then has data directly below it.
        last = len(row) == len(below) - 1 and extent(below) == full and any(map(is_number, below))
        short = filled <= 2 and extent(row) < full and is_word(text) and not last
        # A gappy first row of data, such as "a,1,,", has the types of the rows below.
        gappy = filled == 2 and list(map(is_word, row)) == list(map(is_word, later[-1]))
        prose = len(row) != len(later[-1]) == len(below) and _is_heading(below, rows[top + 2 :])
        if not (comment or (short and not gappy) or (prose and is_word(text) and not last)):
            return top
    return len(rows) - 1


def _is_heading(first: Row, body: list[Row]) -> bool:
    if not body:
        return not any(map(is_number, first))
    later = body[len(body) // 2 :][:20]
    if len(first) == commonest(map(len, later)) - 1 and all(row[-1] for row in later):
        return True
    columns = list(zip_longest(*later, fillvalue=""))
    numeric = [sum(map(is_number, cells)) > sum(map(is_word, cells)) for cells in columns]
    above = [cell for cell, is_numeric in zip(first, numeric, strict=False) if is_numeric]
    words, numbers = sum(map(is_word, above)), sum(map(is_number, above))
    if words and words >= numbers:
        return True
    texts = [(i, cell) for i, cell in enumerate(first) if is_word(cell)]
    recurring = sum(any(row[i : i + 1] == [cell] for row in body) for i, cell in texts)
    if not numbers:
        return bool(texts) and 2 * recurring <= len(texts)
    # Numbers can be headings too: class names, or wavenumbers.
    names = [row[0] for row in body]
    if sorted(names) == sorted(filter(None, first[1:])) and not is_number(first[0]):
        return True
    if not first[0] and all(names) and len(set(names)) == len(names):
        if not any(is_number(name) and not name.isdigit() for name in names):
            return True
    if recurring:
        return False
    if any(_LABEL_HEADING.fullmatch(cell) for _, cell in texts):
        return True
    if not first[0] and not first[-1] and all(row[-1] for row in body):
        return _is_axis(first, 2)
    return _is_axis(first, 5) and not any(_is_axis(row, 5) for row in later)


def _is_axis(row: Row, least: int) -> bool:
    """Whether the row's numbers rise or fall in steady steps."""
    values = [to_float(cell) for cell in row if is_number(cell)]
    steps = [b - a for a, b in pairwise(values)]
    if len(values) < least or not (all(s > 0 for s in steps) or all(s < 0 for s in steps)):
        return False
    uneven = sum(not 0.7 < b / a < 1.4 for a, b in pairwise(steps))
    return 10 * uneven < len(steps)  # A long axis may have regions cut out.


def build_table(
    columns: list[Any],
    layout: Layout,
    options: Options,
    decimal: str,
    row_name: Callable[[int], str],
) -> pd.DataFrame:
    """Assemble columns that are numbers already, or still cells. `row_name` serves errors."""
    names, heading, guesses = layout.names, layout.heading, list(layout.guesses)
    for name in options.text_columns:
        if name not in names:
            raise unknown_name("column in text_columns", name, names)
    table: dict[str, Any] = {}
    index = None
    for i, (name, column) in enumerate(zip(names, columns, strict=True)):
        if (
            i == 0
            and heading
            and len(columns) > 1
            and not layout.literal
            and _are_row_names(column, heading)
        ):
            if column.dtype.kind not in "iuf" and not any(map(tidy, column.unique())):
                continue
            index = _row_names(column, names[1:])
            guesses.append("row names in the first column")
            continue
        if layout.literal and name in options.text_columns:
            column = np.array(list(map(name_of, _texts(column))), dtype=object)
        elif column.dtype.kind not in "iuf":
            column = typed_column(
                column,
                decimal,
                grouped=options.decimal is not None,
                as_text=name in options.text_columns,
                locate=lambda row, name=name: f"{row_name(row)}, column {name!r}",  # type: ignore[misc]
            )
            if isinstance(column, pd.Categorical) and name not in options.text_columns:
                if any(map(is_number, column.categories[:100])):
                    guesses.append(f"column {name!r} holds labels")
        unnamed = not heading or not heading[i]
        if unnamed and (heading or i == len(columns) - 1 > 0) and pd.isna(column).all():
            continue
        if name in table:
            raise InputError(f"two columns are called {name!r}; rename one")
        table[name] = column
    frame = pd.DataFrame(table, copy=False)
    if frame.empty:
        raise InputError("it holds no data")
    if index is not None:
        frame.index = index
    frame.attrs["guesses"] = guesses
    return frame


def _are_row_names(column: pd.Series, heading: Row) -> bool:
    if heading[0] in _ROW_NAME_HEADINGS:
        return True
    if heading[0] == "Row":
        return column.dtype.kind not in "iuf" and column.is_unique
    # A cost matrix has the same names on both axes, whatever its corner says.
    others = sorted(filter(None, heading[1:]))
    return len(column) == len(others) and sorted(_texts(column)) == others


def _row_names(column: pd.Series, headings: list[str]) -> pd.Index:
    if column.dtype.kind in "iu" and len(column) > len(headings):
        index = pd.Index(column.to_numpy())
    else:
        index = pd.Index([name_of(text) for text in _texts(column)])
    return pd.RangeIndex(len(index)) if are_row_numbers(index, headings) else index


def are_row_numbers(index: pd.Index, headings: Iterable[str]) -> bool:
    """Whether these row names only count the rows, from 0 or 1, and name no classes."""
    if not len(index) or str(index[0]) not in ("0", "1"):
        return False
    counted = np.arange(len(index)) + int(index[0])
    if index.dtype.kind in "iu":
        return np.array_equal(index, counted)
    return not set(index) <= set(headings) and index.tolist() == list(map(str, counted.tolist()))


def _texts(column: pd.Series) -> list[str]:
    return [tidy(str(cell)) for cell in column.tolist()]
