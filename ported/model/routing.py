"""Sending rows down a tree."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method
from ported._base.threads import Workers
from ported.model.arrays import LEFT, RIGHT, Rules, Tree
from ported.model.matrices import DenseCells, Matrix, cells_of

_ROWS_IN_STEP = 128
_CACHE_LINE = 64
_ROWS_WORTH_A_THREAD = 1 << 17
_ROWS_PER_CALL = 1 << 18  # Between calls, Python can notice Ctrl-C.
_COLUMN = 3  # In a row of `Tree.links`.


class Tests(NamedTuple):
    """`Rules`, as kernels read them."""

    column: Array
    threshold: Array
    missing: Array
    level_start: Array
    level_count: Array
    levels: Array
    places: Array

    @staticmethod
    def of(rules: Rules) -> Tests:
        starts = rules.level_start if len(rules.levels) else rules.level_count
        level_lists = (starts, rules.level_count, rules.levels, rules.places)
        return Tests(rules.column, rules.threshold, rules.missing, *level_lists)

    @method
    def side(self, rule: Any, value: float) -> Any:
        if len(self.levels) and self.level_count[rule]:
            low, span = self.level_start[rule], self.level_count[rule]
            while span > 1:
                half = span >> 1
                low += half * (self.levels[np.uint64(low + half)] <= value)
                span -= half
            if self.levels[low] != value:
                return self.missing[rule]
            return LEFT if self.places[low] < 0 else RIGHT
        return self.missing[rule] if value != value else int(value > self.threshold[rule])


def find_leaves(tree: Tree, X: Matrix, threads: int = 1) -> Array:
    """Return the node where each row's path ends: a leaf, or a node that stops a missing value."""
    ends = np.zeros(len(X), np.int64)
    if len(tree) == 1:
        return ends
    cells, tests, warmed = cells_of(X), Tests.of(tree.rules), range(0)
    if isinstance(cells, DenseCells) and cells.column_step == 1:
        per_line = _CACHE_LINE // cells.values.itemsize
        warmed = range(0, X.shape[1] if X.shape[1] <= 4 * per_line else 0, per_line)
    step = max(_ROWS_WORTH_A_THREAD, min(_ROWS_PER_CALL, -(-len(X) // threads)))

    def descend(first: int) -> None:
        walk = _Walk(*np.empty((2, _ROWS_IN_STEP), np.uint64), warmed.stop, warmed.step)
        _descend(cells, tree.links, tests, walk, first, min(first + step, len(X)), ends)

    with Workers(threads) as workers:
        workers.map(descend, range(0, len(X), step))
    return ends


class _Walk(NamedTuple):
    """The rows that are still on their way, and where each one is."""

    rows: Array
    nodes: Array
    warm_stop: int
    warm_step: int
    """Short rows reach the cache soonest when these columns are read, in order, beforehand."""


@bare_kernel
def _descend(
    X: Any, links: Array, tests: Tests, walk: _Walk, first: int, last: int, ends: Array
) -> None:
    """Walk many rows in step, without branches, so that their memory reads overlap."""
    rows, nodes = walk.rows, walk.nodes
    for block in range(first, last, _ROWS_IN_STEP):
        count = min(_ROWS_IN_STEP, last - block)
        for i in range(count):
            rows[i], nodes[i], column = block + i, 0, 0
            while column < walk.warm_stop:
                ends[rows[i]] += X.at(rows[i], column) > 0  # The value is not used.
                column += walk.warm_step
        while count:
            kept = 0
            for i in range(count):
                row, node = rows[i], nodes[i]
                link = links[node, np.uint64(tests.side(node, X.at(row, links[node, _COLUMN])))]
                rows[np.uint64(kept)] = row
                ends[row] = nodes[np.uint64(kept)] = link >> 1
                kept += link & 1
            count = kept
