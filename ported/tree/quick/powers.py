"""The quick score of an impurity made of power sums: minus each side's, times its mass."""

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import likely, method, subroutine
from ported.criteria.forms import PowerForm
from ported.tree.quick.sides import Sides, Terms


class PowerSums(NamedTuple):
    left: float
    right: float
    redo_below: float
    """A sum that falls keeps its absolute error, so it is added afresh once it is small."""


@subroutine
def fresh_sums(left: float, right: float) -> PowerSums:
    return PowerSums(left, right, right / 16)


class Power(NamedTuple):
    """One power sum. What it adds to the impurity is straight lines, in cells."""

    part: int
    exponent: float
    shift: int
    offset: int
    """A sum's cell is its bits, shifted, less this."""
    least: float
    most: float
    """The sums that its cells cover."""

    @method
    def height(self, lines: Array, power_sum: float) -> float:
        cell = np.uint64((np.float64(power_sum).view(np.int64) >> self.shift) - self.offset)
        cell = min(cell, np.uint64(len(lines) - 1))
        return lines[cell, 0] + lines[cell, 1] * power_sum

    @method
    def lowest(self, lines: Array, low: float, high: float) -> float:
        """Return the least height between two sums. Either is NaN or infinite for an empty side."""
        low, high = low if low > self.least else self.least, high if high < self.most else self.most
        return min(self.height(lines, low), self.height(lines, high))

    @method
    def least_in_leap(self, lines: Array, sides: Sides, first: int, last: int) -> float:
        """Bound what this adds to the weighted impurity. Every term grows with its mass."""
        terms, mass = sides.terms, sides.mass
        left_low = left_high = right_low = right_high = 0.0
        for j in range(sides.present):
            left_low += self.term(terms, sides.left[j])
            left_high += self.term(terms, sides.ahead[j])
            right_low += self.term(terms, sides.totals[j] - sides.ahead[j])
            right_high += self.term(terms, sides.totals[j] - sides.left[j])
        left = self.lowest(
            lines, left_low / self.term(terms, last), left_high / self.term(terms, first)
        )
        right = self.lowest(
            lines,
            right_low / self.term(terms, mass - first),
            right_high / self.term(terms, mass - last),
        )
        return min(first * left + (mass - first) * right, last * left + (mass - last) * right)

    @method
    def term(self, terms: Terms, mass: int) -> float:
        if likely(mass < terms.length):
            return terms.table[(self.part + 1) * terms.length + mass]
        return float(mass) * mass if self.exponent == 2 else float(mass) ** self.exponent

    @method
    def renew(self, sides: Sides, j: int) -> tuple[float, float]:
        """Note class j's terms on the left and the right, and return their changes."""
        left, place = self.term(sides.terms, sides.left[j]), self.part * sides.present + j
        right = self.term(sides.terms, sides.totals[j] - sides.left[j])
        changes = left - sides.on_left[place], right - sides.on_right[place]
        sides.on_left[place], sides.on_right[place] = left, right
        return changes

    @method
    def add_up(self, sides: Sides) -> PowerSums:
        left = right = 0.0
        for place in range(self.part * sides.present, (self.part + 1) * sides.present):
            left, right = left + sides.on_left[place], right + sides.on_right[place]
        return fresh_sums(left, right)

    @method
    def moved(self, sums: PowerSums, sides: Sides, j: int) -> PowerSums:
        left, right = self.renew(sides, j)
        if likely(sums.right + right >= sums.redo_below):
            return PowerSums(sums.left + left, sums.right + right, sums.redo_below)
        return self.add_up(sides)


class Powers(NamedTuple):
    """One or two power sums."""

    first: Power
    second: Power
    is_double: bool
    lines: Array
    """By cell: the intercept and the slope."""
    is_monotone: bool
    """Each curve only rises or only falls, which `bound` relies on."""
    fewest_to_leap: int = 48

    @method
    def restart(self, sides: Sides) -> tuple[PowerSums, PowerSums]:
        for j in range(sides.present):
            self.first.renew(sides, j)
            if self.is_double:
                self.second.renew(sides, j)
        sums = self.first.add_up(sides)
        return sums, self.second.add_up(sides) if self.is_double else sums

    @method
    def move(self, sums: Any, sides: Sides, j: int) -> tuple[PowerSums, PowerSums]:
        first, second = sums
        if self.is_double:
            second = self.second.moved(second, sides, j)
        return self.first.moved(first, sides, j), second

    @method
    def rate(self, sums: Any, sides: Sides, left_mass: int) -> float:
        (first, second), right_mass = sums, sides.mass - left_mass
        impurity = _weighted_impurity(self.lines, self.first, sides.terms, first.left, left_mass)
        impurity += _weighted_impurity(self.lines, self.first, sides.terms, first.right, right_mass)
        if self.is_double:
            impurity += _weighted_impurity(
                self.lines, self.second, sides.terms, second.left, left_mass
            )
            impurity += _weighted_impurity(
                self.lines, self.second, sides.terms, second.right, right_mass
            )
        return -impurity

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        impurity = self.first.least_in_leap(self.lines, sides, first, last)
        if self.is_double:
            impurity += self.second.least_in_leap(self.lines, sides, first, last)
        return -impurity


@subroutine
def _weighted_impurity(lines: Array, power: Power, terms: Terms, total: float, mass: int) -> float:
    return mass * power.height(lines, total / power.term(terms, mass))


def interpolate(form: PowerForm, class_count: int) -> tuple[Powers, float, float]:
    """Approximate `combine` by straight lines, in cells that a float's leading bits pick.

    Also returns the impurity's sensitivity to relative errors, and the approximation's error.
    """
    powers, lines, is_monotone = [], np.empty((0, 2)), True
    sensitivity = error = 0.0

    for part, exponent in enumerate(form.exponents):
        # A power sum lies between its values for a pure node and for an even one.
        ends = np.sort([1.0, class_count ** (1.0 - exponent)]) * [0.999, 1.001]
        low, high = ends.view(np.int64).tolist()
        shift = min(44, ((high - low) >> 10).bit_length())
        edges = (np.arange(low >> shift, (high >> shift) + 2) << shift).view(np.float64)
        heights, middles = form.curve(part, edges), (edges[:-1] + edges[1:]) / 2
        with np.errstate(all="ignore"):
            slopes = np.diff(heights) / np.diff(edges)
            intercepts = heights[:-1] - slopes * edges[:-1]
            error += 2 * np.abs(intercepts + slopes * middles - form.curve(part, middles)).max()
            sensitivity += 2 * np.abs(heights).max()
            sensitivity += (4 + 2 * exponent) * np.abs(slopes * middles).max()
        is_monotone &= bool(slopes.min() >= 0 or slopes.max() <= 0)
        offset = (low >> shift) - len(lines)
        powers.append(Power(part, float(exponent), shift, offset, *ends.tolist()))
        lines = np.concatenate([lines, np.stack([intercepts, slopes], axis=1)])
    quick = Powers(powers[0], powers[-1], len(powers) > 1, lines, is_monotone)
    return quick, sensitivity, error
