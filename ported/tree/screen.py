"""Screening: a quick score, with a margin for its error, rules out nearly every cut.

The margins, for a node of mass M among k classes:

- Terms m·ln m are rounded to a grid of 2^-50 of the largest. Their sums are then exact, and a
  score, which has 2k + 2 terms, is within 2k + 2 steps of the grid.
- Any other rounding (running sums, weights made whole, the exact formula's own) changes a mass or
  a sum by less than `rounding` of itself. It is 2^-46·(r + 256)·ln(r + 2), where r is the total
  weight over the lightest, and so at least the number of terms in any sum. That moves a score by
  at most M·rounding times the impurity's size and slope.
- A function of a power sum is interpolated. For a convex or concave one, the error in a cell is
  at most twice that at its middle.
"""

import math
from dataclasses import dataclass

import numpy as np

from ported._base.checks import Array
from ported.criteria.forms import PowerForm, ShannonForm
from ported.tree.cuts import Cuts, Scored
from ported.tree.frontier import Frontier
from ported.tree.sweep import sweep
from ported.tree.terms import Curves, gini_scale, interpolate, tabulate
from ported.tree.weighing import NodeWeights, RowWeights

_LARGEST_EXPONENT = 16  # Beyond it, powers of 52-bit masses overflow.
_LARGEST_ROUNDING = 1e-4
_LARGEST_TABLE = 1 << 23


@dataclass(frozen=True, slots=True)
class Objective:
    """What cuts compete on, beside the children's impurity."""

    min_rows: int = 1
    parents: Array | None = None
    """If given, the score is the gain over these impurities, divided by the split's entropy."""
    label_scale: Array | None = None
    """If given, the sides must differ in the class whose mass times this scale is greatest."""
    min_mass: float = 0.0


@dataclass(frozen=True)
class Screen:
    """The tables and margins for one criterion and one fit."""

    form: ShannonForm | PowerForm
    row_weights: RowWeights
    table: Array | None
    curves: Curves | None
    gini_scale: float
    rounding: float
    slack: float
    """The margin per unit of mass, the grid and the parent aside."""

    @staticmethod
    def make(
        form: ShannonForm | PowerForm | None,
        row_weights: RowWeights,
        row_count: int,
        class_count: int,
    ) -> "Screen | None":
        """Return the screen, or None if this form cannot be screened with."""
        if form is None or row_weights.lightest <= 0:
            return None
        spread = row_weights.total / row_weights.lightest
        rounding = 2.0**-46 * (spread + 256) * math.log(spread + 2)
        exponents: tuple[float, ...] = ()
        curves, sensitivity, error = None, 2 + 2 * math.log(class_count), 0.0
        if isinstance(form, PowerForm):
            exponents = form.exponents
            if len(exponents) > 2 or not all(0 < e <= _LARGEST_EXPONENT for e in exponents):
                return None
            curves, sensitivity, error = interpolate(form, class_count)
            if not math.isfinite(sensitivity + error):
                return None
        table = None
        if row_weights.is_whole and row_weights.total <= max(
            row_count, min(32 * row_count, _LARGEST_TABLE)
        ):
            table = tabulate(int(row_weights.total), exponents)
        scale = gini_scale(form) if isinstance(form, PowerForm) else 0.0
        return Screen(
            form, row_weights, table, curves, scale, rounding, error + rounding * sensitivity
        )

    def can_bound(self, objective: Objective) -> bool:
        """Tell whether the margins hold, so that exact scoring may skip what is screened out."""
        sane = objective.parents is None or bool((np.abs(objective.parents) < 1e100).all())
        return sane and self.rounding <= _LARGEST_ROUNDING

    def winners(
        self, nodes: Frontier, usable: Array, objective: Objective, per_column: bool
    ) -> Scored:
        """Return the first best cuts by Shannon's entropy, whose quick score needs no second."""
        found = self.contenders(nodes, usable, objective, per_column, decide=True)
        return found.take(found.cuts.first_best(np.zeros_like(found.scores), per_column))

    def contenders(
        self,
        nodes: Frontier,
        usable: Array,
        objective: Objective,
        per_column: bool = False,
        decide: bool = False,
    ) -> Scored:
        """Return the cuts that could be best in their node, or in their node and column.

        Also returned is each one's quick score, which ranks cuts of one node. With `decide`, the
        margin is only Shannon's grid, and cuts that tie with an earlier one may be left out: the
        first contender is the winner.
        """
        weighed = self.row_weights.weigh(nodes)
        stretches = (nodes.entries, nodes.starts, nodes.stops, usable)
        masses = (weighed.weights, weighed.totals, weighed.units)
        given = (*stretches, *masses, objective.min_rows, objective.min_mass)
        scoring = (self.table, self.curves, self.gini_scale)
        rivalry = (self._parents(weighed, objective), objective.label_scale)
        margins = (0.0, 0.0) if decide else (self.slack, self.rounding)

        def run(part: range) -> tuple[Scored, Array]:
            room = 4 * len(nodes) + 256 + nodes.entries.shape[1] // 128
            floors, count = np.empty(len(nodes)), -1
            while count < 0:
                room *= 4
                cuts, ceilings = np.empty((3, room), np.int64), np.empty(room)
                found = cuts, ceilings, floors
                count = sweep(*given, *scoring, *rivalry, *margins, part.start, part.stop, *found)
            return Scored(Cuts(*cuts[:, :count]), ceilings[:count]), floors

        if per_column:
            parts = [range(c, c + 1) for c in np.flatnonzero(usable.any(axis=0)).tolist()]
            return Scored.join(run(part)[0] for part in [range(0), *parts]).by_node()
        effort = (1 if self.table is not None else 4) * (1 if self.curves is None else 4)
        kept, floors = zip(*nodes.workers.map(run, nodes.column_parts(effort)), strict=True)
        if len(kept) == 1:
            return kept[0]
        found = Scored.join(kept)
        return found.take(found.scores >= np.max(floors, axis=0)[found.cuts.node]).by_node()

    def _parents(self, weighed: NodeWeights, objective: Objective) -> Array | None:
        """Return the parents' impurities in the sweep's units, which for Shannon are nats."""
        if isinstance(self.form, PowerForm):
            return objective.parents
        if self.form.ratio:
            p = weighed.totals / weighed.totals.sum(axis=1, keepdims=True)
            return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1)
        return None if objective.parents is None else objective.parents * math.log(2)
