"""The layout for columns with few distinct values, which are counted rather than sorted.

A stretch has an entry for each value and class. Only the smaller child's rows are counted; the
larger one has what is left of its parent's entries.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, likely, method, prefetch, raw, subroutine
from ported._base.threads import Workers
from ported.model.matrices import cells_of
from ported.tree.entries import class_of, entry_of, rank_of, row_of
from ported.tree.layouts.listed import Family, Listed, Lists
from ported.tree.sample import Sample
from ported.tree.weighing import NO_WEIGHTS

_MOST_VALUES = 255
_ROWS_PER_ENTRY = 16  # With fewer at the root, counting soon saves nothing.
_HASH_BITS = 9
_ROWS_AHEAD = 12
_EMPTY = np.uint64(1 << 63)  # The bits of -0, which adding 0 to a value never gives.


class Coded(NamedTuple):
    """A table as a byte per cell. Code 0 is NaN; other values are numbered as they first appear."""

    codes: Array
    distinct: Array
    """Columns by codes; NaN beyond a column's last."""

    @method
    def at(self, row: Any, column: Any) -> Any:
        return self.distinct[np.uint64(column), self.codes[np.uint64(row), np.uint64(column)]]


def coded(sample: Sample) -> Coded | None:
    """Return the table in bytes, or None if it has too many values for its size."""
    row_count, width = sample.X.shape
    most = int(min(row_count / (_ROWS_PER_ENTRY * sample.class_count), _MOST_VALUES))
    glimpse = np.sort(sample.X[: 2 * most, 0])
    if np.count_nonzero(glimpse[1:] > glimpse[:-1]) >= most:  # This spares most tables the rest.
        return None
    table = Coded(np.empty((row_count, width), np.uint8), np.empty((width, _MOST_VALUES + 1)))
    shape = width, 1 << _HASH_BITS
    buckets = _Buckets(np.full(shape, _EMPTY), np.empty(shape, np.uint8))
    counts = np.zeros(width, np.int64)
    if not _encode(sample.cells, table, buckets, counts, most):
        return None
    codes = np.arange(counts.max() + 1)
    is_used = (codes > 0) & (codes <= counts[:, None])
    return Coded(table.codes, np.where(is_used, table.distinct[:, : len(codes)], np.nan))


class _Buckets(NamedTuple):
    """A hash table for each column."""

    bits: Array
    code: Array


@bare_kernel
def _encode(X: Any, table: Coded, buckets: _Buckets, counts: Array, most: int) -> bool:
    (row_count, width), step = table.codes.shape, 16 if X.column_step == 1 else 512
    codes = raw(table.codes)
    for block in range(0, row_count, step):  # In either order, a block of X stays in the cache.
        stop = min(block + step, row_count)
        X.warm(stop, min(stop + step, row_count))
        for column in range(width):
            known, code_of = raw(buckets.bits[column]), raw(buckets.code[column])
            for row in range(block, stop):
                value = np.float64(X.at(row, column) + 0.0)
                bits = value.view(np.uint64)
                mixed = (bits ^ bits >> np.uint64(37)) * np.uint64(0x9E3779B97F4A7C15)
                bucket = np.int64(mixed >> np.uint64(64 - _HASH_BITS))
                while not likely(known[bucket] == bits):
                    if known[bucket] != _EMPTY:
                        bucket = (bucket + 1) & ((1 << _HASH_BITS) - 1)
                        continue
                    counts[column] += 1
                    if counts[column] > most:
                        return False
                    table.distinct[column, counts[column]], known[bucket] = value, bits
                    code_of[bucket] = counts[column] * (value == value)
                codes[row * width + column] = code_of[bucket]
    return True


class _Tallies(NamedTuple):
    """Classes by columns by codes. They are all 0 between uses."""

    counts: Array
    masses: Array
    codes: Array
    weights: Array


class Tallied(Listed):
    """An entry's rank is its code less 1. Weights must be whole, to mean the same in each node."""

    _is_tallied = True

    def __init__(self, sample: Sample, workers: Workers, table: Coded) -> None:
        super().__init__(sample, workers)
        self.cells, self.values = table, cells_of(table.distinct[:, 1:].T)
        weights = NO_WEIGHTS if sample.weights is None else sample.weights.astype(np.int64)
        counts, masses = np.zeros((2, sample.class_count, *table.distinct.shape), np.int64)
        self._tallies = _Tallies(counts, masses, table.codes, weights)

        columns, order = np.arange(len(table.distinct)), table.distinct.argsort(axis=1)
        _tally_root(self._tallies, self.entries[-1], columns)
        column, place, own_class = counts[:, columns[:, None], order].transpose(1, 2, 0).nonzero()
        found = own_class, column, order[column, place]
        cells = entry_of(order[column, place] - 1, counts[found], own_class)
        lengths = np.bincount(column, minlength=len(columns))
        self._lists = Lists.of_root(lengths, cells, masses[found] if len(weights) else NO_WEIGHTS)
        self.may_have_gaps = bool(counts[:, :, 0].any())
        counts[found] = masses[found] = 0

    def _divide(self, family: Family, sides: Array, made: Lists) -> None:
        _share_out(self._lists, family, self._tallies, made)


@bare_kernel
def _tally_root(tallies: _Tallies, rows: Array, columns: Array) -> None:
    _tally(tallies, rows, columns)


@subroutine
def _tally(tallies: _Tallies, rows: Array, columns: Array) -> None:
    step, listed = tallies.counts.shape[2], raw(columns)
    for i in range(len(rows)):
        prefetch(
            tallies.codes,
            row_of(rows[min(i + _ROWS_AHEAD, len(rows) - 1)]) * tallies.codes.shape[1],
        )
        codes, counts = raw(tallies.codes[row_of(rows[i])]), raw(tallies.counts[class_of(rows[i])])
        for k in range(len(columns)):
            counts[listed[k] * step + codes[listed[k]]] += 1
        if len(tallies.weights):
            masses, weight = (
                raw(tallies.masses[class_of(rows[i])]),
                tallies.weights[row_of(rows[i])],
            )
            for k in range(len(columns)):
                masses[listed[k] * step + codes[listed[k]]] += weight


@bare_kernel
def _share_out(old: Lists, family: Family, tallies: _Tallies, made: Lists) -> None:
    counts, masses, is_weighted = raw(tallies.counts), raw(tallies.masses), len(old.masses) > 0
    given, cells, (_, width, step) = raw(old.cells), raw(made.cells), tallies.counts.shape
    starts, stops, columns = raw(old.start), raw(old.stop), raw(old.column)
    stretch = start = as_int(0)
    for node in range(len(family.child)):
        child, parent = family.child[node], family.parent[node]
        first, last = old.bounds[parent], old.bounds[parent + 1]
        left = child & -2
        smaller = left + (2 * family.stops[left] > family.starts[left] + family.stops[left + 1])
        if node == 0 or family.child[node - 1] != child ^ 1:
            rows = family.rows[family.starts[smaller] : family.stops[smaller]]
            _tally(tallies, rows, old.column[first:last])
        keeps = node + 1 < len(family.child) and family.child[node + 1] == child ^ 1
        for source in range(first, last):
            stop, offset = start, columns[source] * step + 1
            for i in range(starts[source], stops[source]):
                entry = given[i]
                tally = class_of(entry) * (width * step) + offset + rank_of(entry)
                count = counts[tally] if child == smaller else row_of(entry) - counts[tally]
                cells[stop] = entry_of(rank_of(entry), count, class_of(entry))
                counts[tally] *= keeps
                if is_weighted:
                    made.masses[stop] = (
                        masses[tally] if child == smaller else old.masses[i] - masses[tally]
                    )
                    masses[tally] *= keeps
                stop += count > 0  # Writing regardless saves a branch.
            stretch, start = made.close(stretch, node, columns[source], start, stop)
        made.bounds[node + 1] = stretch
