"""Entries. Each cell of a table is one 64-bit number: the value's rank, the row and its class."""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import subroutine

_CLASS_BITS = 12
_ROW_BITS = 26
_RANK_SHIFT = _CLASS_BITS + _ROW_BITS
MISSING_RANK = -1

MAX_CLASSES = 1 << _CLASS_BITS
MAX_ROWS = (1 << _ROW_BITS) - 1
ZEROS_ROW = MAX_ROWS
"""No row has this number. Its entry stands for all the zeros of a sparse column."""


@subroutine
def entry_of(rank: Any, row: Any, own_class: Any) -> Any:
    return rank << _RANK_SHIFT | row << _CLASS_BITS | own_class


@subroutine
def class_of(entry: Any) -> Any:
    """Return the class in an entry, or in each of an array."""
    return entry & (MAX_CLASSES - 1)


@subroutine
def row_of(entry: Any) -> Any:
    """Return the row in an entry, or in each of an array."""
    return (entry >> _CLASS_BITS) & MAX_ROWS


@subroutine
def rank_of(entry: Any) -> Any:
    """Return a number that entries share only if their values are equal."""
    return entry >> _RANK_SHIFT


@subroutine
def is_missing(entry: Any) -> Any:
    """Tell whether the value is NaN. Those sort last."""
    return entry >> _RANK_SHIFT == MISSING_RANK


@subroutine
def is_zeros(entry: Any) -> Any:
    return row_of(entry) == ZEROS_ROW


@subroutine
def count_ties(cells: Any, first: int, stop: int) -> int:
    """Count the entries among these whose value the next one repeats."""
    ties = 0
    for i in range(first, stop):
        ties += rank_of(cells[i] ^ cells[i + 1]) == 0
    return ties


def rows_before(tallies: Array, stops: Array) -> Array:
    """Return how many rows the tallied entries before each place stand for, up to the last stop."""
    return np.append(0, row_of(tallies[: stops.max(initial=0)]).cumsum())


def row_entries(classes: Array, rows: Array | None = None) -> Array:
    """Return the entries of these rows, or of all, with rank 0."""
    if rows is None:
        return np.arange(0, len(classes) << _CLASS_BITS, 1 << _CLASS_BITS) | classes
    return rows << _CLASS_BITS | classes[rows]
