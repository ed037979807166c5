"""Layouts that list each node's stretches, and make the children's lists from their parent's."""

from __future__ import annotations

from abc import abstractmethod
from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method, raw
from ported.model.matrices import last_at_most
from ported.tree.column_choice import Draw
from ported.tree.entries import rank_of
from ported.tree.layouts.base import Layout
from ported.tree.stretches import Stretches
from ported.tree.weighing import NO_WEIGHTS, NodeWeights

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier


class Lists(NamedTuple):
    """The stretches that vary in some nodes, in the order of the nodes and then of the columns."""

    node: Array
    column: Array
    start: Array
    stop: Array
    cells: Array
    masses: Array
    """By cell, if entries are tallies of weighted rows; otherwise empty."""
    bounds: Array
    """Where each node's stretches begin, and where the last one's end."""

    @staticmethod
    def empty(node_count: int, stretch_count: int, entry_count: int, has_masses: bool) -> Lists:
        """Return room for so much, and for the one of each that is written only to be dropped."""
        places, cells = (
            np.empty((4, stretch_count + 1), np.int64),
            np.empty(entry_count + 2, np.int64),
        )
        masses = np.empty_like(cells) if has_masses else NO_WEIGHTS
        return Lists._make((*places, cells, masses, np.zeros(node_count + 1, np.int64)))

    def trimmed(self) -> Lists:
        count = self.bounds[-1]
        places = self.node[:count], self.column[:count], self.start[:count], self.stop[:count]
        return Lists._make(places + self[len(places) :])

    def stretches(self, weighed: NodeWeights, is_tallied: bool) -> Stretches:
        """Lists that are not tallied are sparse."""
        places = self.node, self.column, self.start, self.stop, self.cells
        weights = self.masses if is_tallied else weighed.weights
        return Stretches(
            *places, weights, weighed.totals, weighed.units, is_tallied, not is_tallied
        )

    @method
    def close(self, stretch: int, node: int, column: int, start: int, stop: int) -> tuple[int, int]:
        """List a stretch just written, unless it is constant. Returns the next and its start."""
        raw(self.node)[stretch], raw(self.column)[stretch] = node, column
        raw(self.start)[stretch], raw(self.stop)[stretch], cells = start, stop, raw(self.cells)
        varies = (stop > start) & (rank_of(cells[start] ^ cells[stop - (stop > start)]) != 0)
        return stretch + varies, stop if varies else start


class Family(NamedTuple):
    """The children that need lists."""

    child: Array
    """An index into `starts` and `stops`, which come in pairs."""
    parent: Array
    """An index into the parents' `bounds`."""
    starts: Array
    stops: Array
    rows: Array


class Listed(Layout):
    """Each set of children gets a copy with new lists, which holds only the columns that vary."""

    _is_tallied: bool
    _lists: Lists
    _ids = np.zeros(1, np.int64)
    """Of the nodes listed."""

    def stretches(self, nodes: Frontier, weighed: NodeWeights, draw: Draw | None) -> Stretches:
        stretches, bounds = self._lists.stretches(weighed, self._is_tallied), self._lists.bounds
        if len(nodes) < len(self._ids):  # Growth is depth first, a node at a time.
            own = self._ids.searchsorted(nodes.ids[0])
            stretches = stretches.take(np.arange(bounds[own], bounds[own + 1]))
            stretches.node[:], bounds = 0, bounds[own : own + 2] - bounds[own]
        width = nodes.sample.X.shape[1]
        return stretches if draw is None else _drawn(stretches, bounds, width, draw)

    def divided(
        self, nodes: Frontier, parents: Array, children: Frontier, wanted: Array, sides: Array
    ) -> Layout:
        old, layout = self._lists, copy(self)
        parent = parents[wanted >> 1] + self._ids.searchsorted(nodes.ids[0])
        family = Family(wanted, parent, children.starts, children.stops, self.entries[-1])
        made = Lists.empty(len(wanted), 2 * len(old.node), 2 * old.stop[-1], len(old.masses) > 0)
        self._divide(family, sides, made)
        layout._lists, layout._ids = made.trimmed(), children.ids[wanted]
        return layout

    @abstractmethod
    def _divide(self, family: Family, sides: Array, made: Lists) -> None:
        """Fill `made` with the children's stretches."""


class _Probe(NamedTuple):
    bounds: Array
    column: Array
    wanted: int

    @method
    def has_choice(self, node: int) -> Any:
        """Nodes with no more columns than are wanted take them all, and spare a long search."""
        return self.bounds[node + 1] - self.bounds[node] > self.wanted

    @method
    def varies(self, node: int, column: int) -> Any:
        return self.column[self.place_of(node, column)] == column

    @method
    def place_of(self, node: int, column: int) -> Any:
        return last_at_most(self.column, self.bounds[node], self.bounds[node + 1], column)


def _drawn(stretches: Stretches, bounds: Array, width: int, draw: Draw) -> Stretches:
    probe, kept = _Probe(bounds, stretches.column, draw.wanted), np.empty_like(stretches.node)
    _, columns = draw.among(probe, len(bounds) - 1, width)
    return stretches.take(kept[: _find_drawn(probe, columns, kept)])


@bare_kernel
def _find_drawn(probe: _Probe, columns: Array, kept: Array) -> int:
    count = drawn = 0
    for node in range(len(probe.bounds) - 1):
        first, has_choice = probe.bounds[node], probe.has_choice(node)
        for i in range(min(probe.wanted, probe.bounds[node + 1] - first)):
            kept[count] = probe.place_of(node, columns[drawn]) if has_choice else first + i
            count, drawn = count + 1, drawn + has_choice
    return count
