"""The nodes that are being split together, and their rows."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ported._base.checks import Array
from ported._base.threads import Workers, is_worth_threads
from ported.model.arrays import NO_NOTES
from ported.tree.entries import class_of, row_of
from ported.tree.layouts.base import Layout
from ported.tree.layouts.dense import Presorted
from ported.tree.rearranging import partition
from ported.tree.sample import Sample
from ported.tree.sorting import rising_order

_MOST_SIDES_IN_BYTES = 1 << 15  # More would not stay in the cache.

MakeLayout = Callable[[Sample, Workers], Layout]


@dataclass(eq=False, slots=True)
class Frontier:
    """Nodes of one depth. Node i owns `entries[:, starts[i]:stops[i]]`.

    `entries` has a line per sorted column, if the columns are sorted at all, and a last line that
    lists each node's rows in their first order.
    """

    sample: Sample
    layout: Layout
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
        make_layout: MakeLayout = Presorted,
    ) -> Frontier:
        """Return the frontier that has every row in one node."""
        workers = workers or Workers(1)
        layout = make_layout(sample, workers)
        rows, classes, weights = layout.entries[-1], sample.classes, sample.weights
        if weights is not None and not sample.has_whole_weights:
            # Lightest first, so that sums of weights do not depend on the order of the rows.
            rows[:] = rows[rising_order(weights[row_of(rows)])]
            classes, weights = class_of(rows), weights[row_of(rows)]
        masses = np.bincount(classes, weights, sample.class_count)
        return Frontier(
            sample,
            layout,
            workers,
            depth=0,
            starts=np.zeros(1, np.int64),
            stops=np.array([len(rows)]),
            ids=np.zeros(1, np.int64),
            masses=masses.astype(np.float64)[None],
            notes=np.empty(1, NO_NOTES) if notes is None else notes.reshape(1),
        )

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def entries(self) -> Array:
        return self.layout.entries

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
            self.sample, self.layout, self.workers, self.depth, starts, stops, ids, masses, notes
        )

    def thread_parts(self, length: int, cells_per_row: int) -> list[range]:
        """Divide `range(length)` among as many threads as so much work can keep busy."""
        cells = self.entries.shape[1] * cells_per_row
        if is_worth_threads(cells):
            cells = int(self.count.sum()) * cells_per_row
        return self.workers.parts(length, cells)

    def column_parts(self, effort: int = 1) -> list[range]:
        """Divide the columns among threads. `effort` is the work per cell, 1 being a look-up."""
        width = self.sample.X.shape[1]
        return self.thread_parts(width, width * effort)

    def extents(self, nodes: Array, columns: Array) -> tuple[Array, Array]:
        """Return where each node's part of each column starts and stops in `entries.ravel()`."""
        offsets = columns * self.entries.shape[1]
        return offsets + self.starts[nodes], offsets + self.stops[nodes]

    def values(self, columns: Array, places: Array) -> Array:
        """Return the values at these places of the sorted columns."""
        return self.sample.X[row_of(self.entries[columns, places]), columns].astype(np.float64)

    def partition(self, parents: Array, children: Array, sides: Array) -> None:
        """Put the rows of side 0 before those of side 1 in the sorted lines, for these children.

        Parent i's children are numbered 2i and 2i + 1.
        """
        lines, row_count = self.entries[:-1].shape
        if not lines:
            return
        if is_packed := len(sides) > _MOST_SIDES_IN_BYTES:
            sides = np.packbits(sides, bitorder="little")
        given = (self.entries, parents[children >> 1], self.starts, self.stops, sides, is_packed)
        self.workers.map(
            lambda part: partition(*given, part.start, part.stop, np.empty(row_count, np.int64)),
            self.thread_parts(lines, lines // 2 + 1),
        )
