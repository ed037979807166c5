"""Sending the rows of nodes left and right, while a tree grows."""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, raw, subroutine
from ported.model.arrays import LEFT, RIGHT, Rules
from ported.model.routing import Tests
from ported.tree.entries import class_of, is_missing, rank_of, row_of
from ported.tree.frontier import Frontier
from ported.tree.rearranging import partition_run

_NO_WEIGHTS = np.empty(0)


def divide(nodes: Frontier, index: Array, rules: Rules, sides: Array) -> tuple[Array, Array]:
    """Apply a rule to each node at `index`: note each row's side, and list the left rows first.

    Returns the children's row counts, nodes by 2, and masses, nodes by 2 by classes.
    """
    sample, entries = nodes.sample, nodes.entries
    counts = np.empty((len(index), 2), np.int64)
    masses = np.zeros((len(index), 2, sample.class_count))
    places, spare = (index, nodes.starts, nodes.stops), np.empty(len(sides), np.int64)
    _divide_rows(nodes.layout.cells, entries, *places, Tests.of(rules), sides, spare, counts)
    weights = _NO_WEIGHTS if sample.weights is None else sample.weights
    is_exact = sample.has_whole_weights
    _add_masses(entries, index, nodes.starts, counts, weights, is_exact, nodes.masses, masses)
    return counts, masses


@bare_kernel
def _divide_rows(
    X: Any,
    entries: Array,
    index: Array,
    starts: Array,
    stops: Array,
    tests: Tests,
    sides: Array,
    spare: Array,
    counts: Array,
) -> None:
    rows, side_of = raw(entries[-1]), raw(sides)
    for rule in range(len(index)):
        start, stop, column = starts[index[rule]], stops[index[rule]], tests.column[rule]
        if len(entries) > 1:
            _mark_sorted(X, raw(entries[column]), start, stop, tests, rule, side_of)
        else:  # Then no column is categorical.
            limit, nan_is_left = tests.numbers.threshold[rule], tests.numbers.missing[rule] == LEFT
            for i in range(start, stop):
                value = X.at(row_of(rows[i]), column)
                side_of[row_of(rows[i])] = value > limit if nan_is_left else not value <= limit
        right_count = partition_run(rows, start, stop, side_of, False, raw(spare))
        counts[rule, LEFT], counts[rule, RIGHT] = stop - start - right_count, right_count


@subroutine
def _mark_sorted(
    X: Any, cells: Any, at: int, stop: int, tests: Tests, rule: int, side_of: Any
) -> None:
    """Reading X is slow. In a sorted column, few values tell the sides of all."""
    column = tests.column[rule]
    while at < stop:
        side = tests.side(rule, X.at(row_of(cells[at]), column))
        is_monotone = not (tests.level_count[rule] or is_missing(cells[at]))
        last, beyond = at, stop if is_monotone else at
        while beyond - last > 1:
            middle = (last + beyond) >> 1
            value = X.at(row_of(cells[middle]), column)
            if value == value and (value > tests.numbers.threshold[rule]) == side:
                last = middle
            else:
                beyond = middle
        while last + 1 < stop and rank_of(cells[last + 1] ^ cells[at]) == 0:
            last += 1
        for i in range(at, last + 1):
            side_of[row_of(cells[i])] = side != LEFT
        at = last + 1


@bare_kernel
def _add_masses(
    entries: Array,
    index: Array,
    starts: Array,
    counts: Array,
    weights: Array,
    is_exact: bool,
    of_parents: Array,
    masses: Array,
) -> None:
    """If sums are exact, the larger child has what the smaller one leaves of their parent."""
    rows, weight_of = raw(entries[-1]), raw(weights)
    for rule in range(len(index)):
        node, smaller = index[rule], as_int(counts[rule, RIGHT] < counts[rule, LEFT])
        for side in range(smaller if is_exact else LEFT, (smaller if is_exact else RIGHT) + 1):
            own, first = raw(masses[rule, side]), starts[node] + side * counts[rule, LEFT]
            last = first + counts[rule, side]
            if masses.shape[2] == 2 and not len(weights):  # This loop is vectorised.
                second = 0
                for i in range(first, last):
                    second += class_of(rows[i])
                own[0], own[1] = last - first - second, second
                continue
            for i in range(first, last):
                own[class_of(rows[i])] += weight_of[row_of(rows[i])] if len(weights) else 1.0
        for j in range(masses.shape[2] if is_exact else 0):
            masses[rule, 1 - smaller, j] = of_parents[node, j] - masses[rule, smaller, j]
