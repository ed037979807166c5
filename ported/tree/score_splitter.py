"""Splitting by a score, without any original's quirks.

Scores that agree to about 12 digits are tied. The lowest column wins a tie, then the lowest
threshold, then sending missing values right.
"""

import math
from dataclasses import replace
from functools import partial
from typing import Any, Protocol

import numpy as np

from ported._base.checks import Array
from ported._base.threads import Workers
from ported.criteria.shapes import Score, SplitScore
from ported.model.arrays import Rules
from ported.tree.column_choice import Draw
from ported.tree.cuts import Cuts, Scored
from ported.tree.frontier import Frontier
from ported.tree.layouts.base import Layout
from ported.tree.layouts.choosing import quickest_layout
from ported.tree.layouts.dense import Presorted
from ported.tree.level_sets import SetSearch
from ported.tree.levels import line_up_levels, principal_keys, with_level_sets
from ported.tree.quick.admitting import Trends
from ported.tree.quick.screen import Objective
from ported.tree.sample import Sample
from ported.tree.search import CutSearch
from ported.tree.side_sums import SideSums
from ported.tree.splits import Splits
from ported.tree.stretches import Stretches
from ported.tree.thresholds import missing_first, numeric_rules, with_gaps

_IGNORED_BITS = 12


class Constraint(Protocol):
    """Monotonic trends. A node's notes `low` and `high` bound the share of the negative class."""

    @property
    def signs(self) -> Array:
        """0 for each column that is free."""

    @property
    def negative(self) -> int:
        """That class."""

    def admits(self, notes: Array, column: Array, left: Array, right: Array) -> Array:
        """Tell which cuts are allowed, given their nodes' notes."""


class ScoreSplitter:
    """Finds the cut with the best score, and puts the threshold midway between its neighbours."""

    def __init__(
        self,
        sample: Sample,
        score: Score,
        min_rows: int = 1,
        draw: Draw | None = None,
        min_mass: float = 0.0,
        constraint: Constraint | None = None,
    ) -> None:
        if sample.weights is None:
            min_rows, min_mass = max(min_rows, math.ceil(min_mass)), 0.0
        self._score = score
        self._search = CutSearch(sample, score)
        self._objective = Objective(min_rows, min_mass=min_mass)
        self._draw = draw
        self._constraint, self._side_sums = constraint, SideSums(sample, score)
        screen = self._search.screen
        self._sets = SetSearch(score, self._scores, self._objective, self._side_sums, screen)
        self._decider = screen if screen is not None and screen.decides else None

    def layout(self, sample: Sample, workers: Workers) -> Layout:
        if len(sample.categorical) or self._side_sums.columns:  # These read the lines themselves.
            return Presorted(sample, workers)
        return quickest_layout(sample, workers, self._draw)

    def best(self, nodes: Frontier) -> Splits:
        return self._splits(nodes, per_column=False)

    def offers(self, node: Frontier) -> Splits:
        splits = self._splits(node, per_column=True)
        return splits.take(np.argsort(-_blunted(splits.score), kind="stable"))

    def _splits(self, nodes: Frontier, per_column: bool) -> Splits:
        stretches = self._search.stretches(nodes, self._draw)
        sample, objective = nodes.sample, self._objective
        if len(sample.categorical):
            best_first = partial(self._sets.best_first, nodes, stretches)
            line_up_levels(nodes, stretches, sample.is_categorical, principal_keys, best_first)
        if (constraint := self._constraint) is not None:
            bounds = nodes.notes["low"].copy(), nodes.notes["high"].copy()
            trends = Trends(constraint.signs, constraint.negative, *bounds)
            objective = replace(objective, trends=trends)
        found = self._best_cuts(nodes, stretches, objective, per_column)
        rules = with_level_sets(numeric_rules(nodes, stretches, found.cuts), nodes, found.cuts)
        if (gappy := with_gaps(nodes, stretches)) is not None:
            with missing_first(gappy):
                objective = replace(objective, missing_are_first=True)
                others = self._best_cuts(nodes, gappy, objective, per_column)
                rules = Rules.join([rules, numeric_rules(nodes, gappy, others.cuts)])
            found = Scored.join([found, others])
            order = np.lexsort((rules.threshold, found.cuts.column, found.cuts.node))
            best = order[self._first_of_pairs(found.take(order), stretches, per_column)]
            found, rules = found.take(best), rules.take(best)
        return Splits.without_notes(found.cuts.node, rules, found.scores)

    def _first_of_pairs(self, found: Scored, stretches: Stretches, per_column: bool) -> Array:
        """Choose between the two searches' winners. The later one must be clearly better."""
        cuts, scores = found
        if self._decider is not None:
            is_later = (np.diff(cuts.node) == 0) & ((np.diff(cuts.column) == 0) | (not per_column))
            scores[1:] -= is_later * self._decider.tie_widths(stretches.totals)[cuts.node[1:]]
        return cuts.first_best(scores, per_column)

    def _best_cuts(
        self, nodes: Frontier, stretches: Stretches, objective: Objective, per_column: bool
    ) -> Scored:
        if self._decider is not None:
            return self._decider.contenders(nodes, stretches, objective, per_column, decide=True)
        judge = partial(self._judge, nodes)
        found = self._search.run(nodes, stretches, objective, judge, per_column)
        best = found.cuts.first_best(found.scores, per_column)
        return found.take(best[found.scores[best] > -np.inf])

    def _judge(self, nodes: Frontier, cuts: Cuts, left: Array, right: Array) -> Scored:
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
