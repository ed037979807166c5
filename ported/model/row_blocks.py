"""Rows on their way down a tree, a block at a time."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, method, prefetch, raw
from ported.model.arrays import Tree
from ported.model.matrices import DenseCells, Matrix, SparseCells, cells_of

ROWS_PER_BLOCK = 128
_CACHE_LINE = 64
_SHORT_ROW_LINES = 4


def blocks_of(X: Matrix, tree: Tree) -> DenseBlocks | SparseBlocks:
    """Return the rows for one thread."""
    if isinstance(cells := cells_of(X), DenseCells):
        return DenseBlocks(cells)
    width, tested, path = X.shape[1], tree.tested, tree.path_of_zeros
    places, first_tests = np.zeros(width, np.uint64), np.full(width + 1, path[-1], np.uint32)
    places[tested] = np.arange(1, len(tested) + 1) * ROWS_PER_BLOCK
    np.minimum.at(first_tests, tree.rules.column[path], path)
    return SparseBlocks(cells, places, np.zeros((len(tested) + 1) * ROWS_PER_BLOCK), first_tests)


class DenseBlocks(NamedTuple):
    cells: DenseCells

    @method
    def at(self, row: Any, column: Any) -> Any:
        return self.cells.at(row, column)

    @method
    def enter(self, row: int) -> Any:
        """Get a row ready, and return the node at which it starts."""
        return 0

    @method
    def leave(self, first: int, last: int) -> None:
        pass

    @method
    def warm(self, first: int, last: int) -> None:
        """Start to fetch these rows, if they are short. They come soonest when read in order."""
        values, step = self.cells.values, as_int(self.cells.row_step)
        per_line = _CACHE_LINE // values.itemsize
        if self.cells.column_step == 1 and step <= _SHORT_ROW_LINES * per_line:
            for place in range(first * step, last * step, per_line):
                prefetch(values, place)


class SparseBlocks(NamedTuple):
    """Spreads out one block's values of the tested columns, so that each is read in one step."""

    cells: SparseCells
    places: Array
    """By column: where its values begin in `values`. The untested ones share place 0."""
    values: Array
    first_tests: Array
    """By column: the first node to test it on the path of zeros. Then that path's last node."""

    @method
    def at(self, row: Any, column: Any) -> Any:
        return self.values[self.place(row, column)]

    @method
    def place(self, row: Any, column: Any) -> Any:
        return raw(self.places)[column] + np.uint64(row) % np.uint64(ROWS_PER_BLOCK)

    @method
    def enter(self, row: int) -> Any:
        """A row follows the path of zeros until one of its own columns is tested."""
        node, columns = self.first_tests[-1], raw(self.cells.columns)
        for i in range(self.cells.row_starts[row], self.cells.row_starts[row + 1]):
            self.values[self.place(row, columns[i])] = raw(self.cells.values)[i]
            node = min(node, raw(self.first_tests)[columns[i]])
        return node

    @method
    def leave(self, first: int, last: int) -> None:
        starts, columns = self.cells.row_starts, raw(self.cells.columns)
        clears_all = len(self.values) < 4 * (starts[last] - starts[first])
        for place in range(len(self.values) * clears_all):
            self.values[place] = 0
        for row in range(first, first if clears_all else last):
            for i in range(starts[row], starts[row + 1]):
                self.values[self.place(row, columns[i])] = 0

    @method
    def warm(self, first: int, last: int) -> None:
        pass
