"""Sending the rows of nodes left and right, while a tree grows."""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.model.arrays import LEFT, RIGHT, Rules
from ported.model.routing import LevelLists, level_lists_of, side_of
from ported.tree.frontier import Frontier
from ported.tree.presort import class_of, is_missing, rank_of, row_of


def divide(nodes: Frontier, index: Array, rules: Rules, sides: Array) -> tuple[Array, Array]:
    """Apply a rule to each node at `index` and note each row's side in `sides`.

    Returns the children's row counts, nodes by 2, and masses, nodes by 2 by classes.
    """
    sample, starts, stops = nodes.sample, nodes.starts[index], nodes.stops[index]
    counts = np.zeros((len(index), 2), np.int64)
    masses = np.zeros((len(index), 2, sample.class_count))
    given = (sample.X, sample.weights, nodes.entries, starts, stops)
    rule = (rules.column, rules.threshold, rules.missing, level_lists_of(rules))
    _divide(*given, *rule, sides, counts, masses)
    return counts, masses


@kernel
def _divide(
    X: Array,
    weights: Array | None,
    entries: Array,
    starts: Array,
    stops: Array,
    column: Array,
    threshold: Array,
    missing: Array,
    level_lists: LevelLists | None,
    sides: Array,
    counts: Array,
    masses: Array,
) -> None:
    is_sorted, in_order = len(entries) > 1, entries[-1]
    for node in range(len(starts)):
        at, stop, tested = starts[node], stops[node], column[node]
        cells, right_count = entries[tested if is_sorted else 0], 0
        # Reading X is slow. In a sorted column, few values tell the sides of all.
        is_monotone = is_sorted and (level_lists is None or level_lists[1][node] == 0)
        while at < stop:
            side = side_of(X[row_of(cells[at]), tested], node, threshold, missing, level_lists)
            last, beyond = at, stop if is_monotone and not is_missing(cells[at]) else at
            while beyond - last > 1:
                middle = (last + beyond) >> 1
                value = X[row_of(cells[middle]), tested]
                if value == value and (value > threshold[node]) == side:
                    last = middle
                else:
                    beyond = middle
            while is_sorted and last + 1 < stop and rank_of(cells[last + 1] ^ cells[at]) == 0:
                last += 1
            for i in range(np.uint64(at), np.uint64(last + 1)):
                sides[row_of(cells[i])] = side != LEFT
            at, right_count = last + 1, right_count + (side != LEFT) * (last + 1 - at)
        for i in range(np.uint64(starts[node]), np.uint64(stop)):
            row = row_of(in_order[i])
            masses[node, sides[row], class_of(in_order[i])] += (
                1.0 if weights is None else weights[row]
            )
        counts[node, LEFT], counts[node, RIGHT] = stop - starts[node] - right_count, right_count
