"""The quick score of Shannon's entropy: minus each side's entropy in nats, times its mass."""

from typing import Any, NamedTuple

from ported._base.compiled import method, subroutine
from ported.tree.quick.sides import Sides


class Shannon(NamedTuple):
    """Keeps the sum of every class's m·ln m on both sides, which is exact."""

    has_bound: bool = True

    @method
    def restart(self, sides: Sides) -> float:
        total = 0.0
        for j in range(len(sides.left)):
            sides.terms[j, 0] = _class_terms(sides, sides.left[j], sides.totals[j])
            total += sides.terms[j, 0]
        return total

    @method
    def move(self, total: float, sides: Sides, j: Any) -> float:
        terms = _class_terms(sides, sides.left[j], sides.totals[j])
        change, sides.terms[j, 0] = terms - sides.terms[j, 0], terms
        return total + change

    @method
    def rate(self, total: float, sides: Sides, left_mass: int) -> float:
        return total - sides.size_terms(left_mass)

    @method
    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        """The classes' terms and the sizes' are convex. The sizes' lie above their tangent at the
        middle; with that in their place, each class adds most at one of its ends.
        """
        middle, factor = (first + last + 1) // 2, 1 - tilt
        on_left, on_right = sides.entropy_term(middle), sides.entropy_term(sides.mass - middle)
        slope = factor * (on_left / middle - on_right / (sides.mass - middle))
        bound = slope * (middle - first) - factor * (on_left + on_right)
        for j in range(len(sides.left)):
            left, ahead, total = sides.left[j], sides.ahead[j], sides.totals[j]
            after = _class_terms(sides, ahead, total) - slope * (ahead - left)
            bound += max(_class_terms(sides, left, total), after)
        return bound


@subroutine
def _class_terms(sides: Sides, left: int, total: int) -> float:
    return sides.entropy_term(left) + sides.entropy_term(total - left)
