"""Two layouts for any dense table: sort every column once, or only what a node draws."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel
from ported._base.threads import Workers
from ported.tree.column_choice import Draw, columns_of
from ported.tree.entries import is_missing
from ported.tree.layouts.base import Layout
from ported.tree.sample import Sample
from ported.tree.sorting import Wanted, sort_columns, sort_stretches
from ported.tree.stretches import Stretches
from ported.tree.weighing import NodeWeights

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier


class Presorted(Layout):
    """A line of entries per column, which stable partition keeps sorted within each node."""

    def __init__(self, sample: Sample, workers: Workers) -> None:
        super().__init__(sample, workers, sample.X.shape[1])
        lines, memo = self.entries[:-1], sample.memo
        if memo and "sorted" in memo:
            lines[:] = memo["sorted"]
        else:
            sort_columns(sample.cells, self.entries[-1], sample.size, lines, workers)
            if memo is not None:
                memo["sorted"] = lines.copy()
        self.may_have_gaps = bool(is_missing(lines[:, -1]).any())

    def stretches(self, nodes: Frontier, weighed: NodeWeights, draw: Draw | None) -> Stretches:
        if draw is not None:
            node, column = columns_of(nodes, draw)
            places = node, column, *nodes.extents(node, column)
        else:  # The same, with less overhead for a small table.
            lines = np.empty((4, len(nodes.starts) * (len(self.entries) - 1)), np.int64)
            _every_stretch(nodes.starts, nodes.stops, self.entries, lines)
            places = lines[0], lines[1], lines[2], lines[3]
        return Stretches(*places, self.entries.ravel(), *weighed)


@bare_kernel
def _every_stretch(starts: Array, stops: Array, entries: Array, lines: Array) -> None:
    width, row_count = len(entries) - 1, entries.shape[1]
    for node in range(len(starts)):
        for column in range(width):
            i, offset = np.uint64(node * width + column), column * row_count
            lines[0, i], lines[1, i] = node, column
            lines[2, i], lines[3, i] = offset + starts[node], offset + stops[node]


class Unsorted(Layout):
    """Sorts each stretch when it is asked for."""

    def stretches(self, nodes: Frontier, weighed: NodeWeights, draw: Draw | None) -> Stretches:
        node, column = columns_of(nodes, draw)
        wanted = Wanted(self.entries[-1], nodes.starts[node], nodes.count[node], column)
        keys = sort_stretches(self.cells, wanted, nodes.sample.size, nodes.workers)
        return Stretches(node, column, keys.start, keys.start + wanted.length, keys.cells, *weighed)
