"""Which columns each node may split on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method, subroutine
from ported.tree.entries import row_of

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier


@dataclass(frozen=True)
class Draw:
    """Draws `wanted` of the columns that vary in each node, in time that follows their number."""

    wanted: int
    chance: Any
    """One of NumPy's generators. Each node takes one number, whatever the table's layout."""

    def among(self, probe: Any, takes_part: Array, width: int) -> tuple[Array, Array]:
        """Return nodes and their columns, both rising. `probe.varies(node, column)` is compiled."""
        seeds = self.chance.random(len(takes_part)).view(np.uint64)
        drawn = np.full((len(seeds), self.wanted), width)
        _draw(probe, takes_part, seeds, np.arange(width), np.empty(width, np.int64), drawn)
        drawn.sort(axis=1)
        found = (drawn.ravel() < width).nonzero()[0]
        return found // self.wanted, drawn.take(found)


def columns_of(nodes: Frontier, draw: Draw | None) -> tuple[Array, Array]:
    """Return nodes and their columns of a dense table: all of them, or those drawn."""
    count, width = len(nodes), nodes.sample.X.shape[1]
    if draw is not None:
        probe = _Rows(nodes.layout.cells, nodes.entries[-1], nodes.starts, nodes.stops)
        return draw.among(probe, np.ones(count, bool), width)
    return np.arange(count).repeat(width), np.arange(width)[None].repeat(count, axis=0).ravel()


class _Rows(NamedTuple):
    X: Any
    entries: Array
    starts: Array
    stops: Array

    @method
    def varies(self, node: int, column: int) -> bool:
        first = self.X.at(row_of(self.entries[self.starts[node]]), column)
        for i in range(self.starts[node] + 1, self.stops[node]):
            value = self.X.at(row_of(self.entries[np.uint64(i)]), column)
            if value != first and (value == value or first == first):
                return True
        return False


@bare_kernel
def _draw(
    probe: Any, takes_part: Array, seeds: Array, deck: Array, picks: Array, drawn: Array
) -> None:
    """Shuffle the deck of columns only as far as needed, and put it back for the next node."""
    for node in range(len(seeds)):
        found = dealt = 0
        while takes_part[node] and found < drawn.shape[1] and dealt < len(deck):
            picks[dealt] = pick = dealt + int(_uniform(seeds[node], dealt) * (len(deck) - dealt))
            column, deck[pick] = deck[pick], deck[dealt]
            dealt += 1
            if probe.varies(node, column):
                drawn[node, found], found = column, found + 1
        for i in range(dealt):
            deck[picks[i]] = picks[i]


@subroutine
def _uniform(seed: Any, step: int) -> float:
    """Return a number of the SplitMix64 sequence, from 0 to below 1."""
    bits = seed + np.uint64(step + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits >> np.uint64(12)) * 2.0**-52
