"""The terms that quick scores are made of, from tables where masses are small whole numbers."""

import math

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel, subroutine
from ported.criteria.forms import PowerForm

Curves = tuple[tuple[tuple[float, int, int], ...], Array]
"""Each power sum's exponent, and the shift and offset that find its cell; and each cell's line."""


@subroutine
def grid_for(mass: int) -> float:
    """Return a power of two, at least four times any term of this mass. Its last bit is a step."""
    bits = np.float64(mass * math.log(mass + 1.0)).view(np.int64)
    return np.int64(((bits >> 52) + 3) << 52).view(np.float64)


@subroutine
def entropy_term(mass: int, table: Array | None, grid: float) -> float:
    """Return m·ln m, rounded to the grid's steps so that sums of such terms are exact."""
    if table is not None:
        return table[0, np.uint64(mass)]
    return (mass * math.log(mass + (mass == 0)) + grid) - grid


@subroutine
def power_term(mass: int, part: int, table: Array | None, curves: Curves) -> float:
    if table is not None:
        return table[part + 1, np.uint64(mass)]
    exponent = curves[0][part][0]
    return float(mass) * mass if exponent == 2 else float(mass) ** exponent


@subroutine
def weighted_impurity(
    term_sum: float, mass: int, part: int, table: Array | None, curves: Curves
) -> float:
    """Return what one power adds to a side's impurity, times its mass."""
    (_, shift, offset), lines = curves[0][part], curves[1]
    power_sum = term_sum / power_term(mass, part, table, curves)
    cell = np.uint64((np.float64(power_sum).view(np.int64) >> shift) - offset)
    cell = min(cell, np.uint64(len(lines) - 1))
    return mass * (lines[cell, 0] + lines[cell, 1] * power_sum)


def tabulate(total: int, exponents: tuple[float, ...]) -> Array:
    """Return the terms of every mass up to `total`: entropy's, then each power's."""
    table = np.empty((1 + len(exponents), total + 1))
    _tabulate_entropy(table)
    for line, exponent in enumerate(exponents, 1):
        table[line] = np.arange(total + 1.0) ** exponent
    return table


@kernel
def _tabulate_entropy(table: Array) -> None:
    grid = grid_for(table.shape[1])
    for mass in range(table.shape[1]):
        table[0, mass] = entropy_term(mass, None, grid)


def interpolate(form: PowerForm, class_count: int) -> tuple[Curves, float, float]:
    """Approximate `combine` by straight lines, in cells that a float's leading bits pick.

    Also returns the impurity's sensitivity to relative errors, and the approximation's error.
    """
    parts, lines = [], np.empty((0, 2))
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
        parts.append((float(exponent), shift, (low >> shift) - len(lines)))
        lines = np.concatenate([lines, np.stack([intercepts, slopes], axis=1)])
    return (tuple(parts), lines), sensitivity, error


def gini_scale(form: PowerForm) -> float:
    """Return c if the impurity is c times Gini's, for a positive c, and otherwise 0."""
    if form.exponents != (2,):
        return 0.0
    # A convex or concave function that meets its chord between the ends is that chord.
    at_0, at_half, at_1 = form.curve(0, np.array([0, 0.5, 1])).tolist()
    return at_0 if at_1 == 0 and 0 < at_0 == 2 * at_half < math.inf else 0.0
