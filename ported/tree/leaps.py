"""Leaping over stretches of a sorted column in which no cut can be best.

A stretch's classes are only counted. Whatever their order, each class's mass on the left then lies
between its values at the two ends, and that bounds the score of every cut in between.
"""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import subroutine
from ported.tree.presort import class_of, rank_of, row_of
from ported.tree.terms import Curves, entropy_term

Goal = tuple[float, float, float]
"""The most that a bound may be; the factor of the sides' size terms; and the terms' grid."""

_MOST_PACKED_CLASSES = 8


@subroutine
def shortest_leap(class_count: int) -> int:
    """Return the fewest rows that it pays to bound, rather than score one by one."""
    return 12 + 2 * class_count


@subroutine
def leap(
    cells: Array,
    at: int,
    end: int,
    left: Array,
    ahead: Array,
    totals: Array,
    weights: Array | None,
    table: Array | None,
    curves: Curves | None,
    goal: Goal,
) -> int:
    """Advance `at` and `left` until even the shortest leap might pass over a contender."""
    length = stride = shortest_leap(len(left))
    is_packed = weights is None and len(left) <= _MOST_PACKED_CLASSES
    bits = min(31, 64 // len(left))
    longest = (1 << bits) - 1 if is_packed else end
    while length >= stride and at < end:
        length = min(length, end - at, longest)
        if is_packed:  # All the counts share one entry, so that the loop is vectorised.
            counts = 0
            for i in range(np.uint64(at), np.uint64(at + length)):
                counts += 1 << (bits * class_of(cells[i]))
            for j in range(len(left)):
                ahead[j] = left[j] + (counts >> (bits * j) & longest)
        else:
            for j in range(len(left)):
                ahead[j] = left[j]
            for i in range(np.uint64(at), np.uint64(at + length)):
                ahead[class_of(cells[i])] += 1 if weights is None else weights[row_of(cells[i])]
        if rank_of(cells[at] ^ cells[at + length]) == 0:  # Equal values cannot be cut apart.
            bound = -np.inf
        elif curves is None:
            bound = _shannon_bound(left, ahead, totals, table, goal[1], goal[2])
        else:
            bound = _gini_bound(left, ahead, totals)
        if bound <= goal[0]:
            at, length = at + length, length + length // 2
            for j in range(len(left)):
                left[j] = ahead[j]
        else:
            length //= 4
    return at


@subroutine
def _shannon_bound(
    left: Array, ahead: Array, totals: Array, table: Array | None, factor: float, grid: float
) -> float:
    """Bound the classes' terms less `factor` times the sizes' terms.

    Both are convex. The sizes' lie above their tangent at the middle; with that in their place,
    each class adds most at one of its ends. Rounding errs by under 4 margins, times 1 + factor.
    """
    first = last = mass = 0
    for j in range(len(left)):
        first, last, mass = first + left[j], last + ahead[j], mass + totals[j]
    middle = (first + last + 1) // 2
    on_left, on_right = entropy_term(middle, table, grid), entropy_term(mass - middle, table, grid)
    slope = factor * (on_left / middle - on_right / (mass - middle))
    bound = slope * (middle - first) - factor * (on_left + on_right)
    for j in range(len(left)):
        before = entropy_term(left[j], table, grid) + entropy_term(totals[j] - left[j], table, grid)
        after = entropy_term(ahead[j], table, grid) + entropy_term(
            totals[j] - ahead[j], table, grid
        )
        bound += max(before, after - slope * (ahead[j] - left[j]))
    return bound


@subroutine
def _gini_bound(left: Array, ahead: Array, totals: Array) -> float:
    """Bound the gain in Gini's weighted impurity: sum(d²)·(1/M_left + 1/M_right).

    A class's d is its mass on the left less its due share. It is greatest if all that class's rows
    come first in the stretch, and least if they come last.
    """
    first = last = mass = squares = 0.0
    for j in range(len(left)):
        first, last, mass = first + left[j], last + ahead[j], mass + totals[j]
    for j in range(len(left)):
        share, own = totals[j] / mass, ahead[j] - left[j]
        most, least = ahead[j] - share * (first + own), left[j] - share * (last - own)
        squares += max(most * most, least * least)
    return squares * mass / min(first * (mass - first), last * (mass - last))
