"""What a column of text holds: numbers, logical values, times or labels.

This is the one rule for files, frames and arrays. It judges each distinct text once.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.model import time_text

_EXCEL_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!")
MISSING = frozenset({"", "NA", "?", "<NA>", "<undefined>", "<missing>", *_EXCEL_ERRORS})
# Among labels, these are labels too.
MISSING_NUMBER = MISSING | {*"NaN nan NAN NaT N/A n/a na NULL null None .".split()}  # noqa: SIM905
FEW_LABELS = 20

_LOGICAL = {text: text[0] in "Tt" for text in ("TRUE", "True", "true", "FALSE", "False", "false")}
_ZERO_PADDED = re.compile(r"0[0-9]+")
_GRADE = re.compile(r"[0-9]{1,2}[A-Za-z]")
# KL 904 or 85123A. But O5 and I2 may be slips for 05 and 12.
_CODE = re.compile(r"(?![OI]\d+$)[A-Z].*\d.*|\d{4,}-?[A-Z]+")
_DRESSED_NUMBER = re.compile(
    r"[-+−]?[$€£]? ?-?(\d+|\d*[.,]\d+|\d{1,3}([.,'’\s]\d{3})+([.,]\d+)?)([eE][-+]?\d+)?\s?[%$€£]?"
)
_UNIT = re.compile(r"\s?[%$€£]\s?")
_GROUP_MARKS = {".": r"[,'’\s]", ",": r"[.'’\s]"}
_TEXTS_EXAMINED = 20


@dataclass(frozen=True)
class Spelling:
    """How values are written."""

    decimal: str = "."
    grouped: bool = False
    """Numbers may have thousands separators."""
    date_order: str | None = None


class Values(NamedTuple):
    """A value for each row, and the order of day and month if it had to be settled."""

    array: Any
    date_order: str | None = None


Rule = Callable[[Array, list[str], Spelling], Values | None]


class UnreadableCell(InputError):
    """A cell that does not fit its column. The caller says where that is, and what to do."""

    def __init__(self, row: int, text: str, trouble: str) -> None:
        super().__init__(f"{text[:40]!r} {trouble}")
        self.row, self.text = row, text


class AmbiguousDate(UnreadableCell):
    """A date whose day and month could be swapped."""


@cache
def number_pattern(marks: str) -> re.Pattern[str]:
    """Match a number written with one of these decimal marks."""
    digits = rf"([0-9]+([{marks}][0-9]*)?|[{marks}][0-9]+)([eE][-+]?[0-9]+)?"
    return re.compile(rf"[-+]?({digits}|[iI]nf(inity)?|INF)")


_NUMBER = number_pattern(".,")


def is_number(text: str) -> bool:
    """Whether the text is a number, with either decimal mark."""
    return _NUMBER.fullmatch(text) is not None


def is_word(text: str) -> bool:
    """Whether the text is neither a number nor a missing one."""
    return text not in MISSING_NUMBER and not is_number(text)


def to_float(text: str) -> float:
    """Convert text that `is_number`, correctly rounded."""
    return float(text.replace(",", "."))


def meaning(text: str) -> float | str:
    """What a label keeps when another program writes it: 1e+05 is 100000, and True is TRUE."""
    if text in _LOGICAL:
        return text.upper()
    return to_float(text) if len(text) < 16 and is_number(text) else text


def are_codes(texts: list[str]) -> bool:
    """Whether these are ids such as 007, which would lose digits as numbers."""
    return all(text.isdigit() or text in MISSING_NUMBER for text in texts) and any(
        _ZERO_PADDED.fullmatch(text) or len(text) > 18 for text in texts
    )


def are_plain_words(texts: list[str], count: int) -> bool:
    """Whether nine in ten of a sample of `count` texts are words, and no numbers in disguise."""
    return (
        sum(is_word(text) and not _DRESSED_NUMBER.fullmatch(text) for text in texts) > 0.9 * count
    )


def without_unit(text: str) -> str:
    """Return a number without its percent or currency sign, and any other text as it is."""
    return _UNIT.sub("", text) if _UNIT.search(text) and _DRESSED_NUMBER.fullmatch(text) else text


def shows_groups(texts: Iterable[str], decimal: str) -> bool:
    """Whether some number has a thousands separator that can be nothing else, as 1,234.5 has."""
    found = map(_grouped(decimal).fullmatch, texts)
    return any(each and (each[2] or len(each[1]) > 4) for each in found)


def values_of(codes: Array, texts: list[str], spelling: Spelling) -> Values | None:
    """Return what the column `texts[codes]` holds, or None if that is labels.

    Raises `UnreadableCell` for numbers or dates with a stray word among them.
    """
    present = (text for text in texts if text not in MISSING_NUMBER)
    sample = list(islice(present, _TEXTS_EXAMINED))
    if not sample:
        is_empty = set(texts) <= MISSING | {"NaN", "nan", "NaT"}
        return Values(np.full(len(codes), np.nan)) if is_empty else None
    if 2 * sum(map(time_text.is_time, sample)) >= len(sample):
        return times_of(codes, texts, spelling, or_labels=True)
    if are_codes(texts) or are_plain_words(texts[:: len(texts) // 100 + 1], 100):
        return None
    return numbers_of(codes, texts, spelling, or_labels=True)


def numbers_of(
    codes: Array, texts: list[str], spelling: Spelling, or_labels: bool = False
) -> Values | None:
    """Return the column as numbers or logical values. With `or_labels`, it may be neither."""
    if (present := set(texts) - MISSING_NUMBER) and present <= _LOGICAL.keys():
        logical = pd.array(list(map(_LOGICAL.get, texts)), dtype="boolean")[codes]
        return Values(logical if logical.isna().any() else logical.to_numpy(bool))
    values = _floats(texts, spelling.decimal)
    words = np.isnan(values) & _are_present(texts)
    if any(_DRESSED_NUMBER.fullmatch(texts[i]) for i in np.flatnonzero(words)[:_TEXTS_EXAMINED]):
        bare = _undressed(texts, spelling)
        amounts = _floats(bare, spelling.decimal)
        if not (left := words & np.isnan(amounts)).any():
            texts, values, words = bare, amounts, left
        elif len(texts) > FEW_LABELS or not or_labels:  # But 10%, 20% and "none" are doses.
            values, words = amounts, left
    if not words.any():
        if all(text.lstrip("+-").isdigit() and len(text) < 19 for text in texts):
            values = np.array(list(map(int, texts)), np.int64)
        return Values(values[codes])
    counts, numeric = np.bincount(codes, minlength=len(texts)), ~np.isnan(values)
    strays = [texts[i] for i in np.flatnonzero(words)]
    if or_labels and _are_labels(values[numeric], counts[numeric].sum(), strays, counts[words]):
        return None
    raise UnreadableCell(*_first(words, codes, texts), "is not a number")


def times_of(
    codes: Array, texts: list[str], spelling: Spelling, or_labels: bool = False
) -> Values | None:
    """Return the column as datetime64 or timedelta64. With `or_labels`, it may be neither."""
    readings = time_text.moments(texts, spelling.date_order)
    if all(np.isnat(values).all() for values in readings.values()):
        readings = {None: time_text.durations(texts)}
    (order, values), *rivals = readings.items()
    present = ~(unread := np.isnat(values))
    present[unread] = _are_present([texts[i] for i in np.flatnonzero(unread)])
    if (strays := unread & present).any():
        share = strays[codes].sum() / present[codes].sum()
        row, text = _first(strays, codes, texts)
        has_dates = any(map(time_text.is_date, texts[:_TEXTS_EXAMINED]))
        # 1:10 may be a ratio, and 2011-12 a season. But a whole date can be nothing else.
        is_declared = spelling.date_order is not None and time_text.is_date(text)
        if or_labels and not is_declared and share > (0.5 if has_dates else 0.05):
            return None
        kind = "a date" if has_dates or values.dtype.kind == "M" else "a time"
        raise UnreadableCell(row, text, f"is not {kind} like the others")
    for _, other in rivals:
        if (differ := (values != other) & present).any():
            one, another = (each[codes[differ[codes].argmax()]] for each in (values, other))
            choices = f"could be {one.astype('M8[D]')} or {another.astype('M8[D]')}"
            raise AmbiguousDate(*_first(differ, codes, texts), choices)
    array = values[codes]
    if any(map(time_text.has_zone, texts[:_TEXTS_EXAMINED])):
        array = pd.array(array).tz_localize("UTC")
    return Values(array, None if rivals else order)


def _first(chosen: Array, codes: Array, texts: list[str]) -> tuple[int, str]:
    row = int(np.argmax(chosen[codes]))
    return row, texts[codes[row]]


def _are_present(texts: list[str]) -> Array:
    return ~np.fromiter(map(MISSING_NUMBER.__contains__, texts), bool, len(texts))


def _floats(texts: list[str], decimal: str) -> Array:
    matches = number_pattern(decimal).fullmatch
    return np.array([to_float(text) if matches(text) else np.nan for text in texts])


def _undressed(texts: list[str], spelling: Spelling) -> list[str]:
    """Drop thousands separators, and a percent or currency sign that every number has."""
    texts = [text.replace("−", "-") for text in texts]
    amounts = (text for text in texts if text != "0" and _DRESSED_NUMBER.fullmatch(text))
    unit, *others = {"".join(_UNIT.findall(text)).strip() for text in amounts} or {""}
    if unit and not others:
        texts = [_UNIT.sub("", text) for text in texts]
    if spelling.grouped or shows_groups(texts, spelling.decimal):
        grouped, marks = _grouped(spelling.decimal).fullmatch, _GROUP_MARKS[spelling.decimal]
        texts = [re.sub(marks, "", text) if grouped(text) else text for text in texts]
    if unit == "%" and not others:  # A share, as a spreadsheet holds it.
        texts = [f"{text}e-2" if is_number(text) else text for text in texts]
    return texts


@cache
def _grouped(decimal: str) -> re.Pattern[str]:
    groups = rf"((?:{_GROUP_MARKS[decimal]}[0-9]{{3}})+)"
    return re.compile(rf"[-+]?[1-9][0-9]{{0,2}}{groups}([{decimal}][0-9]*)?")


def _are_labels(numbers: Array, number_cells: int, words: list[str], word_counts: Array) -> bool:
    """Tell labels, some of which may be digits, from measurements with stray words."""
    word_cells = word_counts.sum()
    if all(map(_DRESSED_NUMBER.fullmatch, words)):  # In mixed units, or with unclear separators.
        return False
    whole = bool((numbers == np.floor(numbers)).all())
    code_count = sum(map(bool, map(_CODE.fullmatch, words)))
    if 2 * code_count > len(words) and (code_count > 2 or (whole and len(numbers) > FEW_LABELS)):
        return True
    if word_cells > number_cells:
        return len(numbers) <= max(2 * len(words), FEW_LABELS if whole else 3)
    if not whole or len(numbers) > FEW_LABELS:
        return False
    common = 5 * word_cells >= word_cells + number_cells
    repeated = word_counts.min() > 1
    if all(map(_GRADE.fullmatch, words)):  # 1, 2, 3a
        return common or repeated
    return common and repeated and all(re.search(r"\w", word) for word in words)  # 2, 4, more
