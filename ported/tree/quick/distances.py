"""The quick scores that measure how far apart the two sides are: twoing and Hellinger's."""

import math
from typing import Any, NamedTuple

from ported._base.compiled import method, subroutine
from ported.tree.quick.sides import Sides, farthest_from_even, least_product


class Twoing(NamedTuple):
    """Four times twoing: the squared sum of the classes' distances from even, over the masses.

    Moving one class changes every distance, so there are no sums to keep.
    """

    has_bound: bool = True

    @method
    def restart(self, sides: Sides) -> float:
        return 0.0

    @method
    def move(self, sums: float, sides: Sides, j: Any) -> float:
        return sums

    @method
    def rate(self, sums: float, sides: Sides, left_mass: int) -> float:
        on_left, on_right, distance = float(left_mass), float(sides.mass - left_mass), 0.0
        for j in range(len(sides.left)):
            distance += abs(sides.left[j] * on_right - (sides.totals[j] - sides.left[j]) * on_left)
        return distance * distance / (on_left * on_right * sides.mass)

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        distance = 0.0
        for j in range(len(sides.left)):
            distance += farthest_from_even(sides, j, first, last)
        return distance * distance * sides.mass / least_product(sides, first, last)


class Hellinger(NamedTuple):
    """Keeps, for each side, the sum over classes of the root of the share that goes there.

    The distance rises as the squares of those two sums fall.
    """

    has_bound: bool = True

    @method
    def restart(self, sides: Sides) -> tuple[float, float]:
        left = right = 0.0
        for j in range(len(sides.left)):
            sides.terms[j, 0], sides.terms[j, 1] = _roots(sides.left[j], sides.totals[j])
            left, right = left + sides.terms[j, 0], right + sides.terms[j, 1]
        return left, right

    @method
    def move(self, sums: tuple[float, float], sides: Sides, j: Any) -> tuple[float, float]:
        (left, right), (new_left, new_right) = sums, _roots(sides.left[j], sides.totals[j])
        left, right = left + (new_left - sides.terms[j, 0]), right + (new_right - sides.terms[j, 1])
        sides.terms[j, 0], sides.terms[j, 1] = new_left, new_right
        return left, right

    @method
    def rate(self, sums: tuple[float, float], sides: Sides, left_mass: int) -> float:
        left, right = sums
        return (left * left + right * right) * (-sides.mass / (len(sides.left) * len(sides.left)))

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        """The squares lie above their tangents. Roots are concave, so each is least at an end."""
        terms, left, right = sides.terms, 0.0, 0.0
        for j in range(len(sides.left)):
            terms[j, 0], terms[j, 1] = _roots(sides.left[j], sides.totals[j])
            terms[j, 2], terms[j, 3] = _roots(sides.ahead[j], sides.totals[j])
            left += (terms[j, 0] + terms[j, 2]) / 2
            right += (terms[j, 1] + terms[j, 3]) / 2
        squares = -(left * left + right * right)
        for j in range(len(sides.left)):
            before = left * terms[j, 0] + right * terms[j, 1]
            squares += 2 * min(before, left * terms[j, 2] + right * terms[j, 3])
        return squares * (-sides.mass / (len(sides.left) * len(sides.left)))


@subroutine
def _roots(left: int, total: int) -> tuple[float, float]:
    part = 1 / total
    return math.sqrt(left * part), math.sqrt((total - left) * part)
