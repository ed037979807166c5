"""Choosing a criterion's quick score, setting its margins, and running the sweep.

The margins, for a node of mass M among k classes:

- Terms m·ln m are rounded to a grid of 2^-50 of the largest. Their sums are then exact, and a
  score, which has 2k + 2 terms, is within 2k + 2 steps of the grid.
- Gini's sums of squares are exact too, if masses are whole and small. The score's few roundings
  then come to less than the grid's steps.
- Any other rounding (running sums, the exact formula's own) changes a sum by less than `rounding`
  of itself. It is 2^-46·(r + 256)·ln(r + 2), where r, the number of rows, is at least the number
  of terms in any sum. That moves a score by at most M·rounding times the impurity's size and slope.
- If classes are scaled, the sweep's whole weights are not the exact score's. To cover that, r is
  then the total weight over the lightest.
- A function of a power sum is interpolated. For a convex or concave one, the error in a cell is
  at most twice that at its middle.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from ported._base.checks import Array
from ported.criteria.forms import HellingerForm, PowerForm, QuickForm, ShannonForm, TwoingForm
from ported.tree.cuts import Scored
from ported.tree.frontier import Frontier
from ported.tree.quick.admitting import NO_TRENDS, Trends
from ported.tree.quick.distances import Hellinger, Twoing
from ported.tree.quick.gini import MOST_EXACT_MASS, Gini
from ported.tree.quick.powers import Powers, interpolate
from ported.tree.quick.shannon import Shannon
from ported.tree.quick.sides import QuickScore, Scratch, Table, grid_error, grid_for, tabulate
from ported.tree.quick.sweep import Contenders, Task, sweep
from ported.tree.rearranging import gap_edges
from ported.tree.sample import Sample
from ported.tree.stretches import Stretches, Windows, leaving
from ported.tree.weighing import RowWeights

_LARGEST_EXPONENT = 16  # Beyond it, powers of 52-bit masses overflow.
_LARGEST_ROUNDING = 1e-4
_LARGEST_TABLE = 1 << 23
_NONE = np.empty(0)
_BY_FORM: dict[type, type] = {TwoingForm: Twoing, HellingerForm: Hellinger}


@dataclass(frozen=True, slots=True)
class Objective:
    """What cuts compete on, beside the children's impurity."""

    min_rows: int = 1
    parents: Array | None = None
    """If given, the score is the gain over these impurities, divided by the split's entropy."""
    label_scale: Array | None = None
    """If given, the sides must differ in the class whose mass times this scale is greatest."""
    min_mass: float = 0.0
    trends: Trends = NO_TRENDS
    missing_are_first: bool = False
    """The left side then needs a known value too, or the rule would have no threshold."""

    @property
    def is_plain(self) -> bool:
        """Tell whether the least impurity wins."""
        return self.parents is None and self.label_scale is None and self.trends is NO_TRENDS

    def windows(self, nodes: Frontier, stretches: Stretches) -> Windows:
        windows = leaving(stretches, self.min_rows, self.min_mass, nodes)
        if not self.missing_are_first:
            return windows
        known = gap_edges(stretches.cells, stretches.start, stretches.stop)
        return Windows(np.maximum(windows.low, known), windows.high)


@dataclass
class Screen:
    """The tables and margins for one criterion and one fit."""

    form: QuickForm
    quick: QuickScore
    scaled_weights: RowWeights | None
    table: Table
    rounding: float
    slack: float
    """The margin per unit of mass, the grid and the parent aside."""
    is_convex: bool
    """Only the ends of a run of one class can be best."""
    decides: bool
    """The quick score is exact enough to need no second opinion."""
    room: int = 0
    """For contenders, as last needed. A sweep that runs out of it starts again."""
    scratch: dict[int, Scratch] = field(default_factory=dict)
    """By thread's part."""

    @staticmethod
    def make(
        form: QuickForm | None,
        sample: Sample,
        weights: RowWeights,
        class_scale: Array | None,
        is_ratio: bool,
    ) -> "Screen | None":
        """Return the screen, or None if this form cannot be screened with."""
        row_count, scaled = len(sample.X), None
        if class_scale is not None:
            weights = scaled = RowWeights(sample, class_scale)
        if form is None or weights.lightest <= 0:
            return None
        spread = row_count if scaled is None else weights.total / weights.lightest
        rounding = 2.0**-46 * (spread + 256) * math.log(spread + 2)
        quick: QuickScore = _BY_FORM.get(type(form), Shannon)()
        exponents: tuple[float, ...] = ()
        sensitivity, error = 2 + 2 * math.log(sample.class_count), 0.0
        gini = Gini.of(form) if isinstance(form, PowerForm) and not is_ratio else None
        if gini is not None:
            quick, sensitivity = gini, 10 * gini.scale
        elif isinstance(form, PowerForm):
            exponents = form.exponents
            if len(exponents) > 2 or not all(0 < e <= _LARGEST_EXPONENT for e in exponents):
                return None
            quick, sensitivity, error = interpolate(form, sample.class_count)
            if not math.isfinite(sensitivity + error):
                return None
        is_small = weights.total <= max(row_count, min(32 * row_count, _LARGEST_TABLE))
        has_terms = weights.is_whole and is_small and isinstance(quick, Shannon | Powers)
        table = tabulate(int(weights.total) + 1 if has_terms else 0, exponents)
        has_exact_squares = weights.is_whole and weights.total <= MOST_EXACT_MASS
        decides = form == ShannonForm() or (gini == Gini(1.0) and has_exact_squares)
        is_gain_ratio = form == ShannonForm(ratio=True)
        is_convex = weights.are_alike and not isinstance(quick, Powers) and not is_gain_ratio
        slack = error + rounding * sensitivity
        return Screen(form, quick, scaled, table, rounding, slack, is_convex, decides)

    def can_bound(self, objective: Objective) -> bool:
        """Tell whether the margins hold, so that exact scoring may skip what is screened out."""
        sane = objective.parents is None or bool((np.abs(objective.parents) < 1e100).all())
        return sane and self.rounding <= _LARGEST_ROUNDING

    def tie_widths(self, totals: Array) -> Array:
        """Return, by node, how far apart `decide` can leave two scores that are equal on paper."""
        masses = totals.sum(axis=1)
        # Older NumPy takes an array of one item for a number, with a warning.
        grid = self.table.grid or grid_for(np.append(masses, 1))[:-1]
        return 2 * grid_error(grid, totals.shape[1]) / masses

    def contenders(
        self,
        nodes: Frontier,
        stretches: Stretches,
        objective: Objective,
        per_column: bool = False,
        decide: bool = False,
    ) -> Scored:
        """Return the cuts that could be best in their node, or in their node and column.

        Also returned is each one's quick score, which ranks cuts of one node. With `decide`, the
        margin is only the grid's, and only the first contender is returned, as the winner.
        """
        windows = objective.windows(nodes, stretches)
        if self.scaled_weights is not None:
            stretches = stretches._replace(**self.scaled_weights.weigh(nodes)._asdict())
        quick, parents = self.quick, self._parents(stretches.totals, objective)
        label_scale = _NONE if objective.label_scale is None else objective.label_scale
        margins = (0.0, 0.0) if decide else (self.slack, self.rounding)
        has_bound = not isinstance(quick, Powers) or (quick.is_monotone and not len(parents))
        may_leap = has_bound and not stretches.is_tallied
        has_rows = not (stretches.is_tallied or stretches.is_sparse)
        by_runs = self.is_convex and has_rows and objective.is_plain
        ways = may_leap, by_runs, per_column
        asked = (self.table, parents, label_scale, objective.trends, *margins, *ways)
        effort = 4 if isinstance(quick, Powers) else 1
        effort *= 4 if isinstance(quick, Shannon | Powers) and not self.table.length else 1
        part_count = 1 if per_column else stretches.part_count(nodes, effort)
        node_count, class_count = stretches.totals.shape

        def run(part: int) -> tuple[Scored, Array]:
            if part not in self.scratch:
                self.scratch[part] = Scratch.make(class_count)
            task, scratch = Task(*asked, part, part_count), self.scratch[part]
            room = max(self.room, 16 * node_count + 1024 + len(nodes.sample.classes) // 32)
            while True:
                kept = Contenders.make(room, node_count)
                if (count := sweep(quick, stretches, windows, task, scratch, kept)) >= 0:
                    break
                self.room = room = 4 * room
            cuts = stretches.cuts(kept.stretch[:count], kept.size[:count])
            return Scored(cuts, kept.ceiling[:count]), kept.floor

        if part_count == 1:
            return run(0)[0]
        parts, floors = zip(*nodes.workers.map(run, range(part_count)), strict=True)
        found = Scored.join(parts)
        found = found.take(found.scores >= np.max(floors, axis=0)[found.cuts.node]).by_node()
        return found.take(np.diff(found.cuts.node, prepend=-1) > 0) if decide else found

    def _parents(self, totals: Array, objective: Objective) -> Array:
        """Return the parents' impurities in the sweep's units, which for Shannon are nats."""
        if isinstance(self.form, ShannonForm) and self.form.ratio:
            p = totals / totals.sum(axis=1, keepdims=True)
            return -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1)
        if objective.parents is None:
            return _NONE
        return objective.parents * (math.log(2) if isinstance(self.form, ShannonForm) else 1)
