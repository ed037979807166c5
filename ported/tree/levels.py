"""Categorical columns. Once a node's levels are lined up, its cuts are those of any column."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, kernel
from ported._base.threads import batches
from ported.model.arrays import LEFT, RIGHT, Rules
from ported.tree.cuts import Cuts
from ported.tree.entries import MAX_ROWS, class_of, rank_of, row_of
from ported.tree.frontier import Frontier
from ported.tree.rearranging import gather_runs
from ported.tree.stretches import Stretches

LevelKeys = Callable[[Array, Array, Array], Array]
"""Gives keys to sort levels by. It takes their class masses, a row per level of each node; the
bounds of each node's rows; and the levels' ranks, which rise with their codes."""

_TABLE_CELLS = 1 << 21
_POWER_ITERATIONS = 24


class LinedUp(NamedTuple):
    """The levels of some nodes' columns, in the order of their keys."""

    node: Array
    column: Array
    bounds: Array
    """Where each node's each column begins in the other fields, which have an item per level."""
    starts: Array
    stops: Array
    masses: Array


def line_up_levels(
    nodes: Frontier,
    stretches: Stretches,
    is_unordered: Array,
    keys: LevelKeys,
    rearrange: Callable[[LinedUp], Array] | None = None,
) -> None:
    """Reorder the levels of the columns so marked by their keys, ties by their codes.

    `rearrange` may then give them a better order.
    """
    own, class_count = stretches.take(is_unordered[stretches.column]), nodes.sample.class_count
    cells, starts, stops = own.cells, own.start, own.stop

    def line_up(batch: range) -> None:
        part = slice(batch.start, batch.stop)
        bounds, run_starts, run_stops = _runs(cells, starts[part], stops[part])
        table = run_masses(cells, own.weights, run_starts, run_stops, class_count)
        ranks = rank_of(cells[run_starts]) & MAX_ROWS
        order = np.arange(len(table))
        _order_within(bounds, keys(table, bounds, ranks), ranks, order)
        if rearrange is not None:
            runs = run_starts[order], run_stops[order], table.take(order, axis=0)
            order = order[rearrange(LinedUp(own.node[part], own.column[part], bounds, *runs))]
        spare = np.empty(int(nodes.count.max()), np.int64)
        gather_runs(cells, starts[part], stops[part], run_starts[order], run_stops[order], spare)

    nodes.workers.map(line_up, batches(stops - starts, min(_TABLE_CELLS // class_count, 1 << 17)))


def with_level_sets(rules: Rules, nodes: Frontier, cuts: Cuts) -> Rules:
    """Give the rules of cuts in categorical columns the levels on each side of the cut."""
    if not len(nodes.sample.categorical):
        return rules
    index = np.flatnonzero(nodes.sample.is_categorical[cuts.column])
    node, column, size, _ = cuts.take(index)
    cells, (starts, stops) = nodes.entries.ravel(), nodes.extents(node, column)
    bounds, run_starts, _ = _runs(cells, starts, stops)
    owner = np.arange(len(index)).repeat(np.diff(bounds))
    codes = nodes.sample.X[row_of(cells[run_starts]), column[owner]]
    on_left = run_starts < (starts + size)[owner]
    left_counts = np.bincount(owner[on_left], minlength=len(index))
    places = np.arange(len(owner)) - (bounds[:-1] + left_counts)[owner]

    absent, missing, threshold = np.isnan(codes), rules.missing.copy(), rules.threshold.copy()
    missing[index[owner[absent]]] = np.where(on_left[absent], LEFT, RIGHT)
    threshold[index] = 0
    listed = np.lexsort((codes, owner))
    listed = listed[~absent[listed]]
    return replace(
        rules,
        threshold=threshold,
        missing=missing,
        level_count=np.bincount(index[owner[listed]], minlength=len(cuts.node)),
        levels=codes[listed].astype(np.int64),
        places=places[listed],
    )


def _runs(cells: Array, starts: Array, stops: Array) -> tuple[Array, Array, Array]:
    """Find the runs of one level in each stretch: their bounds by stretch, starts and stops."""
    bounds = np.zeros(len(starts) + 1, np.int64)
    edges = np.empty((2, (stops - starts).sum() + 1), np.int64)
    _find_runs(cells, starts, stops, bounds, edges)
    return bounds, edges[0, : bounds[-1]], edges[1, : bounds[-1]]


@bare_kernel
def _find_runs(cells: Array, starts: Array, stops: Array, bounds: Array, edges: Array) -> None:
    count = 0
    for stretch in range(len(starts)):
        edges[0, count] = starts[stretch]
        for i in range(np.uint64(starts[stretch] + 1), np.uint64(stops[stretch])):
            edges[1, np.uint64(count)] = edges[0, np.uint64(count + 1)] = i
            count += rank_of(cells[i] ^ cells[i - np.uint64(1)]) != 0
        edges[1, count] = stops[stretch]
        count += 1
        bounds[stretch + 1] = count


def run_masses(
    cells: Array, weights: Array, starts: Array, stops: Array, class_count: int
) -> Array:
    """Return the class masses of each run of cells. With no weights, each row counts 1."""
    table = np.zeros((len(starts), class_count))
    _add_runs(cells, weights, starts, stops, table)
    return table


@bare_kernel
def _add_runs(cells: Array, weights: Array, starts: Array, stops: Array, table: Array) -> None:
    for run in range(len(starts)):
        for i in range(np.uint64(starts[run]), np.uint64(stops[run])):
            table[run, class_of(cells[i])] += weights[row_of(cells[i])] if len(weights) else 1


@bare_kernel
def _order_within(bounds: Array, keys: Array, ranks: Array, order: Array) -> None:
    """Shell-sort each group by key and rank; NumPy cannot sort many short groups in one call."""
    for group in range(len(bounds) - 1):
        first, gap = bounds[group], bounds[group + 1] - bounds[group]
        while gap > 1:
            gap = gap // 3 | 1
            for i in range(first + gap, bounds[group + 1]):
                run, place = order[i], i
                while place - gap >= first:
                    other = order[place - gap]
                    if (keys[other], ranks[other]) < (keys[run], ranks[run]):
                        break
                    order[place], place = other, place - gap
                order[place] = run


@kernel
def principal_keys(table: Array, bounds: Array, ranks: Array) -> Array:
    """Score levels on the first principal component of their class proportions.

    With two classes that is one class's rate, an order in which the best subset is a prefix
    (Breiman et al. 1984); with more it is the heuristic of Coppersmith, Hong and Hosking (1999).
    """
    keys, masses, width = np.zeros(len(table)), np.zeros(len(table)), table.shape[1]
    means, axis, turned = np.empty(width), np.empty(width), np.empty(width)
    present = np.empty(width, np.uint64)
    for group in range(len(bounds) - 1):
        first, last = np.uint64(bounds[group]), np.uint64(bounds[group + 1])
        count, total = 0, 0.0
        for j in range(width):
            mass = 0.0
            for run in range(first, last):
                mass += table[run, j]
                masses[run] += table[run, j]
            present[count], means[count] = j, mass
            count, total = count + (mass > 0), total + mass
        for j in range(count):
            means[j] /= total
            axis[j] = j if count <= 2 else math.sin(1.0 + j * j)  # Any start without a pattern.
        for turns_left in range(_POWER_ITERATIONS if count > 2 else 0, -1, -1):
            centre = longest = 0.0
            for j in range(count):
                centre, turned[j] = centre + means[j] * axis[j], 0.0
            for run in range(first, last):
                along = 0.0
                for j in range(count):
                    along += table[run, present[j]] * axis[j]
                keys[run] = along / masses[run]
                for j in range(count if turns_left else 0):
                    turned[j] += table[run, present[j]] * (keys[run] - centre)
            for j in range(count):
                longest = max(longest, abs(turned[j]))
            if longest == 0:
                break
            for j in range(count):
                axis[j] = turned[j] / longest
    return keys
