"""The layout for columns with few distinct values, which are counted rather than sorted.

A stretch has an entry for each value and class. Only the smaller child's rows are counted; the
larger one has what is left of its parent's entries.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, prefetch, raw, subroutine
from ported._base.threads import Workers
from ported.model.matrices import cells_of
from ported.tree.entries import class_of, entry_of, rank_of, row_of
from ported.tree.layouts.coding import Coded
from ported.tree.layouts.listed import Family, Listed, Lists
from ported.tree.sample import Sample
from ported.tree.weighing import NO_WEIGHTS

_ROWS_AHEAD = 12
_FEWEST_ROWS_BY_WORDS, _MOST_ROWS_BY_WORDS = 8, 127  # More would overflow a byte.


class _Tallies(NamedTuple):
    """What counting needs. Counts, masses and sums are all 0 between uses."""

    counts: Array
    masses: Array
    """Classes by columns by codes."""
    codes: Array
    weights: Array
    words: Array
    """The codes, eight to a number."""
    sums: Array
    """By class: a sum for each word, then the rows added. Empty unless binary and unweighted."""


class Tallied(Listed):
    """An entry's rank is its code less 1. Weights must be whole, to mean the same in each node."""

    _is_tallied = True

    def __init__(self, sample: Sample, workers: Workers, table: Coded) -> None:
        super().__init__(sample, workers)
        self.cells, self.values = table, cells_of(table.distinct[:, 1:].T)
        weights = NO_WEIGHTS if sample.weights is None else sample.weights.astype(np.int64)
        counts, masses = np.zeros((2, sample.class_count, *table.distinct.shape), np.int64)
        words, adds_words = table.codes.view(np.uint64), table.is_binary and not len(weights)
        sums = np.zeros((sample.class_count * adds_words, words.shape[1] + 1), np.uint64)
        self._tallies = _Tallies(counts, masses, table.codes, weights, words, sums)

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
    if len(tallies.sums) and len(rows) >= _FEWEST_ROWS_BY_WORDS * len(tallies.sums):
        for first in range(0, len(rows), _MOST_ROWS_BY_WORDS):
            _tally_by_words(tallies, rows, first, columns)
        return
    step, listed = tallies.counts.shape[2], raw(columns)
    for i in range(len(rows)):
        _fetch_ahead(tallies.codes, rows, i)
        row, own_class = row_of(rows[i]), class_of(rows[i])
        codes, counts = raw(tallies.codes[row]), raw(tallies.counts[own_class])
        for k in range(len(columns)):
            counts[listed[k] * step + codes[listed[k]]] += 1
        if len(tallies.weights):
            masses, weight = raw(tallies.masses[own_class]), tallies.weights[row]
            for k in range(len(columns)):
                masses[listed[k] * step + codes[listed[k]]] += weight


@subroutine
def _tally_by_words(tallies: _Tallies, rows: Array, first: int, columns: Array) -> None:
    """Add codes of 1 and 2, eight at a time. A sum tells how many of each there were."""
    words, width = raw(tallies.words), tallies.words.shape[1]
    for i in range(first, min(first + _MOST_ROWS_BY_WORDS, len(rows))):
        _fetch_ahead(tallies.codes, rows, i)
        sums, start = raw(tallies.sums[class_of(rows[i])]), row_of(rows[i]) * width
        sums[width] += np.uint64(1)
        for k in range(width):
            sums[k] += words[start + k]
    for j in range(len(tallies.sums)):
        sums, counts = raw(tallies.sums[j]), raw(tallies.counts[j])
        for column in columns:
            twos = (as_int(sums[column >> 3]) >> 8 * (column & 7) & 255) - as_int(sums[width])
            counts[3 * column + 1] += as_int(sums[width]) - twos
            counts[3 * column + 2] += twos
        for k in range(width + 1):
            sums[k] = 0


@subroutine
def _fetch_ahead(codes: Array, rows: Array, i: int) -> None:
    prefetch(codes, row_of(rows[np.uint64(min(i + _ROWS_AHEAD, len(rows) - 1))]) * codes.shape[1])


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
