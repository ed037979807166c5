"""The two sides of a moving cut, and what every quick score does with them."""

import math
from typing import Any, NamedTuple, Protocol

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, likely, method, raw, subroutine
from ported.tree.quick.runs import MOST_RUNS


class Table(NamedTuple):
    values: Array
    """m·ln m for each whole mass m below `length`, then each power of m likewise."""
    length: int
    grid: float


class Terms(NamedTuple):
    """Functions of a mass, from the table if it reaches so far."""

    table: Any
    length: int
    grid: float

    @method
    def entropy(self, mass: int) -> float:
        return self.table[mass] if likely(mass < self.length) else _on_grid(mass, self.grid)

    @method
    def of_parts(self, part: int, whole: int) -> float:
        if likely(whole < self.length):
            return self.table[part] + self.table[whole - part]
        return _on_grid(part, self.grid) + _on_grid(whole - part, self.grid)


class Sides(NamedTuple):
    """One node's masses while it is swept. Each pointer has an item per class present."""

    present: int
    classes: Any
    totals: Any
    left: Any
    ahead: Any
    """What `left` would be at the end of a leap."""
    on_left: Any
    on_right: Any
    """For the quick score's own use. These have two items per class."""
    mass: int
    terms: Terms
    margin: float
    """The most that a quick score errs by."""


class Scratch(NamedTuple):
    """The memory behind `Sides` and `Runs`."""

    slots: Array
    """By class: its place among those present."""
    whole: Array
    real: Array
    runs: Array

    @staticmethod
    def make(class_count: int) -> "Scratch":
        whole = np.empty((5, class_count), np.int64)
        runs = np.empty((2, MOST_RUNS + 1), np.int64)
        return Scratch(whole[4], whole, np.empty((2, 2 * class_count)), runs)

    @method
    def sides_of(self, totals: Array, table: Table, slack: float) -> Sides:
        """`slack` is the margin per unit of mass, the grid aside."""
        slots, classes, own = raw(self.slots), raw(self.whole[0]), raw(self.whole[1])
        count = mass = 0
        for j in range(len(totals)):
            slots[j], classes[count], own[count] = count, j, totals[j]
            count, mass = count + (totals[j] > 0), mass + totals[j]
        terms = Terms(raw(table.values), table.length, table.grid or grid_for(mass))
        margin = grid_error(terms.grid, len(totals)) + slack * mass
        left, ahead = raw(self.whole[2]), raw(self.whole[3])
        on_left, on_right = raw(self.real[0]), raw(self.real[1])
        return Sides(count, classes, own, left, ahead, on_left, on_right, mass, terms, margin)


class QuickScore(Protocol):
    """A record whose methods are compiled into the sweep. Higher scores are better.

    A score grows with the node's mass. `sums` is whatever it keeps from one cut to the next.
    """

    @property
    def fewest_to_leap(self) -> int:
        """The fewest entries of a stretch, in shortest leaps, among which `bound` pays."""

    def restart(self, sides: Sides) -> Any:
        """Return the sums for `sides.left`."""

    def move(self, sums: Any, sides: Sides, j: int) -> Any:
        """Return the sums, now that `sides.left[j]` has grown."""

    def rate(self, sums: Any, sides: Sides, left_mass: int) -> float:
        """Return the score of the cut."""

    def bound(self, sides: Sides, first: int, last: int, tilt: float) -> float:
        """Bound the score, plus `tilt` times the sides' m·ln m, for every cut in a leap.

        Each class then lies between `left` and `ahead`, whose sums are `first` and `last`.
        The tilt is 0 unless the score is a ratio, and of ratios only Shannon's is bounded.
        """


@subroutine
def grid_for(mass: Any) -> Any:
    """Return a power of two, at least four times any term of this mass. Its last bit is a step."""
    bits = np.float64(mass * np.log(mass + 1.0)).view(np.int64)
    return np.int64(((bits >> 52) + 3) << 52).view(np.float64)


@subroutine
def grid_error(grid: Any, class_count: int) -> Any:
    """Return the most by which rounding its terms to the grid moves a score."""
    return grid * 2.0**-52 * (2 * class_count + 2)


@subroutine
def _on_grid(mass: int, grid: float) -> float:
    """Return m·ln m, rounded to the grid's steps so that sums of such terms are exact."""
    return (mass * math.log(mass + (mass == 0)) + grid) - grid


@subroutine
def farthest_from_even(sides: Sides, j: int, first: int, last: int) -> float:
    """Bound how far class j's mass on the left is from its due share, during a leap.

    It is most above if all that class's rows come first, and most below if they come last.
    """
    share, own = sides.totals[j] * (1 / sides.mass), sides.ahead[j] - sides.left[j]
    return max(sides.ahead[j] - share * (first + own), share * (last - own) - sides.left[j])


@subroutine
def least_product(sides: Sides, first: int, last: int) -> float:
    """Return the least product of the two sides' masses during a leap."""
    return min(float(first) * (sides.mass - first), float(last) * (sides.mass - last))


def tabulate(length: int, exponents: tuple[float, ...]) -> Table:
    values = np.empty((1 + len(exponents), length))
    grid = _tabulate_entropy(values[0]) if length else 0.0
    for line, exponent in enumerate(exponents, 1):
        values[line] = np.arange(float(length)) ** exponent
    return Table(values.ravel(), length, grid)


@bare_kernel
def _tabulate_entropy(values: Array) -> float:
    grid = grid_for(len(values))
    for mass in range(len(values)):
        values[mass] = _on_grid(mass, grid)
    return grid
