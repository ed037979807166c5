"""The quick scores that measure how far apart the two sides are: twoing and Hellinger's."""

import math
from typing import NamedTuple

from ported._base.compiled import method, subroutine
from ported.tree.quick.sides import Sides, farthest_from_even, least_product


class Twoing(NamedTuple):
    """Four times twoing: the squared sum of the classes' distances from even, over the masses.

    Moving one class changes every distance, so there are no sums to keep.
    """

    fewest_to_leap: int = 2

    @method
    def restart(self, sides: Sides) -> float:
        return 0.0

    @method
    def move(self, sums: float, sides: Sides, j: int) -> float:
        return sums

    @method
    def rate(self, sums: float, sides: Sides, left_mass: int) -> float:
        on_left, on_right, distance = float(left_mass), float(sides.mass - left_mass), 0.0
        for j in range(sides.present):
            distance += abs(sides.left[j] * on_right - (sides.totals[j] - sides.left[j]) * on_left)
        return distance * distance / (on_left * on_right * sides.mass)

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        distance = 0.0
        for j in range(sides.present):
            distance += farthest_from_even(sides, j, first, last)
        return distance * distance * sides.mass / least_product(sides, first, last)


class Hellinger(NamedTuple):
    """Keeps, for each side, the sum over classes of the root of the share that goes there.

    The distance rises as the squares of those two sums fall.
    """

    fewest_to_leap: int = 2

    @method
    def restart(self, sides: Sides) -> tuple[float, float]:
        left = right = 0.0
        for j in range(sides.present):
            sides.on_left[j], sides.on_right[j] = _roots(sides.left[j], sides.totals[j])
            left, right = left + sides.on_left[j], right + sides.on_right[j]
        return left, right

    @method
    def move(self, sums: tuple[float, float], sides: Sides, j: int) -> tuple[float, float]:
        (left, right), (new_left, new_right) = sums, _roots(sides.left[j], sides.totals[j])
        left, right = left + (new_left - sides.on_left[j]), right + (new_right - sides.on_right[j])
        sides.on_left[j], sides.on_right[j] = new_left, new_right
        return left, right

    @method
    def rate(self, sums: tuple[float, float], sides: Sides, left_mass: int) -> float:
        left, right = sums
        return (left * left + right * right) * (-sides.mass / (sides.present * sides.present))

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        """The squares lie above their tangents. Roots are concave, so each is least at an end."""
        on_left, on_right, count = sides.on_left, sides.on_right, sides.present
        left = right = 0.0
        for j in range(count):
            on_left[j], on_right[j] = _roots(sides.left[j], sides.totals[j])
            on_left[count + j], on_right[count + j] = _roots(sides.ahead[j], sides.totals[j])
            left += (on_left[j] + on_left[count + j]) / 2
            right += (on_right[j] + on_right[count + j]) / 2
        squares = -(left * left + right * right)
        for j in range(count):
            before = left * on_left[j] + right * on_right[j]
            squares += 2 * min(before, left * on_left[count + j] + right * on_right[count + j])
        return squares * (-sides.mass / (sides.present * sides.present))


@subroutine
def _roots(left: int, total: int) -> tuple[float, float]:
    part = 1 / total
    return math.sqrt(left * part), math.sqrt((total - left) * part)
