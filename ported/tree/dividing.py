"""Sending the rows of nodes left and right, while a tree grows."""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel
from ported.model.arrays import LEFT, RIGHT, Rules
from ported.model.routing import Tests
from ported.tree.entries import class_of, is_missing, rank_of, row_of
from ported.tree.frontier import Frontier

_NO_WEIGHTS = np.empty(0)


def divide(nodes: Frontier, index: Array, rules: Rules, sides: Array) -> tuple[Array, Array]:
    """Apply a rule to each node at `index` and note each row's side in `sides`.

    Returns the children's row counts, nodes by 2, and masses, nodes by 2 by classes.
    """
    sample, starts, stops = nodes.sample, nodes.starts[index], nodes.stops[index]
    counts = np.empty((len(index), 2), np.int64)
    masses = np.zeros((len(index), 2, sample.class_count))
    _find_sides(nodes.layout.cells, nodes.entries, starts, stops, Tests.of(rules), sides, counts)
    weights = _NO_WEIGHTS if sample.weights is None else sample.weights
    _add_masses(nodes.entries[-1], starts, stops, weights, sides, masses, masses.view(np.int64))
    return counts, masses


@bare_kernel
def _find_sides(
    X: Any, entries: Array, starts: Array, stops: Array, tests: Tests, sides: Array, counts: Array
) -> None:
    for node in range(len(starts)):
        at, stop, column, right_count = starts[node], stops[node], tests.column[node], 0
        if len(entries) == 1:  # Then no column is categorical.
            for i in range(np.uint64(at), np.uint64(stop)):
                row = np.uint64(row_of(entries[0, i]))
                sides[row] = goes_right = (
                    tests.numbers.side(np.uint64(node), X.at(row, column)) != LEFT
                )
                right_count += goes_right
            at = stop
        while at < stop:  # Reading X is slow. In a sorted column, few values tell the sides of all.
            cells = entries[column]
            side = tests.side(node, X.at(row_of(cells[at]), column))
            is_monotone = not (tests.level_count[node] or is_missing(cells[at]))
            last, beyond = at, stop if is_monotone else at
            while beyond - last > 1:
                middle = (last + beyond) >> 1
                value = X.at(row_of(cells[middle]), column)
                if value == value and (value > tests.numbers.threshold[node]) == side:
                    last = middle
                else:
                    beyond = middle
            while last + 1 < stop and rank_of(cells[last + 1] ^ cells[at]) == 0:
                last += 1
            for i in range(np.uint64(at), np.uint64(last + 1)):
                sides[row_of(cells[i])] = side != LEFT
            at, right_count = last + 1, right_count + (side != LEFT) * (last + 1 - at)
        counts[node, LEFT], counts[node, RIGHT] = stop - starts[node] - right_count, right_count


@bare_kernel
def _add_masses(
    rows: Array,
    starts: Array,
    stops: Array,
    weights: Array,
    sides: Array,
    masses: Array,
    whole: Array,
) -> None:
    """`whole` is the memory of `masses` as integers, which are quicker to count in."""
    for node in range(len(starts)):
        for i in range(np.uint64(starts[node]), np.uint64(stops[node])):
            row, j = row_of(rows[i]), class_of(rows[i])
            if len(weights):
                masses[node, sides[row], j] += weights[row]
            else:
                whole[node, sides[row], j] += 1
        for j in range(0 if len(weights) else masses.shape[2]):
            masses[node, LEFT, j], masses[node, RIGHT, j] = (
                whole[node, LEFT, j],
                whole[node, RIGHT, j],
            )
