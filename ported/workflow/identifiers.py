"""Columns that only tell rows apart. A tree would learn the rows by heart, or their order."""

import re

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported.learning.rare_levels import rows_of_rare_levels

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|index|row))|.*[a-z](Id|ID)")
_FEWEST_ROWS = 20
_MOST_ROWS_PER_LABEL = 4
_NEARLY_ALL = 0.8


def why_identifier(column: pd.Series, classes: Array) -> str | None:
    """Say why this column is no feature, if it is none."""
    if len(column) < _FEWEST_ROWS or column.dtype.kind in "bmM":
        return None
    if column.dtype.kind in "iuf":
        return _why_numbers(column)
    if getattr(column.dtype, "ordered", False):
        return None
    codes, labels = pd.factorize(column)
    known = np.count_nonzero(codes >= 0)
    if known >= _MOST_ROWS_PER_LABEL * len(labels):
        return None
    rare = rows_of_rare_levels(np.where(codes < 0, np.nan, codes), classes)
    return "its labels hardly recur" if rare.sum() >= _NEARLY_ALL * known else None


def _why_numbers(column: pd.Series) -> str | None:
    values = column.to_numpy(np.float64, na_value=np.nan)
    head = values[:_FEWEST_ROWS]  # It rules out most columns, without a pass over them.
    if (head != head.round()).any() or len(set(head.tolist())) < _FEWEST_ROWS / 2:
        return None
    if not (np.isfinite(values) & (values == values.round())).all():
        return None
    if _ID_NAME.fullmatch(str(column.name)) and column.nunique() >= _NEARLY_ALL * len(values):
        return "it only tells the rows apart"
    # Rows may have been deleted, the file joined from parts or reversed; or it was shuffled.
    steps = np.diff(values)
    counts = max((steps == 1).mean(), (steps == -1).mean())
    is_monotone = (steps > 0).all() or (steps < 0).all()
    is_shuffled = np.ptp(values) == len(values) - 1 and column.is_unique
    is_mostly_new = column.nunique() > len(values) / _MOST_ROWS_PER_LABEL
    if is_shuffled or (counts >= 0.5 and is_monotone) or (counts >= 0.9 and is_mostly_new):
        return "it counts the rows"
    return None
