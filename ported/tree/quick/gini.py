"""The quick score of Gini's impurity, the one power sum that needs no interpolation."""

import math
from typing import NamedTuple

import numpy as np

from ported._base.compiled import likely, method
from ported.criteria.forms import PowerForm
from ported.tree.quick.powers import PowerSums, fresh_sums
from ported.tree.quick.sides import Sides, farthest_from_even, least_product

MOST_EXACT_MASS = 1 << 26
"""Up to this whole mass, sums of squares are exact."""


class Gini(NamedTuple):
    """Keeps each side's sum of squared class masses."""

    scale: float
    fewest_to_leap: int = 2

    @staticmethod
    def of(form: PowerForm) -> "Gini | None":
        """Return the quick score, if the impurity is a positive multiple of Gini's."""
        if form.exponents != (2,):
            return None
        # A convex or concave function that meets its chord between the ends is that chord.
        at_0, at_half, at_1 = form.curve(0, np.array([0, 0.5, 1])).tolist()
        return Gini(float(at_0)) if at_1 == 0 and 0 < at_0 == 2 * at_half < math.inf else None

    @method
    def restart(self, sides: Sides) -> PowerSums:
        left_sum = right_sum = 0.0
        for j in range(sides.present):
            left, right = float(sides.left[j]), float(sides.totals[j] - sides.left[j])
            sides.on_left[j], sides.on_right[j] = left * left, right * right
            left_sum, right_sum = left_sum + left * left, right_sum + right * right
        if sides.mass <= MOST_EXACT_MASS:
            return PowerSums(left_sum, right_sum, 0.0)
        return fresh_sums(left_sum, right_sum)

    @method
    def move(self, sums: PowerSums, sides: Sides, j: int) -> PowerSums:
        left, right = float(sides.left[j]), float(sides.totals[j] - sides.left[j])
        left_sum = sums.left + (left * left - sides.on_left[j])
        right_sum = sums.right + (right * right - sides.on_right[j])
        sides.on_left[j], sides.on_right[j] = left * left, right * right
        if likely(right_sum >= sums.redo_below):
            return PowerSums(left_sum, right_sum, sums.redo_below)
        return self.restart(sides)

    @method
    def rate(self, sums: PowerSums, sides: Sides, left_mass: int) -> float:
        left, right = float(left_mass), float(sides.mass - left_mass)
        return self.scale * ((sums.left * right + sums.right * left) / (left * right) - sides.mass)

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        """The gain is the sum of the squared distances from even, times 1/M_left + 1/M_right."""
        squares = own_squares = 0.0
        for j in range(sides.present):
            distance = farthest_from_even(sides, j, first, last)
            squares += distance * distance
            own_squares += float(sides.totals[j]) * sides.totals[j]
        gain = squares * sides.mass / least_product(sides, first, last)
        return self.scale * (gain + own_squares * (1 / sides.mass) - sides.mass)
