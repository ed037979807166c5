"""Two layouts for columns with few distinct values, which are counted rather than sorted.

A stretch has an entry for each value and class.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, raw
from ported._base.threads import Workers
from ported.model.matrices import cells_of
from ported.tree.column_choice import Draw, columns_of
from ported.tree.entries import class_of, rank_of, row_of, rows_before
from ported.tree.layouts.base import Layout
from ported.tree.layouts.coding import Coded
from ported.tree.layouts.counting import Counter, tally_of, write_tally
from ported.tree.layouts.listed import Family, Listed, Lists
from ported.tree.sample import Sample
from ported.tree.stretches import Stretches
from ported.tree.weighing import NodeWeights

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier


class Untallied(Layout):
    """Counts each stretch when it is asked for."""

    def __init__(self, sample: Sample, workers: Workers, table: Coded) -> None:
        super().__init__(sample, workers)
        self.cells, self.values = table, cells_of(table.distinct[:, 1:].T)
        self.may_have_gaps, self._counter = table.has_gaps, Counter.of(sample, table)

    def stretches(self, nodes: Frontier, weighed: NodeWeights, draw: Draw | None) -> Stretches:
        rows = self.entries[-1], nodes.starts, nodes.stops
        lists = self._counter.lists(*rows, *columns_of(nodes, draw), weighed.weights)
        return lists.stretches(weighed, is_tallied=True)


class Tallied(Listed, Untallied):
    """Counts only the smaller child. The larger one has what is left of its parent's entries.

    Weights must be whole, to mean the same in each node.
    """

    _is_tallied = True

    def __init__(self, sample: Sample, workers: Workers, table: Coded) -> None:
        super().__init__(sample, workers, table)
        rows, columns = self.entries[-1], np.arange(len(table.distinct))
        ends = np.array([[0], [len(rows)]])
        root = rows, ends[0], ends[1], columns * 0, columns
        self._lists = self._counter.lists(*root, self._counter.weights)

    def nth_values(self, nodes: Frontier, node: Array, column: Array, places: Array) -> Array:
        lists, width = self._lists, len(self.cells.distinct)
        wanted = (node + self._ids.searchsorted(nodes.ids[0])) * width + column
        starts = lists.start[(lists.node * width + lists.column).searchsorted(wanted)]
        before = rows_before(lists.cells, lists.stop)
        found = before.searchsorted(before[starts] + places, "right") - 1
        return self.cells.distinct[column, rank_of(lists.cells[found]) + 1]

    def _divide(self, family: Family, sides: Array, made: Lists) -> None:
        _share_out(self._lists, family, self._counter, made)


@bare_kernel
def _share_out(old: Lists, family: Family, counter: Counter, made: Lists) -> None:
    tallies, given, (_, width, step) = raw(counter.tallies), raw(old.cells), counter.tallies.shape
    starts, stops, columns = raw(old.start), raw(old.stop), raw(old.column)
    stretch = start = as_int(0)
    for node in range(len(family.child)):
        child, parent = family.child[node], family.parent[node]
        first, last, left = old.bounds[parent], old.bounds[parent + 1], child & -2
        smaller = left + (2 * family.stops[left] > family.starts[left] + family.stops[left + 1])
        if node == 0 or family.child[node - 1] != child ^ 1:
            rows = family.rows[family.starts[smaller] : family.stops[smaller]]
            counter.add(rows, old.column[first:last])
        keeps = node + 1 < len(family.child) and family.child[node + 1] == child ^ 1
        for source in range(first, last):
            stop, offset = start, columns[source] * step + 1
            for i in range(starts[source], stops[source]):
                rank, own_class = rank_of(given[i]), class_of(given[i])
                place = own_class * (width * step) + offset + rank
                tally, tallies[place] = tallies[place], tallies[place] * keeps
                if child != smaller:
                    tally = tally_of(row_of(given[i]), old.masses, i) - tally
                stop = write_tally(made, stop, rank, own_class, tally)
            stretch, start = made.close(stretch, node, columns[source], start, stop)
        made.bounds[node + 1] = stretch
