"""Applying the typing rule to a file's columns, with the caller's options and a model's kinds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported._base.text import label_text
from ported.files.cells import QUOTED_NA, Cells, labels, name_of, tidy
from ported.files.options import Options
from ported.model import text_values
from ported.model.text_values import FEW_LABELS, MISSING, AmbiguousDate, UnreadableCell, is_word


@dataclass
class Typist:
    """Types the columns of one table, and notes how their dates were written."""

    options: Options
    decimal: str
    row_name: Callable[[int], str]
    grouped: bool = False
    """Numbers may have thousands separators."""
    date_orders: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, dict[str, str]] = field(default_factory=dict)
    """How a few values such as 10% or 2024Q1 were written, in case they are the classes."""

    def typed(self, name: str, column: Cells) -> Any:
        """Turn cells into numbers, logical values, times or labels."""
        codes, texts = column.codes, self.unmarked(column.tidied)
        if (values := self.values(name, codes, texts)) is not None:
            return values
        found: list[Any] = texts
        if not MISSING.isdisjoint(texts) or QUOTED_NA in texts:
            found = [None if text in MISSING else name_of(text) for text in texts]
        if self.options.trained and (levels := self.options.trained.text_levels.get(name)):
            found = self._as_trained(name, column.texts, found, levels)
        if not column.are_ids:
            return labels(codes, found)
        ids = pd.Series(found)
        return ids if len(ids) == len(codes) else ids.take(codes).reset_index(drop=True)

    def values(self, name: str, codes: Any, texts: list[str]) -> Any:
        """Return the numbers, logical values or times that the texts spell; None for labels."""
        options = self.options
        tested = options.trained and options.trained.tested.get(name)
        if options.holds_labels(name):
            return None
        rule: text_values.Rule = text_values.values_of
        if tested and tested.time:
            rule = text_values.times_of
        elif options.holds_values(name):
            rule = text_values.numbers_of
        order = options.date_order or options.known.date_orders.get(name)
        spelling = text_values.Spelling(
            self.decimal, self.grouped, order or (tested.date_order if tested else None)
        )
        if QUOTED_NA in texts:
            texts = ["N/A" if text == QUOTED_NA else text for text in texts]
        try:
            found = rule(codes, texts, spelling)
        except UnreadableCell as error:
            if not options.uses(name):
                return None
            place = f"{self.row_name(error.row)}, column {name!r}"
            raise InputError(f"{place}: {error}; {_advice(error, bool(tested))}") from None
        if found and found.date_order:
            self.date_orders[name] = found.date_order
        if found and len(texts) <= FEW_LABELS and any(map(is_word, texts)):
            values = pd.Series(found.array)
            if values.dtype.kind != "b":
                firsts = values.drop_duplicates().dropna().items()
                self.spellings[name] = {str(value): texts[codes[row]] for row, value in firsts}
        return found and found.array

    def unmarked(self, texts: list[str]) -> list[str]:
        """Empty the tidy texts that the caller marks as missing."""
        marks = self.options.missing
        return ["" if text in marks else text for text in texts] if marks else texts

    def _as_trained(
        self, name: str, cells: list[str], found: list[str | None], levels: Sequence[Any]
    ) -> list[str | None]:
        """Spell labels as training did. A level stays one, even if it looks missing or padded."""
        exact = set(map(label_text, levels))
        alike: dict[Any, list[str]] = {}
        for level in sorted(exact):
            alike.setdefault(_likeness(level), []).append(level)
        if QUOTED_NA in cells or self.options.known.width is not None:
            exact.discard("NA")  # In a file, only quotes make it a label.
        spelt: list[str | None] = []
        for cell, text in zip(cells, found, strict=True):
            if cell in exact or text is None:
                spelt.append(cell if cell in exact else None)
                continue
            level, *rivals = alike.get(_likeness(text), [text])
            if rivals and text not in exact:
                raise InputError(
                    f"in column {name!r}, {cell!r} could be {level!r} or {rivals[0]!r}"
                )
            spelt.append(text if rivals else level)
        return spelt


def _likeness(label: str) -> Any:
    """What a label keeps when it is saved again. An older model's levels may hold quotes."""
    return text_values.meaning(tidy(label).strip("'"))


def _advice(error: UnreadableCell, is_trained: bool) -> str:
    if isinstance(error, AmbiguousDate):
        return "set date_order to dmy, mdy or ymd"
    fix = "correct it, or set missing to it if it marks a missing value"
    if re.fullmatch(r"[-+]?[$€£]?\d+[.,'’\s][\d.,'’\s]*", error.text):
        fix = "if it differs in its decimal mark or has thousands separators, set decimal"
    elif error.row == 0 and not is_trained:
        fix += " (a table has no row of units; if this row is the heading, set heading)"
    return fix if is_trained else f"{fix}; or name the column in text_columns if it holds labels"
