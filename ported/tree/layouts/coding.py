"""A table with few distinct values in each column, as a byte per cell."""

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, likely, method, raw
from ported.tree.sample import Sample

_MOST_VALUES = 255
_ROWS_PER_ENTRY = 16  # With fewer at the root, counting soon saves nothing.
_WIDEST_RANGE = 32  # Every column gets a code for each number in the range.
_HASH_BITS = 9
_EMPTY = np.uint64(1 << 63)  # The bits of -0, which adding 0 to a value never gives.


class Coded(NamedTuple):
    """Code 0 is NaN."""

    codes: Array
    """Rows by columns, padded to a multiple of eight columns."""
    distinct: Array
    """Columns by codes; NaN beyond a column's last."""
    has_gaps: bool

    @method
    def at(self, row: Any, column: Any) -> Any:
        return self.distinct[np.uint64(column), self.codes[np.uint64(row), np.uint64(column)]]


class _Buckets(NamedTuple):
    """A hash table for each column."""

    bits: Array
    code: Array


def coded(sample: Sample) -> Coded | None:
    """Return the table in bytes, or None if it has too many values for its size."""
    row_count, width = sample.X.shape
    most = int(min(row_count / (_ROWS_PER_ENTRY * sample.class_count), _MOST_VALUES))
    glimpse = np.sort(sample.X[: 2 * most, 0])
    if np.count_nonzero(glimpse[1:] > glimpse[:-1]) >= most:  # This spares most tables the rest.
        return None
    codes = np.empty((row_count, width + -width % 8), np.uint8)
    return _by_distance(sample, codes, min(most, _WIDEST_RANGE)) or _by_hash(sample, codes, most)


def _by_distance(sample: Sample, codes: Array, most: int) -> Coded | None:
    """Code whole numbers that lie close together, as flags and counts do, by their order."""
    values = sample.cells.values
    small, width = np.empty(len(values), np.int8), sample.X.shape[1]
    if not _copy_whole(values, small):
        return None
    low, high = int(small.min()), int(small.max())
    if high - low >= most:
        return None
    small += 1 - low
    codes[:, :width] = small.reshape(-1, width, order="F" if sample.X.flags.f_contiguous else "C")
    distinct = np.append(np.nan, np.arange(low, high + 1))
    return Coded(codes, np.tile(distinct, (width, 1)), False)


@bare_kernel
def _copy_whole(values: Array, small: Array) -> bool:
    """Stop soon after a value that is not a small whole number, and tell whether all are."""
    given, copied = raw(values), raw(small)
    for block in range(0, len(values), 4096):
        differs = False
        for i in range(block, min(block + 4096, len(values))):
            copied[i] = whole = np.int32(given[i] if abs(given[i]) < 100 else 0)
            differs |= whole != given[i]
        if differs:
            return False
    return True


def _by_hash(sample: Sample, codes: Array, most: int) -> Coded | None:
    """Code any values, in the order in which they first appear."""
    row_count, width = sample.X.shape
    shape = width, 1 << _HASH_BITS
    distinct, counts = np.full((width, most + 1), np.nan), np.zeros(width, np.int64)
    buckets = _Buckets(np.full(shape, _EMPTY), np.empty(shape, np.uint8))
    rows = np.arange(row_count) if sample.rows is None else sample.rows
    if not _encode(sample.cells, rows, codes, distinct, counts, buckets):
        return None
    distinct = distinct[:, : counts.max() + 1].copy()
    return Coded(codes, distinct, bool(np.count_nonzero(distinct == distinct) < counts.sum()))


@bare_kernel
def _encode(
    X: Any, rows: Array, table: Array, distinct: Array, counts: Array, buckets: _Buckets
) -> bool:
    codes, listed, step = raw(table), raw(rows), 16 if X.column_step == 1 else 512
    for block in range(0, len(rows), step):  # In either order, a block of X stays in the cache.
        stop = min(block + step, len(rows))
        for column in range(len(distinct)):
            if column & 7 == 0 and step == 16:
                for i in range(stop, min(stop + step, len(rows))):
                    X.fetch(listed[i], column)
            known, code_of = raw(buckets.bits[column]), raw(buckets.code[column])
            for i in range(block, stop):
                row = listed[i]
                value = np.float64(X.at(row, column) + 0.0)
                bits = value.view(np.uint64)
                mixed = (bits ^ bits >> np.uint64(37)) * np.uint64(0x9E3779B97F4A7C15)
                bucket = np.int64(mixed >> np.uint64(64 - _HASH_BITS))
                while not likely(known[bucket] == bits):
                    if known[bucket] != _EMPTY:
                        bucket = (bucket + 1) & ((1 << _HASH_BITS) - 1)
                        continue
                    counts[column] += 1
                    if counts[column] == distinct.shape[1]:
                        return False
                    distinct[column, counts[column]], known[bucket] = value, bits
                    code_of[bucket] = counts[column] * (value == value)
                codes[row * table.shape[1] + column] = code_of[bucket]
    return True
