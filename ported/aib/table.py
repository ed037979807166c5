"""Checking a class-by-value table, dense or sparse, and turning it into joint probabilities."""

import sys
from typing import Any

import numpy as np

from ported._base.checks import Array, non_negative_array, real_array
from ported._base.errors import InputError

MOST_VALUES = 100_000_000
MOST_LIVE_VALUES = 1_000_000
MOST_CELLS = 250_000_000


def joint_masses(table: Any, name: str) -> tuple[Array, Array, int]:
    """Return the masses of the values that have any, their columns, and the table's width.

    The masses have a row per value, and a column per class that has any mass.
    """
    sparse = sys.modules.get("scipy.sparse")  # No table can be sparse before it is imported.
    if sparse is not None and sparse.issparse(table):
        _check_shape(table.shape, name)
        counts, columns = _without_empty_lines(table, name)
        width = table.shape[-1]
    else:
        counts = np.atleast_2d(real_array(table, name))
        _check_shape(counts.shape, name)
        _check_size(counts.shape[0], counts.shape[1], name)
        non_negative_array(counts, name)
        width = counts.shape[1]
        columns = np.arange(width)

    with np.errstate(over="ignore", under="ignore"):
        # `cumsum` adds one term at a time; `sum` rounds otherwise, and that would change ties.
        total = counts.T.cumsum()[-1] if counts.size else 0.0
        if total == 0:
            raise InputError(f"{name} is all zero")
        if total == np.inf:
            raise InputError(f"{name} adds up to infinity; divide it by its largest entry")
        masses = counts.T / total
    live = masses.any(axis=1)
    if (count := np.count_nonzero(live)) > MOST_LIVE_VALUES:
        raise InputError(
            f"{name} has {count:,} values with mass, but the limit is {MOST_LIVE_VALUES:,}"
        )
    # Adding zero turns -0.0, which would hash differently, into 0.0.
    return masses[live][:, masses.any(axis=0)] + 0.0, columns[live], width


def _without_empty_lines(table: Any, name: str) -> tuple[Array, Array]:
    entries = table.tocoo()
    data = real_array(entries.data, name)
    rows, row_of = np.unique(entries.row, return_inverse=True)
    columns, column_of = np.unique(entries.col, return_inverse=True)
    _check_size(len(rows), len(columns), name)
    counts = np.bincount(row_of * len(columns) + column_of, data, len(rows) * len(columns))
    non_negative_array(counts, name)
    return counts.reshape(len(rows), len(columns)), columns.astype(np.int64)


def _check_shape(shape: tuple[int, ...], name: str) -> None:
    if len(shape) > 2:
        raise InputError(f"{name} must be a class-by-value matrix, but has shape {shape}")
    if 0 in shape:
        raise InputError(f"{name} is empty")
    if shape[-1] > MOST_VALUES:
        raise InputError(f"{name} has {shape[-1]:,} columns, but the limit is {MOST_VALUES:,}")


def _check_size(classes: int, values: int, name: str) -> None:
    if classes * values > MOST_CELLS:
        raise InputError(
            f"{name} has {classes:,} classes by {values:,} values,"
            f" but the limit is {MOST_CELLS:,} cells"
        )
