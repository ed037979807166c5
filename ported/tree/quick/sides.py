"""The two sides of a moving cut, and what every quick score does with them."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method, subroutine


class Sides(NamedTuple):
    """One node's masses while it is swept. The classes present come first; `left` ends there."""

    classes: Array
    totals: Array
    left: Array
    ahead: Array
    """What `left` would be at the end of a leap."""
    terms: Array
    """Four numbers per class, for the quick score's own use."""
    mass: int
    table: Array
    """By whole mass, if those are small: m·ln m, then each power of m."""
    grid: float

    @method
    def entropy_term(self, mass: int) -> float:
        if np.uint64(mass) < np.uint64(self.table.shape[1]):
            return self.table[0, np.uint64(mass)]
        return _on_grid(mass, self.grid)

    @method
    def margin(self, slack: float) -> float:
        """Return the most that a quick score errs by, given `slack` per unit of mass."""
        return self.grid * 2.0**-52 * (2 * len(self.classes) + 2) + slack * self.mass

    @method
    def size_terms(self, left_mass: int) -> float:
        return self.entropy_term(left_mass) + self.entropy_term(self.mass - left_mass)


class Scratch(NamedTuple):
    slots: Array
    """By class: its place among those present."""
    masses: Array
    terms: Array

    @staticmethod
    def make(class_count: int) -> "Scratch":
        masses = np.empty((5, class_count), np.int64)
        return Scratch(masses[4], masses, np.empty((class_count, 4)))

    @method
    def sides_of(self, totals: Array, table: Array) -> Sides:
        classes, own, present, mass = self.masses[0], self.masses[1], 0, 0
        for j in range(len(totals)):
            self.slots[j], classes[present], own[present] = present, j, totals[j]
            present, mass = present + (totals[j] > 0), mass + totals[j]
        left, ahead, grid = (
            self.masses[2, :present],
            self.masses[3],
            grid_for(table.shape[1] or mass),
        )
        return Sides(classes, own, left, ahead, self.terms, mass, table, grid)


class QuickScore(Protocol):
    """A record whose methods are compiled into the sweep. Higher scores are better.

    A score grows with the node's mass. `sums` is whatever it keeps from one cut to the next.
    """

    @property
    def has_bound(self) -> bool:
        """Tell whether `bound` holds. Only Shannon's heeds the tilt."""

    def restart(self, sides: Sides) -> Any:
        """Return the sums for `sides.left`."""

    def move(self, sums: Any, sides: Sides, j: Any) -> Any:
        """Return the sums, now that `sides.left[j]` has grown."""

    def rate(self, sums: Any, sides: Sides, left_mass: int) -> float:
        """Return the score of the cut."""

    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        """Bound score + tilt·`size_terms` wherever each class lies between `left` and `ahead`.

        `first` and `last` are the sums of those two.
        """


@subroutine
def grid_for(mass: int) -> float:
    """Return a power of two, at least four times any term of this mass. Its last bit is a step."""
    bits = np.float64(mass * math.log(mass + 1.0)).view(np.int64)
    return np.int64(((bits >> 52) + 3) << 52).view(np.float64)


@subroutine
def _on_grid(mass: int, grid: float) -> float:
    """Return m·ln m, rounded to the grid's steps so that sums of such terms are exact."""
    return (mass * math.log(mass + (mass == 0)) + grid) - grid


@subroutine
def farthest_from_even(sides: Sides, j: int, first: int, last: int) -> float:
    """Bound how far class j's mass on the left is from its due share, during a leap.

    It is most above if all that class's rows come first, and most below if they come last.
    """
    share, own = sides.totals[j] / sides.mass, sides.ahead[j] - sides.left[j]
    return max(sides.ahead[j] - share * (first + own), share * (last - own) - sides.left[j])


@subroutine
def least_product(sides: Sides, first: int, last: int) -> float:
    """Return the least product of the two sides' masses during a leap."""
    return min(float(first) * (sides.mass - first), float(last) * (sides.mass - last))


def tabulate(length: int, exponents: tuple[float, ...]) -> Array:
    """Return `Sides.table` for the masses below `length`."""
    table = np.empty((1 + len(exponents), length))
    _tabulate_entropy(table)
    for line, exponent in enumerate(exponents, 1):
        table[line] = np.arange(float(length)) ** exponent
    return table


@bare_kernel
def _tabulate_entropy(table: Array) -> None:
    grid = grid_for(table.shape[1])
    for mass in range(table.shape[1]):
        table[0, mass] = _on_grid(mass, grid)
