"""Which columns each node may split on."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method, raw, subroutine
from ported.tree.entries import row_of

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier


@dataclass
class Draw:
    """Draws `wanted` of the columns that vary in each node, in time that follows their number."""

    wanted: int
    chance: Any
    """One of NumPy's generators. Each node takes one number, whatever the table's layout."""
    _deck: Array = field(default_factory=lambda: np.empty((2, 0), np.int64))
    """The columns in order, and room to note which were picked."""

    def among(self, probe: Any, node_count: int, width: int) -> tuple[Array, Array]:
        """Return nodes and their columns, both rising. `probe`'s methods are compiled."""
        if self._deck.shape[1] != width:
            self._deck = np.arange(width)[None].repeat(2, axis=0)
        seeds = self.chance.random(node_count).view(np.uint64)
        drawn = np.empty((node_count, self.wanted), np.int64)
        count = _draw(probe, seeds, self._deck, drawn)
        drawn.sort()
        node, column = np.arange(node_count).repeat(self.wanted), drawn.ravel()
        if count < len(node):
            return node[column < width], column[column < width]
        return node, column


def columns_of(nodes: Frontier, draw: Draw | None) -> tuple[Array, Array]:
    """Return nodes and their columns of a dense table: all of them, or those drawn."""
    count, width = len(nodes), nodes.sample.X.shape[1]
    if draw is not None:
        probe = _Rows(nodes.layout.cells, nodes.entries[-1], nodes.starts, nodes.stops)
        return draw.among(probe, count, width)
    return np.arange(count).repeat(width), np.arange(width)[None].repeat(count, axis=0).ravel()


class _Rows(NamedTuple):
    X: Any
    entries: Array
    starts: Array
    stops: Array

    @method
    def has_choice(self, node: int) -> bool:
        return True

    @method
    def varies(self, node: int, column: int) -> bool:
        first = self.X.at(row_of(self.entries[self.starts[node]]), column)
        for i in range(self.starts[node] + 1, self.stops[node]):
            value = self.X.at(row_of(self.entries[np.uint64(i)]), column)
            if value != first and (value == value or first == first):
                return True
        return False


@bare_kernel
def _draw(probe: Any, seeds: Array, decks: Array, drawn: Array) -> int:
    """Shuffle the deck of columns only as far as needed, and put it back for the next node.

    Returns how many were found. The width stands for each one that a node lacks.
    """
    deck, picks, (_, width), count = raw(decks[0]), raw(decks[1]), decks.shape, 0
    for node in range(len(seeds)):
        own, found, dealt = raw(drawn[node]), 0, 0
        while probe.has_choice(node) and found < drawn.shape[1] and dealt < width:
            picks[dealt] = pick = dealt + int(_uniform(seeds[node], dealt) * (width - dealt))
            own[found], deck[pick] = deck[pick], deck[dealt]
            found, dealt = found + probe.varies(node, own[found]), dealt + 1
        for i in range(found, drawn.shape[1]):
            own[i] = width
        for i in range(dealt):
            deck[picks[i]] = picks[i]
        count += found
    return count


@subroutine
def _uniform(seed: Any, step: int) -> float:
    """Return a number of the SplitMix64 sequence, from 0 to below 1."""
    bits = seed + np.uint64(step + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits >> np.uint64(12)) * 2.0**-52
