"""The nodes that are being split together, and their rows."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.threads import Workers
from ported.model.arrays import NO_NOTES
from ported.tree.presort import list_rows, partition, row_of, sort_columns
from ported.tree.sample import Sample

_CELLS_WORTH_A_THREAD = 60_000
_CELLS_PER_CALL = 50_000_000  # Between calls of a kernel, Python can notice Ctrl-C.


def _thread_parts(length: int, cells: int, workers: Workers) -> list[range]:
    threads = min(workers.count, cells // _CELLS_WORTH_A_THREAD)
    count = min(length, threads * (1 + cells // (_CELLS_PER_CALL * workers.count)))
    if count <= 1:
        return [range(length)]
    return [range(a, b) for a, b in pairwise(length * i // count for i in range(count + 1))]


@dataclass(eq=False, slots=True)
class Frontier:
    """Nodes of one depth. Node i owns `entries[:, starts[i]:stops[i]]`.

    `entries` has a line per sorted column, if the columns are sorted at all, and a last line that
    lists each node's rows in their first order.
    """

    sample: Sample
    entries: Array
    workers: Workers
    depth: int
    starts: Array
    stops: Array
    ids: Array
    """The nodes' numbers, in order of creation."""
    masses: Array
    notes: Array

    @staticmethod
    def root(
        sample: Sample,
        workers: Workers | None = None,
        notes: Array | None = None,
        sort: bool = True,
    ) -> Frontier:
        """Return the frontier that has every row in one node."""
        (row_count, column_count), weights = sample.X.shape, sample.weights
        workers = workers or Workers(1)
        entries = np.empty((column_count * sort + 1, row_count), np.int64)
        # Lightest first, so that sums of weights do not depend on the order of the rows.
        rows: Any = slice(None) if weights is None else np.argsort(weights, kind="stable")
        list_rows(entries[-1], sample.classes, rows)
        if sort:
            workers.map(
                lambda part: sort_columns(
                    sample.X, sample.classes, sample.class_count, entries, part
                ),
                _thread_parts(column_count, 4 * sample.X.size, workers),
            )
        in_order = None if weights is None else weights[rows]
        masses = np.bincount(sample.classes[rows], in_order, sample.class_count)
        return Frontier(
            sample,
            entries,
            workers,
            depth=0,
            starts=np.zeros(1, np.int64),
            stops=np.full(1, row_count),
            ids=np.zeros(1, np.int64),
            masses=masses.astype(np.float64)[None],
            notes=np.empty(1, NO_NOTES) if notes is None else notes.reshape(1),
        )

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def count(self) -> Array:
        """Rows per node."""
        return self.stops - self.starts

    def rows(self, node: int) -> Array:
        """Return one node's rows."""
        return row_of(self.entries[-1, self.starts[node] : self.stops[node]])

    def take(self, index: Array) -> Frontier:
        """Return the frontier of the nodes at `index`."""
        starts, stops, ids = self.starts[index], self.stops[index], self.ids[index]
        masses, notes = self.masses.take(index, axis=0), self.notes.take(index, axis=0)
        return Frontier(
            self.sample, self.entries, self.workers, self.depth, starts, stops, ids, masses, notes
        )

    def thread_parts(self, length: int, cells_per_row: int) -> list[range]:
        """Divide `range(length)` among as many threads as so much work can keep busy."""
        cells = self.entries.shape[1] * cells_per_row
        if cells >= 2 * _CELLS_WORTH_A_THREAD:
            cells = int(self.count.sum()) * cells_per_row
        return _thread_parts(length, cells, self.workers)

    def column_parts(self, effort: int = 1) -> list[range]:
        """Divide the columns among threads. `effort` is the work per cell, 1 being a look-up."""
        width = self.sample.X.shape[1]
        return self.thread_parts(width, width * effort)

    def stretches(self, nodes: Array, columns: Array) -> tuple[Array, Array]:
        """Return where each node's part of each column starts and stops in `entries.ravel()`."""
        offsets = columns * self.entries.shape[1]
        return offsets + self.starts[nodes], offsets + self.stops[nodes]

    def values(self, columns: Array, places: Array) -> Array:
        """Return the values at these places of the sorted columns."""
        return self.sample.X[row_of(self.entries[columns, places]), columns].astype(np.float64)

    def partition(self, nodes: Array, sides: Array, most_right: int) -> None:
        """In these nodes, put the rows of side 0 before those of side 1, in every line.

        No node has more than `most_right` rows on side 1.
        """
        bits = np.packbits(sides, bitorder="little")  # Bytes would not stay in the cache.
        given, lines = (self.entries, nodes, self.starts, self.stops, bits), len(self.entries)
        self.workers.map(
            lambda part: partition(
                *given, part.start, part.stop, np.empty(most_right + 1, np.int64)
            ),
            self.thread_parts(lines, lines // 2 + 1),
        )
