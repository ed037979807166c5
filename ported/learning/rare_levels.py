"""Telling labels that hardly recur, such as names and ticket codes, from levels worth learning.

A tree can sort any such labels into pure sets, and so learn its rows by heart.
"""

import math

import numpy as np

from ported._base.checks import Array

_SMALL_LEVEL = 30
_FEWEST_SMALL_LEVELS = 12
_ENOUGH_ROWS_PER_LEVEL = 12
_MOST_UNIQUE_SHARE = 0.35
_LEAST_EVIDENCE = 3.0
"""Standard deviations by which χ² must exceed what chance gives."""
_LEAST_EFFECT = 1.75
"""χ² per degree of freedom. At 2, a level's rows tell as much of its classes as they add noise."""


def rows_of_rare_levels(codes: Array, classes: Array) -> Array:
    """Mark the rows whose levels should not be learnt from. `codes` has NaN for missing values.

    Small levels are judged together. They are kept if there are few, if they have a dozen rows
    each on average, or if most of them recur and their classes clearly differ.
    """
    known = ~np.isnan(codes)
    levels = codes[known].astype(np.int64)
    sizes = np.bincount(levels)
    small, marked = (sizes > 0) & (sizes < _SMALL_LEVEL), np.zeros(len(codes), bool)
    if small.sum() < _FEWEST_SMALL_LEVELS or sizes[small].mean() >= _ENOUGH_ROWS_PER_LEVEL:
        return marked
    marked[known] = in_small = small[levels]
    mostly_recur = (sizes == 1).sum() <= _MOST_UNIQUE_SHARE * in_small.sum()
    return marked & (not (mostly_recur and _classes_differ(levels[in_small], classes[marked])))


def _classes_differ(levels: Array, classes: Array) -> bool:
    recurs = np.bincount(levels)[levels] > 1
    levels, classes = levels[recurs], classes[recurs].astype(np.int64)
    by_level, by_class = np.bincount(levels), np.bincount(classes)
    cells, counts = np.unique(levels * len(by_class) + classes, return_counts=True)
    level, label = np.divmod(cells, len(by_class))
    statistic = len(levels) * ((counts**2 / (by_level[level] * by_class[label])).sum() - 1)
    freedom = (np.count_nonzero(by_level) - 1) * (np.count_nonzero(by_class) - 1)
    least = max(_LEAST_EFFECT * freedom, freedom + _LEAST_EVIDENCE * math.sqrt(2 * freedom))
    return bool(freedom and statistic >= least)
