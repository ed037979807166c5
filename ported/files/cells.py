"""The cells of a text file or a sheet, on their way to the typing rule in `ported.model`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.files.spreadsheet import plain_text
from ported.model.text_values import are_plain_words, is_number, shows_groups, without_unit

# Stands for "NA" in quotes, which is how R tells that label from a missing value.
QUOTED_NA = "\ufdd0NA"

_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_MANY_ROWS = 10_000


def tidy(cell: str) -> str:
    """Remove padding, and join accents to their letters as they are typed."""
    text = plain_text(cell)
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def tidy_all(cells: list[str]) -> list[str]:
    """Tidy many cells."""
    joined = "".join(cells)
    return list(map(str.strip if joined.isascii() and "'" not in joined else tidy, cells))


def name_of(cell: str) -> str:
    """The text of a tidy cell that is known not to be missing."""
    return "NA" if cell == QUOTED_NA else cell


def decimal_mark(
    rows: list[list[str]], commas_expected: bool = False, known: str | None = None
) -> str | None:
    """The mark that most fractions in these rows have; None if there are no fractions.

    A mark `known` from training stands, unless the fractions can only have the other one.
    """
    if known:
        other = "," if known == "." else "."
        rivals = _fractions(rows, other)
        is_plain = not all(map(_THOUSANDS.fullmatch, rivals))
        return other if is_plain and not any(_fractions(rows, known)) else known
    commas = list(_fractions(rows, ","))
    if any(islice(_fractions(rows, "."), max(len(commas) - 1, 0), None)):
        if commas_expected and (cell := _thousands_beside_units(rows)):
            raise InputError(f"the point in {cell!r} could mark decimals or thousands; set decimal")
        return "."
    if commas and not commas_expected and all(map(_THOUSANDS.fullmatch, commas)):
        raise InputError(
            f"the comma in {commas[0]!r} could mark decimals or thousands; set decimal"
        )
    return "," if commas else None


def _thousands_beside_units(rows: list[list[str]]) -> str | None:
    """Find 1.200 in a column with 950. A writer of decimals would have put 1.2, or 950.000."""
    if not all(map(_THOUSANDS.fullmatch, _fractions(rows, "."))):
        return None
    columns = (cells for cells in zip(*rows, strict=False) if any(map(str.isdigit, cells)))
    return next((cell for cell in _fractions(columns, ".") if cell.endswith("0")), None)


def _fractions(rows: Iterable[Iterable[str]], mark: str) -> Iterator[str]:
    cells = (without_unit(cell) for row in rows for cell in row if mark in cell)
    return (cell for cell in cells if is_number(cell) or shows_groups([cell], mark))


def lookalikes(levels: list[str]) -> list[str]:
    """Labels that differ only in case, width or a final period, and may be typing slips."""
    alike: dict[str, list[str]] = {}
    for level in levels:
        key = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        alike.setdefault(key, []).append(level)
    return next((group for key, group in alike.items() if len(group) > 1 and len(key) > 2), [])


def labels(codes: Array, texts: list[str | None]) -> pd.Categorical:
    """Build a column with sorted levels from `texts[codes]`. None is missing."""
    levels = sorted({text for text in texts if text is not None})
    position: dict[str | None, int] = {level: i for i, level in enumerate(levels)}
    recoded = np.array([position.get(text, -1) for text in texts])
    return pd.Categorical.from_codes(
        recoded.astype(codes.dtype).take(codes), levels, validate=False
    )


def as_cells(cells: Any) -> pd.Series:
    """Hold a column's cells as a Categorical, so that each distinct one is judged once.

    Many words that hardly recur, such as ids, stay as they are.
    """
    cells = np.asarray(cells, dtype=object)
    if len(cells) > _MANY_ROWS:
        sample = list(map(tidy, cells[:: len(cells) // 1000]))
        if are_plain_words(list(set(sample)), len(sample)):
            return pd.Series(cells, dtype=object, copy=False)
    # pandas gives equal cells one object, and addresses are quicker to compare than text.
    objects, addresses = pd.factorize(np.frombuffer(cells.tobytes(), np.intp), size_hint=1024)
    examples = np.empty(len(addresses), np.intp)
    examples[objects] = np.arange(len(cells))
    codes, distinct = pd.factorize(cells[examples])
    column = pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object), validate=False)
    return pd.Series(
        pd.Categorical.from_codes(column.codes.take(objects), dtype=column.dtype, validate=False),
        copy=False,
    )


def distinct_cells(column: pd.Series) -> list[str]:
    """Return at least each distinct cell of a column from `as_cells`; none if it holds numbers."""
    if column.dtype == "category":
        return column.cat.categories.tolist()
    return column.tolist() if column.dtype.kind == "O" else []
