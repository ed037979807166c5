"""Leaping over parts of a stretch in which no cut can be best.

Their classes are only counted. Whatever the order, each class's mass on the left then lies
between its values at the two ends, and that bounds the score of every cut in between.
"""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import subroutine
from ported.tree.presort import class_of, rank_of, row_of
from ported.tree.quick.sides import QuickScore, Sides
from ported.tree.stretches import Stretches

_MOST_PACKED_CLASSES = 8


@subroutine
def shortest_leap(class_count: int) -> int:
    """Return the fewest rows that it pays to bound, rather than score one by one."""
    return 12 + 2 * class_count


@subroutine
def leap(
    quick: QuickScore,
    stretches: Stretches,
    sides: Sides,
    slots: Array,
    at: int,
    end: int,
    tilt: float,
    most: float,
) -> int:
    """Advance `at` and `sides.left` until even the shortest leap has a bound above `most`."""
    cells, weights, left, ahead = stretches.cells, stretches.weights, sides.left, sides.ahead
    length = stride = shortest_leap(len(left))
    bits = min(31, 64 // len(slots))
    full = (1 << bits) - 1
    # With all the counts in one number, the loop is vectorised.
    is_packed = len(slots) <= _MOST_PACKED_CLASSES and (sides.mass <= full or not len(weights))
    while length >= stride and at < end:
        length, packed = min(length, min(end - at, full if is_packed else end)), 0
        leapt = range(np.uint64(at), np.uint64(at + length))
        if is_packed and len(weights):
            for i in leapt:
                packed += weights[np.uint64(row_of(cells[i]))] << (bits * class_of(cells[i]))
        elif is_packed:
            for i in leapt:
                packed += 1 << (bits * class_of(cells[i]))
        for j in range(len(left)):
            ahead[j] = left[j] + (packed >> (bits * sides.classes[j]) & full)
        if not is_packed:
            for i in leapt:
                ahead[np.uint64(slots[class_of(cells[i])])] += stretches.mass_at(i)
        first = last = 0
        for j in range(len(left)):
            first, last = first + left[j], last + ahead[j]
        is_one_value = rank_of(cells[at] ^ cells[at + length]) == 0
        if is_one_value or quick.bound(sides, first, last, tilt) <= most:
            at, length = at + length, length + length // 2
            for j in range(len(left)):
                left[j] = ahead[j]
        else:
            length //= 4
    return at
