"""Leaping over parts of a stretch in which no cut can be best.

Their classes are only counted. Whatever the order, each class's mass on the left then lies
between its values at the two ends, and that bounds the score of every cut in between.
"""

from typing import Any, NamedTuple

from ported._base.compiled import subroutine
from ported.tree.entries import class_of, rank_of
from ported.tree.quick.sides import QuickScore, Sides
from ported.tree.stretches import Entries

_MOST_PACKED_CLASSES = 8


@subroutine
def shortest_leap(class_count: int) -> int:
    """Return the fewest rows that it pays to bound, rather than score one by one."""
    return 12 + 2 * class_count


class Goal(NamedTuple):
    """A leap is safe if the quick score's bound, with this tilt, is at most so much."""

    tilt: float
    most: float


@subroutine
def leap(
    quick: QuickScore, entries: Entries, sides: Sides, slots: Any, at: int, end: int, goal: Goal
) -> int:
    """Advance `at` and `sides.left` until even the shortest leap might pass over a contender."""
    cells, left, ahead = entries.cells, sides.left, sides.ahead
    length = stride = shortest_leap(sides.present)
    class_count = sides.classes[sides.present - 1] + 1
    bits = min(31, 64 // class_count)
    full = (1 << bits) - 1
    is_packed = class_count <= _MOST_PACKED_CLASSES and (
        sides.mass <= full or not entries.is_weighted
    )
    while length >= stride and at < end:
        length, packed = min(length, min(end - at, full if is_packed else end)), 0
        if is_packed:
            packed = entries.packed_masses(at, at + length, bits)
        first = last = 0
        for j in range(sides.present):
            counted = packed >> (bits * sides.classes[j]) & full if is_packed else 0
            ahead[j], first, last = left[j] + counted, first + left[j], last + left[j] + counted
        for i in range(at, at if is_packed else at + length):
            ahead[slots[class_of(cells[i])]] += entries.mass_at(i)
            last += entries.mass_at(i)
        is_one_value = rank_of(cells[at] ^ cells[at + length]) == 0
        if is_one_value or quick.bound(sides, first, last, goal.tilt) <= goal.most:
            at, length = at + length, length + length // 2
            for j in range(sides.present):
                left[j] = ahead[j]
        else:
            length //= 4
    return at
