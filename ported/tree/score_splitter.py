"""Splitting by a score, without any original's quirks.

Scores that agree to about 12 digits are tied. The lowest column wins a tie, then the lowest
threshold, then sending missing values right.
"""

import math
from functools import partial
from typing import Any, Protocol

import numpy as np

from ported._base.checks import Array
from ported.criteria.forms import ShannonForm
from ported.criteria.shapes import Score, SplitScore
from ported.model.arrays import Rules
from ported.tree.column_choice import ColumnChoice, all_columns
from ported.tree.cuts import Cuts, Scored
from ported.tree.frontier import Frontier
from ported.tree.level_sets import SetSearch
from ported.tree.levels import line_up_levels, principal_keys, with_level_sets
from ported.tree.presort import is_missing
from ported.tree.sample import Sample
from ported.tree.screen import Objective
from ported.tree.search import Search
from ported.tree.side_sums import SideSums
from ported.tree.splits import Splits
from ported.tree.thresholds import missing_moved_first, numeric_rules

_IGNORED_BITS = 12


class Constraint(Protocol):
    """Rules out some cuts of some numeric columns."""

    @property
    def signs(self) -> Array:
        """0 for each column that is free."""

    def admits(self, notes: Array, column: Array, left: Array, right: Array) -> Array:
        """Tell which cuts are allowed, given their nodes' notes."""


class ScoreSplitter:
    """Finds the cut with the best score, and puts the threshold midway between its neighbours."""

    needs_sorted_columns = True

    def __init__(
        self,
        sample: Sample,
        score: Score,
        min_rows: int = 1,
        choose_columns: ColumnChoice = all_columns,
        min_mass: float = 0.0,
        constraint: Constraint | None = None,
    ) -> None:
        if sample.weights is None:
            min_rows, min_mass = max(min_rows, math.ceil(min_mass)), 0.0
        self._score = score
        self._search = Search(sample, score)
        self._objective = Objective(min_rows, min_mass=min_mass)
        self._choose_columns = choose_columns
        self._columns_with_gaps: Array | None = None
        self._constraint, self._side_sums = constraint, SideSums(sample, score)
        screen = self._search.screen
        self._sets = SetSearch(score, self._scores, self._objective, self._side_sums, screen)
        # The sweep computes Shannon's entropy itself, well enough to need no second opinion.
        self._decider = screen if screen is not None and screen.form == ShannonForm() else None

    def best(self, nodes: Frontier) -> Splits:
        return self._splits(nodes, per_column=False)

    def offers(self, node: Frontier) -> Splits:
        splits = self._splits(node, per_column=True)
        return splits.take(np.argsort(-_blunted(splits.score), kind="stable"))

    def _splits(self, nodes: Frontier, per_column: bool) -> Splits:
        sample, usable = nodes.sample, self._choose_columns(nodes)
        if self._columns_with_gaps is None:  # This is the root, whose missing values are last.
            gaps = is_missing(nodes.entries[:-1, -1]) & ~sample.is_categorical
            self._columns_with_gaps = gaps.nonzero()[0]
        if len(sample.categorical):
            weighed = self._search.row_weights.weigh(nodes)
            units = np.ones(len(nodes)) if weighed.units is None else weighed.units
            best_first = partial(self._sets.best_first, nodes, usable, units)
            line_up_levels(nodes, sample.categorical, weighed, principal_keys, best_first)
        found = self._best_cuts(nodes, usable, per_column)
        rules = with_level_sets(numeric_rules(nodes, found.cuts), nodes, found.cuts)
        if len(self._columns_with_gaps):
            with missing_moved_first(nodes, usable, self._columns_with_gaps) as has_gaps:
                others = self._best_cuts(nodes, has_gaps, per_column)
                rules = Rules.join([rules, numeric_rules(nodes, others.cuts, missing_first=True)])
            cuts, scores = found = Scored.join([found, others])
            order = np.lexsort((rules.threshold, cuts.column, cuts.node))
            # Missing values alone on the left is a split that the first search had, mirrored.
            order = order[~np.isnan(rules.threshold[order])]
            best = order[cuts.take(order).first_best(_blunted(scores[order]), per_column)]
            found, rules = found.take(best), rules.take(best)
        return Splits.without_notes(found.cuts.node, rules, found.scores)

    def _best_cuts(self, nodes: Frontier, usable: Array, per_column: bool) -> Scored:
        search = partial(self._search.run, nodes)
        goal = self._objective, partial(self._judge, nodes), per_column
        if self._constraint is not None:  # The screen could keep only cuts that it rules out.
            free = self._constraint.signs == 0
            found = Scored.join(
                [search(usable & free, *goal), search(usable & ~free, *goal, False)]
            )
            found = found.take(np.lexsort((found.cuts.column, found.cuts.node)))
        elif self._decider is not None:
            return self._decider.winners(nodes, usable, self._objective, per_column)
        else:
            found = search(usable, *goal)
        best = found.cuts.first_best(found.scores, per_column)
        return found.take(best[found.scores[best] > -np.inf])

    def _judge(self, nodes: Frontier, cuts: Cuts, left: Array, right: Array) -> Scored:
        if least := self._objective.min_mass:
            heavy = np.minimum(left.sum(axis=1), right.sum(axis=1)) >= least
            cuts, left, right = cuts.take(heavy), left[heavy], right[heavy]
        if self._constraint is not None:
            kept = self._constraint.admits(nodes.notes[cuts.node], cuts.column, left, right)
            cuts, left, right = cuts.take(kept), left.T[:, kept].T, right.T[:, kept].T
        if not len(left):
            return Scored(cuts, np.empty(0))
        scores = self._scores(left, right, **self._side_sums.of_cuts(nodes, cuts))
        return Scored(cuts, scores).best(per_column=True)

    def _scores(self, left: Array, right: Array, **of_cuts: Any) -> Array:
        if isinstance(self._score, SplitScore):
            scores = self._score(left, right, **of_cuts)
        else:
            left_mass, right_mass = left.sum(axis=1), right.sum(axis=1)
            left /= left_mass[:, None]
            right /= right_mass[:, None]
            with np.errstate(all="ignore"):
                impurity = left_mass * self._score(left) + right_mass * self._score(right)
            scores = impurity / -(left_mass + right_mass)
            if np.isinf(scores).any():
                raise self._score.broke("returned an infinity; its parameters may be too extreme")
        if np.isnan(scores).any():
            raise self._score.broke("returned NaN; check how it treats a class with no rows")
        return _blunted(scores)


def _blunted(scores: Array) -> Array:
    """Round off the last bits, so that scores which are equal on paper tie."""
    bits = np.ascontiguousarray(scores).view(np.int64) + (1 << (_IGNORED_BITS - 1))
    bits &= -1 << _IGNORED_BITS
    return bits.view(np.float64)
