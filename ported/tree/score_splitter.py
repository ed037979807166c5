"""Splitting by a score, without any original's quirks.

Scores that agree to about 12 digits are tied. The lowest column wins a tie, then the lowest
threshold, then sending missing values right.
"""

import math

import numpy as np

from ported._base.checks import Array
from ported.criteria.forms import ShannonForm
from ported.criteria.shapes import Score, SplitScore
from ported.model.arrays import Rules
from ported.tree.column_choice import ColumnChoice, all_columns
from ported.tree.cuts import Cuts, Scored
from ported.tree.frontier import Frontier
from ported.tree.levels import line_up_levels, principal_keys, with_level_sets
from ported.tree.presort import is_missing
from ported.tree.sample import Sample
from ported.tree.screen import Objective
from ported.tree.search import Search
from ported.tree.splits import Splits
from ported.tree.thresholds import missing_moved_first, numeric_rules

_IGNORED_BITS = 12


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
    ) -> None:
        if sample.weights is None:
            min_rows, min_mass = max(min_rows, math.ceil(min_mass)), 0.0
        self._score = score
        self._search = Search(sample, score)
        self._objective = Objective(min_rows, min_mass=min_mass)
        self._choose_columns = choose_columns
        self._columns_with_gaps: Array | None = None
        screen = self._search.screen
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
            line_up_levels(nodes, sample.categorical, weighed, principal_keys)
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
        if self._decider is not None:
            return self._decider.winners(nodes, usable, self._objective, per_column)
        found = self._search.run(nodes, usable, self._objective, self._judge, per_column)
        best = found.cuts.first_best(found.scores, per_column)
        return found.take(best[found.scores[best] > -np.inf])

    def _judge(self, cuts: Cuts, left: Array, right: Array) -> Scored:
        if least := self._objective.min_mass:
            heavy = np.minimum(left.sum(axis=1), right.sum(axis=1)) >= least
            cuts, left, right = cuts.take(heavy), left[heavy], right[heavy]
        scores = _blunted(self._exact_scores(left, right)) if len(left) else np.empty(0)
        return Scored(cuts, scores).best(per_column=True)

    def _exact_scores(self, left: Array, right: Array) -> Array:
        if isinstance(self._score, SplitScore):
            scores = self._score(left, right)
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
        return scores


def _blunted(scores: Array) -> Array:
    """Round off the last bits, so that scores which are equal on paper tie."""
    bits = np.ascontiguousarray(scores).view(np.int64) + (1 << (_IGNORED_BITS - 1))
    bits &= -1 << _IGNORED_BITS
    return bits.view(np.float64)
