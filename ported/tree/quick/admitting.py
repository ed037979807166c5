"""Conditions that a cut must meet, checked only once its quick score is good enough."""

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import method, subroutine
from ported.tree.quick.sides import Sides

REFUSED, UNSURE, ADMITTED = 0, 1, 2


class Trends(NamedTuple):
    """Which way, and within what bounds, the share of one of two classes may change at a cut."""

    signs: Array
    """By column: 1 if it must not be lower on the left, -1 if not higher, 0 if it is free."""
    own_class: int
    low: Array
    high: Array
    """By node."""

    @method
    def allow(self, sides: Sides, left_mass: int, node: int, column: int) -> bool:
        left, sign = sides.left[self.own_class], self.signs[column]
        on_left = left / left_mass
        on_right = (sides.totals[self.own_class] - left) / (sides.mass - left_mass)
        is_within = (
            self.low[node] <= min(on_left, on_right) and max(on_left, on_right) <= self.high[node]
        )
        return sign == 0 or (is_within and (on_left - on_right) * sign >= 0)


NO_TRENDS = Trends(np.empty(0, np.int64), 0, np.empty(0), np.empty(0))


@subroutine
def labels_differ(sides: Sides, scale: Any, rounding: float) -> int:
    """Tell whether the sides' labels differ, or whether only exact arithmetic can say."""
    left_top = left_next = right_top = right_next = 0.0
    left_label = right_label = 0
    for j in range(sides.present):
        on_left = sides.left[j] * scale[sides.classes[j]]
        on_right = (sides.totals[j] - sides.left[j]) * scale[sides.classes[j]]
        left_next = max(left_next, min(on_left, left_top))
        right_next = max(right_next, min(on_right, right_top))
        if on_left > left_top:
            left_top, left_label = on_left, j
        if on_right > right_top:
            right_top, right_label = on_right, j
    if left_next >= left_top * (1 - rounding) or right_next >= right_top * (1 - rounding):
        return UNSURE
    return REFUSED if left_label == right_label else ADMITTED
