"""The cells of a text file or a sheet, on their way to the typing rule in `ported.model`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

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


@dataclass(frozen=True, eq=False)
class Cells:
    """A column of text as `texts[codes]`, so that a cell that recurs is judged once."""

    codes: Array
    texts: list[str]
    are_ids: bool = False
    """They are many words that hardly recur, which a Categorical would not suit."""

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def tidied(self) -> list[str]:
        """The texts, tidy."""
        return tidy_all(self.texts)


RawColumn: TypeAlias = Array | Cells
"""A column that is numbers already, or still cells."""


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


def as_cells(column: Any) -> Cells:
    """Find the distinct cells of a column of text. Those that look unique are not searched."""
    cells = np.asarray(column, dtype=object)
    are_ids = False
    if len(cells) > _MANY_ROWS:
        sample = cells[:: len(cells) // 1000].tolist()
        are_ids = are_plain_words(list(set(tidy_all(sample))), len(sample))
    if are_ids and len(set(cells[:_MANY_ROWS])) > 0.9 * _MANY_ROWS:
        return Cells(np.arange(len(cells)), cells.tolist(), are_ids)
    # pandas gives equal cells one object, and addresses are quicker to compare than text.
    objects, addresses = pd.factorize(np.frombuffer(cells.tobytes(), np.intp), size_hint=1024)
    examples = np.empty(len(addresses), np.intp)
    examples[objects] = np.arange(len(cells))
    codes, distinct = pd.factorize(cells[examples])
    codes = codes.astype(np.min_scalar_type(-len(distinct) - 1))
    return Cells(codes.take(objects), distinct.tolist(), are_ids)


def cell_values(column: RawColumn) -> Array:
    """Return each row's number, or its tidy text."""
    return np.array(column.tidied, object)[column.codes] if isinstance(column, Cells) else column
