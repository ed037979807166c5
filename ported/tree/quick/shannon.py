"""The quick score of Shannon's entropy: minus each side's entropy in nats, times its mass."""

from typing import NamedTuple

from ported._base.compiled import method
from ported.tree.quick.sides import Sides


class Shannon(NamedTuple):
    """Keeps the sum of every class's m·ln m on both sides, which is exact."""

    fewest_to_leap: int = 2

    @method
    def restart(self, sides: Sides) -> float:
        total = 0.0
        for j in range(sides.present):
            sides.on_left[j] = sides.terms.of_parts(sides.left[j], sides.totals[j])
            total += sides.on_left[j]
        return total

    @method
    def move(self, total: float, sides: Sides, j: int) -> float:
        terms = sides.terms.of_parts(sides.left[j], sides.totals[j])
        change, sides.on_left[j] = terms - sides.on_left[j], terms
        return total + change

    @method
    def rate(self, total: float, sides: Sides, left_mass: int) -> float:
        return total - sides.terms.of_parts(left_mass, sides.mass)

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        """The classes' terms and the sizes' are convex. The sizes' lie above their tangent at the
        middle; with that in their place, each class adds most at one of its ends.
        """
        middle, factor = (first + last + 1) // 2, 1 - tilt
        on_left, on_right = sides.terms.entropy(middle), sides.terms.entropy(sides.mass - middle)
        slope = factor * (on_left / middle - on_right / (sides.mass - middle))
        bound = slope * (middle - first) - factor * (on_left + on_right)
        for j in range(sides.present):
            left, ahead, total = sides.left[j], sides.ahead[j], sides.totals[j]
            after = sides.terms.of_parts(ahead, total) - slope * (ahead - left)
            bound += max(sides.terms.of_parts(left, total), after)
        return bound
