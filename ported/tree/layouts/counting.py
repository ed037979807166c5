"""Counting a node's rows by column, value and class.

A tally is one number: its rows, and above those bits their mass, if that is whole and small enough.
"""

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, method, prefetch, raw, subroutine
from ported.tree.entries import MAX_ROWS, class_of, entry_of, row_of
from ported.tree.layouts.coding import Coded
from ported.tree.layouts.listed import Lists
from ported.tree.sample import Sample
from ported.tree.weighing import NO_WEIGHTS

_MASS_SHIFT = MAX_ROWS.bit_length()
_MOST_TALLIED_MASS = (1 << (63 - _MASS_SHIFT)) - 1

_ROWS_AHEAD = 12
_FEWEST_ROWS_BY_WORDS = 8
_MOST_ROWS_BY_WORDS = 127  # More would overflow a byte.


def can_tally_masses(sample: Sample) -> bool:
    weights = sample.weights
    return weights is None or (sample.has_whole_weights and weights.sum() <= _MOST_TALLIED_MASS)


class Counter(NamedTuple):
    """Tallies, masses and sums are all 0 between uses."""

    tallies: Array
    """Classes by columns by codes."""
    masses: Array
    """The same for masses that tallies cannot hold, and otherwise empty."""
    codes: Array
    order: Array
    """By column: its codes in the order of their values, NaN's, and then -1."""
    weights: Array
    words: Array
    """The codes, eight to a number."""
    sums: Array
    """By class: a sum for each word, then the rows added. Empty unless binary and unweighted."""

    @staticmethod
    def of(sample: Sample, table: Coded) -> "Counter":
        tallies = np.zeros((sample.class_count, *table.distinct.shape), np.int64)
        weights, masses = NO_WEIGHTS, tallies[:0]
        if not can_tally_masses(sample):
            masses = tallies.copy()
        elif sample.weights is not None:
            weights = sample.weights.astype(np.int64)
        order = table.distinct.argsort(axis=1, kind="stable")
        order[np.isnan(np.sort(table.distinct)) & ((order > 0) | (not table.has_gaps))] = -1
        words = table.codes.view(np.uint64)
        is_binary = table.distinct.shape[1] == 3 and not (table.has_gaps or len(weights))
        sums = np.zeros((sample.class_count * is_binary, words.shape[1] + 1), np.uint64)
        return Counter(tallies, masses, table.codes, order, weights, words, sums)

    def lists(
        self, rows: Array, starts: Array, stops: Array, node: Array, column: Array, weights: Array
    ) -> Lists:
        """Return the stretches of these nodes and columns that vary. An entry's rank is its code
        less 1. `weights` are those of the rows in these nodes."""
        room = np.minimum((stops - starts)[node], self.tallies[:, 0].size).sum()
        made = Lists.empty(len(starts), len(node), room, len(weights) > 0)
        _list_stretches(self, rows, starts, stops, node, column, weights, made)
        return made.trimmed()

    @method
    def add(self, rows: Array, columns: Array) -> None:
        if len(self.sums) and len(rows) >= _FEWEST_ROWS_BY_WORDS * len(self.sums):
            for first in range(0, len(rows), _MOST_ROWS_BY_WORDS):
                self.add_by_words(rows, first, columns)
            return
        step, listed = self.tallies.shape[2], raw(columns)
        for i in range(len(rows)):
            self.fetch_ahead(rows, i)
            row, tallies = row_of(rows[i]), raw(self.tallies[class_of(rows[i])])
            codes, one = raw(self.codes[row]), tally_of(1, self.weights, row)
            for k in range(len(columns)):
                tallies[listed[k] * step + codes[listed[k]]] += one

    @method
    def add_with_masses(self, rows: Array, columns: Array, weights: Array) -> None:
        step, listed = self.masses.shape[2], raw(columns)
        for i in range(len(rows)):
            self.fetch_ahead(rows, i)
            row, j = row_of(rows[i]), class_of(rows[i])
            codes, weight = raw(self.codes[row]), weights[row]
            tallies, masses = raw(self.tallies[j]), raw(self.masses[j])
            for k in range(len(columns)):
                place = listed[k] * step + codes[listed[k]]
                tallies[place] += 1
                masses[place] += weight

    @method
    def add_by_words(self, rows: Array, first: int, columns: Array) -> None:
        """Add codes of 1 and 2, eight at a time. A sum tells how many of each there were."""
        words, width = raw(self.words), self.words.shape[1]
        for i in range(first, min(first + _MOST_ROWS_BY_WORDS, len(rows))):
            self.fetch_ahead(rows, i)
            sums, start = raw(self.sums[class_of(rows[i])]), row_of(rows[i]) * width
            sums[width] += np.uint64(1)
            for k in range(width):
                sums[k] += words[start + k]
        for j in range(len(self.sums)):
            sums, tallies = raw(self.sums[j]), raw(self.tallies[j])
            for column in columns:
                twos = (as_int(sums[column >> 3]) >> 8 * (column & 7) & 255) - as_int(sums[width])
                tallies[3 * column + 1] += as_int(sums[width]) - twos
                tallies[3 * column + 2] += twos
            for k in range(width + 1):
                sums[k] = 0

    @method
    def fetch_ahead(self, rows: Array, i: int) -> None:
        ahead = rows[np.uint64(min(i + _ROWS_AHEAD, len(rows) - 1))]
        prefetch(self.codes, row_of(ahead) * self.codes.shape[1])


@subroutine
def tally_of(count: int, masses: Array, place: int) -> Any:
    """Return the tally of so many rows with the mass at this place, if there are masses."""
    return count | raw(masses)[place] << _MASS_SHIFT if len(masses) else count


@subroutine
def write_tally(made: Lists, place: int, rank: int, own_class: int, tally: int) -> int:
    """Write an entry, and return the place for the next. Writing even none saves a branch."""
    raw(made.cells)[place] = entry_of(rank, tally & MAX_ROWS, own_class)
    if len(made.masses):
        raw(made.masses)[place] = tally >> _MASS_SHIFT
    return place + (tally > 0)


@bare_kernel
def _list_stretches(
    counter: Counter,
    rows: Array,
    starts: Array,
    stops: Array,
    nodes: Array,
    columns: Array,
    weights: Array,
    made: Lists,
) -> None:
    tallies, (class_count, width, step) = raw(counter.tallies), counter.tallies.shape
    masses = raw(counter.masses)
    stretch = start = last = as_int(0)
    for node in range(len(starts)):
        first = last
        while last < len(nodes) and nodes[last] == node:
            last += 1
        own_rows, own_columns = rows[starts[node] : stops[node]], columns[first:last]
        if len(counter.masses):
            counter.add_with_masses(own_rows, own_columns, weights)
        else:
            counter.add(own_rows, own_columns)
        for column in own_columns:
            stop = start
            for code in counter.order[column]:
                if code < 0:
                    break
                for j in range(class_count):
                    place = (j * width + column) * step + code
                    after = write_tally(made, stop, code - 1, j, tallies[place])
                    if len(counter.masses):
                        raw(made.masses)[stop], masses[place] = masses[place], 0
                    stop, tallies[place] = after, 0
            stretch, start = made.close(stretch, node, column, start, stop)
        made.bounds[node + 1] = stretch
