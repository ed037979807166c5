"""What the cells of a text column mean: numbers, logical values or labels."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.files.spreadsheet import plain_text

MISSING = frozenset({"", "NA", "<NA>", "<undefined>", "<missing>"})
# Among labels, these are labels too.
MISSING_NUMBER = MISSING | {"NaN", "nan", "NAN", "N/A", "n/a", "#N/A", "na", "NULL", "null"}
# Stands for "NA" in quotes, which is how R tells that label from a missing value.
QUOTED_NA = "\ufdd0NA"

_LOGICAL = {
    "TRUE": True,
    "True": True,
    "true": True,
    "FALSE": False,
    "False": False,
    "false": False,
}
_ZERO_PADDED = re.compile(r"0[0-9]+")
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")
_GRADE = re.compile(r"[0-9]{1,2}[A-Za-z]")
_DRESSED_NUMBER = re.compile(
    r"[-+−]?[$€£]? ?-?(\d+|\d*[.,]\d+|\d{1,3}([.,'’\s]\d{3})+([.,]\d+)?)([eE][-+]?\d+)?\s?[%$€£]?"
)
_FEW_LABELS = 20
_MANY_ROWS = 10_000


@cache
def number_pattern(marks: str) -> re.Pattern[str]:
    """Match a number written with one of these decimal marks."""
    digits = rf"([0-9]+([{marks}][0-9]*)?|[{marks}][0-9]+)([eE][-+]?[0-9]+)?"
    return re.compile(rf"[-+]?({digits}|[iI]nf(inity)?|INF)")


_NUMBER = number_pattern(".,")


def is_number(cell: str) -> bool:
    """Whether the cell is a number, with either decimal mark."""
    return _NUMBER.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a missing one."""
    return cell not in MISSING_NUMBER and not is_number(cell)


def to_float(cell: str) -> float:
    """Convert a cell that `is_number`, correctly rounded."""
    return float(cell.replace(",", "."))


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


def decimal_mark(rows: list[list[str]], commas_expected: bool = False) -> str | None:
    """The mark that most fractions in these rows have; None if there are no fractions."""
    cells = [cell for row in rows for cell in row]
    commas = [cell for cell in cells if "," in cell and is_number(cell)]
    points = (cell for cell in cells if "." in cell and is_number(cell))
    if any(islice(points, max(len(commas) - 1, 0), None)):
        return "."
    if commas and not commas_expected and all(map(_THOUSANDS.fullmatch, commas)):
        raise InputError(
            f"the comma in {commas[0]!r} could mark decimals or thousands; set decimal"
        )
    return "," if commas else None


def lookalikes(levels: list[str]) -> list[str]:
    """Labels that differ only in case, width or a final period, and may be typing slips."""
    alike: dict[str, list[str]] = {}
    for level in levels:
        key = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        alike.setdefault(key, []).append(level)
    return next((group for key, group in alike.items() if len(group) > 1 and len(key) > 2), [])


def are_codes(cells: list[str]) -> bool:
    """Whether these are ids such as 007, which would lose digits as numbers."""
    return all(cell.isdigit() or cell in MISSING for cell in cells) and any(
        _ZERO_PADDED.fullmatch(cell) or len(cell) > 18 for cell in cells
    )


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
        words = {cell for cell in sample if is_word(cell) and not _DRESSED_NUMBER.fullmatch(cell)}
        if len(words) > 0.9 * len(sample):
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


def typed_column(
    column: Any, decimal: str, grouped: bool, as_text: bool, locate: Callable[[int], str]
) -> Any:
    """Turn a column from `as_cells` into numbers, logical values or labels.

    `grouped` allows thousands separators. `locate` names a position for the error.
    """
    texts = tidy_all(distinct_cells(column))
    if column.dtype != "category":
        marks = {*MISSING, QUOTED_NA}.intersection(texts)
        return pd.Series([None if t in MISSING else name_of(t) for t in texts] if marks else texts)
    codes = column.array.codes
    if not as_text and not are_codes(texts):
        present = set(texts) - MISSING
        if present and present <= _LOGICAL.keys():
            logical = pd.array(list(map(_LOGICAL.get, texts)), dtype="boolean")[codes]
            return logical if logical.isna().any() else logical.to_numpy(bool)
        plain = [_without_groups(text, decimal) for text in texts] if grouped else texts
        numbers = _numbers(codes, plain, decimal, locate)
        if numbers is not None:
            return numbers
    return labels(codes, [None if text in MISSING else name_of(text) for text in texts])


def _without_groups(text: str, decimal: str) -> str:
    mark = "[,'’\\s]" if decimal == "." else "[.'’\\s]"
    grouped = re.fullmatch(rf"[-+]?[1-9][0-9]{{0,2}}({mark}[0-9]{{3}})+([{decimal}][0-9]*)?", text)
    return re.sub(mark, "", text) if grouped else text


def _numbers(
    codes: Array, texts: list[str], decimal: str, locate: Callable[[int], str]
) -> Array | None:
    """Return the column as numbers, or None if it holds labels. Refuse anything in between."""
    matches = number_pattern(decimal).fullmatch
    values = np.array([to_float(text) if matches(text) else np.nan for text in texts])
    numeric = ~np.isnan(values)
    words = ~numeric & np.array([name_of(t) not in MISSING_NUMBER for t in texts], dtype=bool)
    if not words.any():
        if not numeric.any() and set(texts) - MISSING - {"NaN", "nan"}:
            return None
        column = values[codes]
        whole = all(text.lstrip("+-").isdigit() and len(text) < 19 for text in texts)
        if whole and not np.isnan(column).any():
            return np.array(list(map(int, texts)), dtype=np.int64)[codes]
        return column
    strays = [texts[i] for i in np.flatnonzero(words)]
    counts = np.bincount(codes, minlength=len(texts))
    if _are_labels(values[numeric], counts[numeric].sum(), strays, counts[words]):
        return None
    row = int(np.argmax(words[codes]))
    stray = texts[codes[row]]
    fix = "correct it, or leave it empty if it is missing"
    if re.fullmatch(r"[-+]?\d[\d.,'’\s]*", stray):
        fix = "if it differs in its decimal mark or has thousands separators, set decimal"
    elif row == 0:
        fix += " (a table has no row of units; if this row is the heading, set heading)"
    raise InputError(
        f"{locate(row)}: {stray[:40]!r} is not a number; {fix};"
        " or name the column in text_columns if it holds labels"
    )


def _are_labels(numbers: Array, number_cells: int, words: list[str], word_counts: Array) -> bool:
    """Tell labels, some of which may be digits, from measurements with stray words."""
    word_cells = word_counts.sum()
    if all(map(_DRESSED_NUMBER.fullmatch, words)):  # 1,234.5 or $3; but 10% and 20% are doses.
        return len(words) <= _FEW_LABELS and not any(re.search(r"[\d][.,'’\s]\d", w) for w in words)
    whole = bool((numbers == np.floor(numbers)).all())
    if word_cells > number_cells:
        return len(numbers) <= max(2 * len(words), _FEW_LABELS if whole else 3)
    if not whole or len(numbers) > _FEW_LABELS:
        return False
    common = 5 * word_cells >= word_cells + number_cells
    repeated = word_counts.min() > 1
    if all(map(_GRADE.fullmatch, words)):  # 1, 2, 3a
        return common or repeated
    return common and repeated and all(re.search(r"\w", word) for word in words)  # 2, 4, more
