"""Sorted columns. Each cell is one 64-bit entry: the value's rank, the row and the row's class.

A column is sorted once and kept sorted within each node by stable partition, so a sweep reads
one array from start to end. Equal values share a rank and stay in row order.
"""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel, subroutine

_CLASS_BITS = 12
_ROW_BITS = 26
_RANK_SHIFT = _CLASS_BITS + _ROW_BITS
_MISSING_RANK = -1

MAX_CLASSES = 1 << _CLASS_BITS
MAX_ROWS = (1 << _ROW_BITS) - 1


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
    return entry >> _RANK_SHIFT == _MISSING_RANK


def list_rows(cells: Array, classes: Array, order: Array | slice) -> None:
    """Fill `cells` with the entries of all rows, in this order and all of rank 0."""
    np.left_shift(np.arange(len(cells))[order], _CLASS_BITS, out=cells)
    cells |= classes[order]


def sort_columns(X: Array, classes: Array, class_count: int, entries: Array, part: range) -> None:
    """Fill `entries[column]` with the sorted entries of each column in `part`.

    Sorting plain integers is several times quicker than an argsort, so each value's leading bits
    are sorted with its row and class attached. The few that those bits misplace are put right.
    """
    class_bits = (class_count - 1).bit_length()
    tail_bits = class_bits + len(X).bit_length()
    used_bits = _pack_keys(X, classes, class_bits, tail_bits, entries, part.start, part.stop)
    for column in part:
        keys = entries[column]
        keys.sort()
        given = (X, column, keys, class_bits, tail_bits, used_bits[column])
        if not _order_close_values(*given):
            rows = (keys & ((1 << tail_bits) - 1)) >> class_bits
            keys[:] = keys[np.argsort(X[rows, column], kind="stable")]
            _order_close_values(*given)


@kernel
def _pack_keys(
    X: Array, classes: Array, class_bits: int, tail_bits: int, entries: Array, first: int, last: int
) -> Array:
    """Fill `entries` with keys. Returns, for each column, the bits that some value uses."""
    largest, used_bits = 0x7FFFFFFFFFFFFFFF, np.zeros(last, np.int64)
    for block in range(0, X.shape[0], 512):  # In blocks, so that either layout stays in cache.
        for column in range(first, last):
            used = used_bits[column]
            for row in range(block, min(block + 512, X.shape[0])):
                value = np.float64(X[np.uint64(row), column] + 0.0)  # Adding 0 turns -0 into 0.
                bits = value.view(np.int64)
                key = bits ^ ((bits >> 63) & largest) if value == value else largest
                tail = row << class_bits | classes[np.uint64(row)]
                entries[column, np.uint64(row)] = key >> tail_bits << tail_bits | tail
                used |= bits
            used_bits[column] = used
    return used_bits


@kernel
def _order_close_values(
    X: Array, column: int, keys: Array, class_bits: int, tail_bits: int, used_bits: int
) -> bool:
    """Finish the sort and turn the keys into entries; or give up, if too much is out of place."""
    tail_mask, count = (1 << tail_bits) - 1, len(keys)
    repeats = np.zeros(count, np.bool_)
    moves_left = 2 * count + 64
    for i in range(1, count):
        key = keys[np.uint64(i)]
        is_close = (key ^ keys[np.uint64(i - 1)]) >> tail_bits == 0
        if used_bits & tail_mask == 0:  # As for whole numbers, the keys hold the values entire.
            repeats[i] = is_close
        elif is_close:
            value = X[np.uint64((key & tail_mask) >> class_bits), column]
            place = i
            while place > 0:
                before = X[np.uint64((keys[place - 1] & tail_mask) >> class_bits), column]
                if not before > value:
                    repeats[place] = before == value
                    break
                keys[place], repeats[place] = keys[place - 1], repeats[place - 1]
                place -= 1
                repeats[place] = False
                moves_left -= 1
            keys[place] = key
            if moves_left < 0:
                return False
    rank = 0
    for i in range(count):
        key = keys[i]
        rank = rank if repeats[i] else i
        final = _MISSING_RANK if key | tail_mask == 0x7FFFFFFFFFFFFFFF else rank
        row = (key & tail_mask) >> class_bits
        keys[i] = final << _RANK_SHIFT | row << _CLASS_BITS | key & ((1 << class_bits) - 1)
    return True


@kernel
def partition(
    entries: Array,
    nodes: Array,
    starts: Array,
    stops: Array,
    bits: Array,
    first: int,
    last: int,
    spare: Array,
) -> None:
    """Within each node and line, move the entries of rows whose bit is 0 before the others."""
    for line in range(first, last):
        cells = entries[line]
        for node in nodes:
            left, right = np.uint64(starts[node]), np.uint64(0)
            for i in range(np.uint64(starts[node]), np.uint64(stops[node])):
                entry = cells[i]
                side = np.uint64(bits[row_of(entry) >> 3] >> (row_of(entry) & 7) & 1)
                cells[left] = spare[right] = entry  # Writing both saves an unpredictable branch.
                left += np.uint64(1) - side
                right += side
            for i in range(right):
                cells[left + i] = spare[i]


@kernel
def gather_runs(
    cells: Array, starts: Array, stops: Array, run_starts: Array, run_stops: Array, spare: Array
) -> None:
    """Rewrite each stretch of `cells` as its runs, which cover it, in the order given."""
    run = 0
    for stretch in range(len(starts)):
        filled = 0
        while filled < stops[stretch] - starts[stretch]:
            for i in range(np.uint64(run_starts[run]), np.uint64(run_stops[run])):
                spare[np.uint64(filled)] = cells[i]
                filled += 1
            run += 1
        for i in range(filled):
            cells[np.uint64(starts[stretch] + i)] = spare[i]


@kernel
def missing_starts(cells: Array, starts: Array, stops: Array) -> Array:
    """Return where the missing values begin in each sorted stretch."""
    found = stops.copy()
    for stretch in range(len(starts)):
        while found[stretch] > starts[stretch] and is_missing(cells[found[stretch] - 1]):
            found[stretch] -= 1
    return found
