"""Screening: a quick score, with a margin for its error, rules out nearly every cut.

The margins, for a node of mass M among k classes:

- Terms m·ln m are rounded to a grid of 2^-50 of the largest. Their sums are then exact, and a
  score, which has 2k + 2 terms, is within 2k + 2 steps of the grid.
- Any other rounding (running sums, weights made whole, the exact formula's own) changes a mass or
  a sum by less than `blur` of itself. It is 2^-46·(r + 256)·ln(r + 2), where r is the total
  weight over the lightest, and so at least the number of terms in any sum. That moves a score by
  at most M·blur times the impurity's size and slope, which `sensitivity` holds.
- A function of a power sum is interpolated. For a convex or concave one, the error in a cell is
  at most twice that at its middle.
"""

import math
from dataclasses import dataclass

import numpy as np

from ported.checks import Array
from ported.compiled import kernel
from ported.criteria import PowerForm, ShannonForm
from ported.tree.frontier import Frontier
from ported.tree.sweep import Curves, entropy_term, sweep
from ported.tree.weighing import Scales, Weighed

_LARGEST_EXPONENT = 16  # Beyond it, powers of 52-bit masses overflow.
_LARGEST_BLUR = 1e-4
_LARGEST_TABLE = 1 << 23


@dataclass(frozen=True, slots=True)
class Contest:
    """What cuts compete on, beside the children's impurity."""

    min_rows: int = 1
    parents: Array | None = None
    """If given, the score is the gain over these impurities, divided by the split's entropy."""
    label_scale: Array | None = None
    """If given, the sides must differ in the class whose mass times this scale is greatest."""


@dataclass(frozen=True)
class Screen:
    """The tables and margins for one criterion and one fit."""

    form: ShannonForm | PowerForm
    scales: Scales
    table: Array | None
    curves: Curves | None
    blur: float
    sensitivity: float
    curve_error: float

    @staticmethod
    def make(
        form: ShannonForm | PowerForm | None, scales: Scales, row_count: int, class_count: int
    ) -> "Screen | None":
        """Return the screen, or None if this form cannot be screened with."""
        if form is None or scales.lightest <= 0:
            return None
        spread = scales.total / scales.lightest
        blur = 2.0**-46 * (spread + 256) * math.log(spread + 2)
        exponents, curves, sensitivity, error = (), None, 2 + 2 * math.log(class_count), 0.0
        if isinstance(form, PowerForm):
            exponents = form.exponents
            if len(exponents) > 2 or not all(0 < e <= _LARGEST_EXPONENT for e in exponents):
                return None
            curves, sensitivity, error = _interpolate(form, class_count)
            if not math.isfinite(sensitivity + error):
                return None
        table = None
        if scales.is_whole and scales.total <= max(row_count, min(32 * row_count, _LARGEST_TABLE)):
            total = int(scales.total)
            table = np.empty((1 + len(exponents), total + 1))
            _tabulate_entropy(table, float(_grid(total)))
            for part, exponent in enumerate(exponents, 1):
                table[part] = np.arange(total + 1.0) ** exponent
        return Screen(form, scales, table, curves, blur, sensitivity, error)

    def can_bound(self, contest: Contest) -> bool:
        """Tell whether the margins hold, so that exact scoring may skip what is screened out."""
        sane = contest.parents is None or bool((np.abs(contest.parents) < 1e100).all())
        return sane and self.blur <= _LARGEST_BLUR

    def contenders(
        self,
        nodes: Frontier,
        usable: Array,
        contest: Contest,
        per_column: bool = False,
        decide: bool = False,
    ) -> tuple[Array, Array]:
        """Return the cuts that could be best in their node, or in their node and column.

        Cuts are three lines: node, column, rows on the left. Also returned is each one's quick
        score per unit of mass. With `decide`, the margin is only Shannon's grid, and cuts that
        tie with an earlier one may be left out: the first contender is the winner.
        """
        weighed = self.scales.weigh(nodes)
        mass = weighed.totals.sum(axis=1)
        grids = _grid(mass if self.table is None else np.full(len(nodes), self.scales.total))
        margins = grids * (2.0**-52 * (2 * nodes.sample.class_count + 2))
        parents = self._parents(weighed, contest)
        if not decide:
            size = self.sensitivity + (0 if parents is None else np.abs(parents))
            margins = margins + mass * (self.curve_error + self.blur * size)
        labels = None if contest.label_scale is None else (contest.label_scale, 4 * self.blur)
        stretches = (nodes.words, nodes.starts, nodes.stops, usable)
        given = (*stretches, weighed.weights, weighed.totals, contest.min_rows, self.table)
        scoring = (grids, margins, self.curves, parents, labels, not decide)

        def run(part: range) -> tuple[Array, Array, Array]:
            room, floors, count = 4 * len(nodes) + 256, np.empty(len(nodes)), -1
            while count < 0:
                room *= 4
                cuts, ceilings = np.empty((3, room), np.int64), np.empty(room)
                count = sweep(*given, *scoring, part.start, part.stop, cuts, ceilings, floors)
            return cuts[:, :count], ceilings[:count], floors

        parts = nodes.column_shares()
        if per_column:
            found = [run(range(c, c + 1)) for c in np.flatnonzero(usable.any(axis=0)).tolist()]
        else:
            found = nodes.workers.map(run, parts)
        if len(found) == 1:
            cuts, ceilings, _ = found[0]
        else:
            cuts, ceilings = _merge(found, per_column)
        return cuts, ceilings / mass[cuts[0]]

    def _parents(self, weighed: Weighed, contest: Contest) -> Array | None:
        """Return the parents' impurities in the sweep's units, which for Shannon are nats."""
        if isinstance(self.form, PowerForm):
            return contest.parents
        if self.form.ratio:
            p = weighed.totals / weighed.totals.sum(axis=1, keepdims=True)
            return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1)
        return None if contest.parents is None else contest.parents * math.log(2)


def _merge(found: list[tuple[Array, Array, Array]], per_column: bool) -> tuple[Array, Array]:
    cuts = np.concatenate([np.empty((3, 0), np.int64)] + [each[0] for each in found], axis=1)
    ceilings = np.concatenate([np.empty(0)] + [each[1] for each in found])
    order = np.argsort(cuts[0], kind="stable")
    if not per_column:
        floors = np.max([each[2] for each in found], axis=0)
        order = order[(ceilings >= floors[cuts[0]])[order]]
    return cuts[:, order], ceilings[order]


def _grid(mass: Array | int) -> Array:
    """Return the power of two whose last bit is the grid's step for terms up to this mass."""
    return np.ldexp(4.0, np.frexp(mass * np.log(mass + 1.0))[1])


@kernel
def _tabulate_entropy(table: Array, grid: float) -> None:
    for mass in range(table.shape[1]):
        table[0, mass] = entropy_term(mass, None, grid)


def _interpolate(form: PowerForm, class_count: int) -> tuple[Curves, float, float]:
    """Approximate `combine` by straight lines, in cells that a float's leading bits pick."""
    parts = len(form.exponents)
    shifts, offsets, pieces = np.empty(parts, np.int64), np.empty(parts, np.int64), []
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
        shifts[part], offsets[part] = shift, low >> shift
        pieces.append(np.stack([intercepts, slopes], axis=1))
    lines = np.zeros((parts, max(map(len, pieces)), 2))
    for part, piece in enumerate(pieces):
        lines[part, : len(piece)] = piece
    return (np.array(form.exponents, np.float64), shifts, offsets, lines), sensitivity, error
