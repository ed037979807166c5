"""Stretches: what one node holds of one column, in sorted order. Every search reads these."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method, prefetch, raw
from ported._base.threads import is_worth_threads
from ported.tree.cuts import Cuts
from ported.tree.entries import class_of, is_zeros, row_of
from ported.tree.weighing import NO_WEIGHTS

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier


class Entries(NamedTuple):
    """What a kernel's inner loop needs of `Stretches`."""

    cells: Any
    weights: Any
    is_weighted: bool
    is_tallied: bool

    @method
    def mass_at(self, place: int) -> Any:
        """Return the mass of an entry other than the zeros'."""
        if not self.is_weighted:
            return row_of(self.cells[place]) if self.is_tallied else 1
        return self.weights[place if self.is_tallied else row_of(self.cells[place])]

    @method
    def row_mass_at(self, place: int) -> Any:
        """Return the mass of an entry that is one row."""
        return self.weights[row_of(self.cells[place])] if self.is_weighted else 1

    @method
    def packed_masses(self, first: int, last: int, bits: int) -> int:
        """Add up real rows with so many bits per class in one number, which vectorises the loop."""
        packed = 0
        if self.is_weighted:
            for i in range(first, last):
                prefetch(self.cells, i + 64)  # This also keeps out vector gathers, which are slow.
                packed += self.weights[row_of(self.cells[i])] << (bits * class_of(self.cells[i]))
        else:
            for i in range(first, last):
                packed += 1 << (bits * class_of(self.cells[i]))
        return packed


class Stretches(NamedTuple):
    """Stretch i is `cells[start[i]:stop[i]]`. They are listed by node, then column."""

    node: Array
    column: Array
    start: Array
    stop: Array
    cells: Array
    weights: Array
    """By row, or by cell if tallied. Empty if every row counts 1."""
    totals: Array
    """Nodes by classes."""
    units: Array
    is_tallied: bool = False
    """An entry stands for all rows of one value and class; its row field holds their number."""
    is_sparse: bool = False
    """One entry may stand for all the zeros, which are the rows that the stretch leaves out."""

    def take(self, index: Array) -> Stretches:
        places = (self.node[index], self.column[index], self.start[index], self.stop[index])
        return Stretches._make(places + self[len(places) :])

    def cuts(self, stretch: Array, size: Array) -> Cuts:
        return Cuts(self.node[stretch], self.column[stretch], size, stretch)

    def part_count(self, nodes: Frontier, effort: int) -> int:
        """Return how many threads' worth of work these are. An `effort` of 1 is a look-up."""
        if nodes.workers.count == 1 or not is_worth_threads(len(self.cells) * effort):
            return 1
        cells = int(self.stop.sum() - self.start.sum())
        return len(nodes.workers.parts(len(self.node) // len(nodes), cells * effort))

    @method
    def reader(self) -> Entries:
        return Entries(raw(self.cells), raw(self.weights), len(self.weights) > 0, self.is_tallied)


class Windows(NamedTuple):
    """A cut may be made between any two of `cells[low[i]:high[i]]` that differ in value."""

    low: Array
    high: Array


def leaving(stretches: Stretches, min_rows: int, min_mass: float, nodes: Frontier) -> Windows:
    """Return each stretch's cuts that leave so much on both sides."""
    windows = Windows(stretches.start, stretches.stop)
    if min_rows > 1 and not (stretches.is_tallied or stretches.is_sparse):
        windows = Windows(windows.low + (min_rows - 1), windows.high - (min_rows - 1))
    elif min_rows > 1:
        unweighted = stretches._replace(weights=NO_WEIGHTS)
        windows = _narrowed(unweighted, windows, nodes.count, np.full(len(nodes), float(min_rows)))
    if min_mass:
        windows = _narrowed(
            stretches, windows, stretches.totals.sum(axis=1), min_mass / stretches.units
        )
    return windows


def _narrowed(stretches: Stretches, windows: Windows, masses: Array, least: Array) -> Windows:
    windows = Windows(windows.low.copy(), windows.high.copy())
    _narrow(stretches, masses, least, windows)
    return windows


@bare_kernel
def _narrow(stretches: Stretches, masses: Array, least: Array, windows: Windows) -> None:
    entries = stretches.reader()
    for stretch in range(len(stretches.node)):
        node, start, stop = (
            stretches.node[stretch],
            stretches.start[stretch],
            stretches.stop[stretch],
        )
        for step in (1, -1):  # Inwards from each end.
            place, beyond = (start, stop) if step > 0 else (stop - 1, start - 1)
            passed = 0
            while place != beyond and passed < least[node]:
                if stretches.is_sparse and is_zeros(stretches.cells[place]):
                    passed = masses[node]
                    for other in range(place + step, beyond, step):
                        passed -= entries.mass_at(other)
                else:
                    passed += entries.mass_at(place)
                place += step
            if step > 0:
                windows.low[stretch] = max(windows.low[stretch], place - 1)
            else:
                windows.high[stretch] = min(windows.high[stretch], place + 2)
