"""The layout for a sparse table. Its time and memory follow the values that are not zero."""

from __future__ import annotations

from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method, subroutine
from ported._base.threads import Workers
from ported.model.arrays import spans
from ported.model.matrices import SparseCells
from ported.tree.column_choice import Draw
from ported.tree.layouts.base import Layout
from ported.tree.presort import ZEROS_ROW, entry_of, is_zeros, rank_of, row_of, sort_stretches
from ported.tree.sample import Sample
from ported.tree.stretches import Stretches
from ported.tree.weighing import NodeWeights

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier


class _Lists(NamedTuple):
    """The stretches that vary, for nodes made together. Node i's are `first[i]:first[i + 1]`."""

    first: Array
    column: Array
    start: Array
    stop: Array
    cells: Array


class Sparse(Layout):
    """Keeps each node's sorted entries other than 0, and one entry for all of its zeros."""

    def __init__(self, sample: Sample, workers: Workers) -> None:
        super().__init__(sample, workers)
        table = sample.X.rows.tocsc()
        table.eliminate_zeros()
        lengths = np.diff(table.indptr).astype(np.int64)
        has_zeros = (lengths > 0) & (lengths < len(sample.X))
        firsts, rows = table.indptr[:-1][has_zeros], table.indices.astype(np.int64)
        cells = np.insert(
            entry_of(0, rows, sample.classes[rows]), firsts, entry_of(0, ZEROS_ROW, 0)
        )
        lengths += has_zeros
        sort_stretches(np.insert(table.data, firsts, 0), cells, lengths, workers)
        column = lengths.nonzero()[0]
        stop = lengths.cumsum()[column]
        start = stop - lengths[column]
        varies = rank_of(cells[start] ^ cells[stop - 1]) != 0
        first = np.array([0, np.count_nonzero(varies)])
        self._lists = _Lists(first, column[varies], start[varies], stop[varies], cells)
        self._first_id = 0
        self.may_have_gaps = bool(np.isnan(table.data).any())

    def stretches(self, nodes: Frontier, weighed: NodeWeights, draw: Draw | None) -> Stretches:
        lists, own = self._lists, nodes.ids - self._first_id
        counts = lists.first[own + 1] - lists.first[own]
        node = np.arange(len(own)).repeat(counts)
        index = (
            slice(len(node)) if len(node) == lists.first[-1] else spans(lists.first[own], counts)
        )
        places = (node, lists.column[index], lists.start[index], lists.stop[index])
        stretches = Stretches(*places, lists.cells, *weighed, is_sparse=True)
        return stretches if draw is None else _drawn(stretches, counts, nodes, draw)

    def divided(self, parents: Array, children: Frontier, sides: Array) -> Layout:
        lists, layout = self._lists, copy(self)
        stretch_count = int(lists.first[-1])
        cell_count = int(lists.stop[stretch_count - 1]) + stretch_count + 1
        # Each child's stretches are written apart, and then the right one's are moved up.
        places = np.empty((6, 2 * stretch_count + 1), np.int64)
        made, spare = (
            _Lists(np.zeros(len(children) + 1, np.int64), *fields, np.empty(cell_count, np.int64))
            for fields in (places[:3], places[3:])
        )
        _divide(lists, parents - self._first_id, children.count, sides, made, spare)
        layout._lists, layout._first_id = made, children.ids[0]
        return layout


class _Listed(NamedTuple):
    stops: SparseCells
    """Nodes by columns."""

    @method
    def varies(self, node: int, column: int) -> Any:
        return self.stops.at(node, column) != 0


def _drawn(stretches: Stretches, counts: Array, nodes: Frontier, draw: Draw) -> Stretches:
    """Nodes with no more columns than are wanted take them all, and spare a long search."""
    width, has_choice = nodes.sample.X.shape[1], counts > draw.wanted
    listed = _Listed(SparseCells(stretches.stop, stretches.column, np.append(0, counts.cumsum())))
    node, column = draw.among(listed, has_choice, width)
    kept = ~has_choice[stretches.node]
    kept[np.searchsorted(stretches.node * width + stretches.column, node * width + column)] = True
    return stretches.take(kept.nonzero()[0])


@bare_kernel
def _divide(
    lists: _Lists, parents: Array, counts: Array, sides: Array, made: _Lists, spare: _Lists
) -> None:
    stretch = place = np.uint64(0)
    for pair in range(len(parents)):
        spare_stretch = spare_place = np.uint64(0)
        for old in range(lists.first[parents[pair]], lists.first[parents[pair] + 1]):
            left, right = place, spare_place
            for i in range(np.uint64(lists.start[old]), np.uint64(lists.stop[old])):
                entry = lists.cells[i]
                made.cells[left] = spare.cells[right] = entry  # Writing both saves a branch.
                is_shared = is_zeros(entry)
                side = sides[np.uint64(0 if is_shared else row_of(entry))]
                left += np.uint64(is_shared | (side == 0))
                right += np.uint64(is_shared | (side != 0))
            column = lists.column[old]
            stretch, place = _close(made, stretch, column, place, left, counts[2 * pair])
            spare_stretch, spare_place = _close(
                spare, spare_stretch, column, spare_place, right, counts[2 * pair + 1]
            )
        for i in range(spare_stretch):
            made.column[stretch + i] = spare.column[i]
            made.start[stretch + i] = spare.start[i] + np.int64(place)
            made.stop[stretch + i] = spare.stop[i] + np.int64(place)
        for i in range(spare_place):
            made.cells[place + i] = spare.cells[i]
        made.first[2 * pair + 1], made.first[2 * pair + 2] = stretch, stretch + spare_stretch
        stretch, place = stretch + spare_stretch, place + spare_place


@subroutine
def _close(lists: _Lists, stretch: Any, column: int, start: Any, stop: Any, row_count: int) -> Any:
    """List a stretch just written, unless it is constant. Returns the next stretch and place."""
    cells, one = lists.cells, np.uint64(1)
    if np.int64(stop - start) > row_count:  # Every row is listed, so the node has no zeros.
        kept = start
        for i in range(start, stop):
            cells[kept] = cells[i]
            kept += np.uint64(not is_zeros(cells[i]))
        stop = kept
    lists.column[stretch], lists.start[stretch], lists.stop[stretch] = column, start, stop
    varies = rank_of(cells[start] ^ cells[stop - one]) != 0
    return stretch + np.uint64(varies), stop if varies else start
