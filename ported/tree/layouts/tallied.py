"""The layout for columns with few distinct values, which are counted rather than sorted."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method
from ported._base.threads import Workers
from ported.model.matrices import cells_of
from ported.tree.column_choice import Draw, columns_of
from ported.tree.layouts.base import Layout
from ported.tree.presort import MISSING_RANK, class_of, entry_of, row_of
from ported.tree.sample import Sample
from ported.tree.stretches import Stretches, part_of
from ported.tree.weighing import NodeWeights

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier

_MOST_VALUES = 128
_MOST_TALLIES = 128  # Per column, on average: every node, however small, reads them all.
_HASH_BITS = 8


class Coded(NamedTuple):
    """A table as a byte per cell. A column's values are numbered as they first appear."""

    codes: Array
    distinct: Array
    """Columns by codes; NaN beyond a column's last."""
    value_count: Array

    @method
    def at(self, row: Any, column: Any) -> Any:
        return self.distinct[np.uint64(column), self.codes[np.uint64(row), np.uint64(column)]]


def coded(sample: Sample) -> Coded | None:
    """Return the table in bytes, or None if it has too many values to be tallied."""
    (row_count, width), most = sample.X.shape, _MOST_TALLIES // sample.class_count
    codes, distinct = np.empty((row_count, width), np.uint8), np.empty((width, _MOST_VALUES))
    table = Coded(codes, distinct, np.zeros(width, np.int64))
    buckets = np.zeros((width, 1 << _HASH_BITS), np.uint8)
    if not _encode(sample.cells, table, buckets, most * width):
        return None
    distinct = distinct[:, : table.value_count.max()]
    is_used = np.arange(distinct.shape[1]) < table.value_count[:, None]
    return table._replace(distinct=np.where(is_used, distinct, np.nan))


@bare_kernel
def _encode(X: Any, table: Coded, buckets: Array, values_left: int) -> bool:
    """`buckets` is a hash table per column, of codes plus 1."""
    codes, distinct = table.codes, table.distinct
    for block in range(0, len(codes), 256):  # In blocks, so that either order stays in cache.
        for column in range(codes.shape[1]):
            for row in range(np.uint64(block), np.uint64(min(block + 256, len(codes)))):
                value = np.float64(X.at(row, column) + 0.0)  # Adding 0 turns -0 into 0.
                bits = np.float64(value if value == value else np.nan).view(np.uint64)
                bucket = (bits ^ bits >> np.uint64(37)) * np.uint64(0x9E3779B97F4A7C15)
                bucket >>= np.uint64(64 - _HASH_BITS)
                while True:
                    code = np.uint8(buckets[column, bucket] - 1)
                    if code >= _MOST_VALUES:
                        code, values_left = np.uint8(table.value_count[column]), values_left - 1
                        if code == _MOST_VALUES or values_left < 0:
                            return False
                        distinct[column, code] = value if value == value else np.nan
                        buckets[column, bucket] = table.value_count[column] = code + 1
                    if np.float64(distinct[column, code]).view(np.uint64) == bits:
                        break
                    bucket = (bucket + np.uint64(1)) & np.uint64((1 << _HASH_BITS) - 1)
                codes[row, column] = code
    return True


class Tallied(Layout):
    """Makes each stretch afresh, with an entry for each value and class that the node has."""

    def __init__(self, sample: Sample, workers: Workers, table: Coded) -> None:
        super().__init__(sample, workers)
        self._order = np.argsort(table.distinct, axis=1, kind="stable")
        by_rank = np.take_along_axis(table.distinct, self._order, axis=1)
        self._ranks = np.where(np.isnan(by_rank), MISSING_RANK, np.arange(by_rank.shape[1]))
        self.cells, self.values = table, cells_of(by_rank.T)
        self.may_have_gaps = bool(((self._ranks >= 0).sum(axis=1) < table.value_count).any())

    def stretches(self, nodes: Frontier, weighed: NodeWeights, draw: Draw | None) -> Stretches:
        node, column = columns_of(nodes, draw)
        width, class_count = len(self._order), nodes.sample.class_count
        room = np.minimum(nodes.count, self._order.shape[1] * class_count) + 1
        stops = room[node].cumsum()
        cells = np.empty(stops[-1] if len(stops) else 0, np.int64)
        masses = np.empty(len(cells) if len(weighed.weights) else 0, np.int64)
        places = (node, column, stops - room[node], stops)
        stretches = Stretches(*places, cells, masses, weighed.totals, weighed.units, True)
        given = (self.cells, self._order, self._ranks, nodes.entries[-1], nodes.starts, nodes.stops)
        parts = len(nodes.thread_parts(width, width // 2))

        def tally(part: int) -> None:
            tallies = np.zeros((2, class_count, self._order.size), np.int64)
            _tally(*given, weighed.weights, stretches, part, parts, tallies)

        nodes.workers.map(tally, range(parts))
        return stretches


@bare_kernel
def _tally(
    table: Coded,
    order: Array,
    ranks: Array,
    rows: Array,
    starts: Array,
    stops: Array,
    weights: Array,
    stretches: Stretches,
    part: int,
    part_count: int,
    tallies: Array,
) -> None:
    """Fill one part of each node's stretches. `tallies` is all 0 before and after."""
    counts, masses, step, end = tallies[0], tallies[1], np.uint64(order.shape[1]), 0
    while end < len(stretches.node):
        begin, node, end = end, stretches.node[end], stretches.node_end(end)
        first, last = part_of(begin, end, part, part_count)
        columns = stretches.column[first:last]
        for i in range(starts[node], stops[node]):
            row, j = np.uint64(row_of(rows[i])), np.uint64(class_of(rows[i]))
            codes, own = table.codes[row], counts[j]
            for k in range(np.uint64(len(columns))):
                own[k * step + codes[np.uint64(columns[k])]] += 1
            if len(weights):
                own, weight = masses[j], weights[row]
                for k in range(np.uint64(len(columns))):
                    own[k * step + codes[np.uint64(columns[k])]] += weight
        for k in range(np.uint64(len(columns))):
            column, place = np.uint64(columns[k]), np.uint64(stretches.start[first + k])
            for i in range(table.value_count[column]):
                tally = k * step + np.uint64(order[column, i])
                for j in range(np.uint64(len(counts))):
                    count, counts[j, tally] = counts[j, tally], 0
                    stretches.cells[place] = entry_of(ranks[column, i], count, np.int64(j))
                    if len(weights):
                        stretches.weights[place], masses[j, tally] = masses[j, tally], 0
                    place += np.uint64(count > 0)  # Writing regardless saves a branch.
            stretches.stop[first + k] = place
