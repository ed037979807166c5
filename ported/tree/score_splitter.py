"""Splitting by a score, without any original's quirks.

Scores that agree to about 12 digits are tied. The lowest column wins a tie, then the lowest
threshold, then sending missing values right.
"""

import math

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.criteria.forms import ShannonForm
from ported.criteria.shapes import Score, SplitScore
from ported.model.arrays import LEFT, RIGHT, STOP, Rules
from ported.tree.column_choice import ColumnChoice, all_columns
from ported.tree.frontier import Frontier
from ported.tree.levels import line_up_levels, principal_keys, with_level_sets
from ported.tree.presort import gather_runs, is_missing, missing_starts, row_of
from ported.tree.sample import Sample
from ported.tree.screen import Objective
from ported.tree.search import Search, first_best, group_starts
from ported.tree.splits import Splits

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
        cuts, scores = self._best_cuts(nodes, usable, per_column)
        rules = with_level_sets(_rules(nodes, cuts, missing_first=False), nodes, cuts)
        if len(self._columns_with_gaps):
            others = self._with_missing_left(nodes, usable, per_column, self._columns_with_gaps)
            cuts, scores = np.hstack([cuts, others[0]]), np.hstack([scores, others[1]])
            rules = Rules.join([rules, others[2]])
            order = np.lexsort((rules.threshold, cuts[1], cuts[0]))
            best = order[_first_best(cuts[:, order], _blunted(scores[order]), per_column)]
            cuts, scores, rules = cuts[:, best], scores[best], rules.take(best)
        return Splits.without_notes(cuts[0], rules, scores)

    def _with_missing_left(
        self, nodes: Frontier, usable: Array, per_column: bool, columns: Array
    ) -> tuple[Array, Array, Rules]:
        """Search again, with the missing values moved to the start of their columns."""
        has_gaps = np.zeros_like(usable)
        has_gaps[:, columns] = is_missing(nodes.entries[columns, nodes.stops[:, None] - 1])
        has_gaps &= usable
        cells, (starts, stops) = nodes.entries.ravel(), nodes.stretches(*has_gaps.nonzero())
        middles, spare = missing_starts(cells, starts, stops), np.empty(nodes.count.max(), np.int64)

        def rotate(firsts: Array) -> None:
            runs = np.stack([firsts, starts], 1).ravel(), np.stack([stops, firsts], 1).ravel()
            gather_runs(cells, starts, stops, *runs, spare)

        rotate(middles)
        cuts, scores = self._best_cuts(nodes, has_gaps, per_column)
        rules = _rules(nodes, cuts, missing_first=True)
        rotate(starts + stops - middles)
        # Missing values alone on the left is a split that the first search had, mirrored.
        new = (~np.isnan(rules.threshold)).nonzero()[0]
        return cuts[:, new], scores[new], rules.take(new)

    def _best_cuts(self, nodes: Frontier, usable: Array, per_column: bool) -> tuple[Array, Array]:
        if self._decider is not None:
            cuts, scores = self._decider.contenders(
                nodes, usable, self._objective, per_column, True
            )
            best = group_starts(cuts, per_column)
            return cuts.take(best, axis=1), scores[best]

        def judge(cuts: Array, left: Array, right: Array) -> tuple[Array, Array]:
            if least := self._objective.min_mass:
                heavy = np.minimum(left.sum(axis=1), right.sum(axis=1)) >= least
                cuts, left, right = cuts[:, heavy], left[heavy], right[heavy]
            scores = _blunted(self._exact_scores(left, right)) if len(left) else np.empty(0)
            best = _first_best(cuts, scores, per_column=True)
            return cuts[:, best], scores[None, best]

        cuts, (scores,) = self._search.run(nodes, usable, self._objective, judge, per_column)
        best = _first_best(cuts, scores, per_column)
        best = best[scores[best] > -np.inf]
        return cuts[:, best], scores[best]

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


def _first_best(cuts: Array, scores: Array, per_column: bool) -> Array:
    return first_best(group_starts(cuts, per_column), scores, scores)


def _rules(nodes: Frontier, cuts: Array, missing_first: bool) -> Rules:
    count = cuts.shape[1]
    threshold, missing = np.empty(count), np.empty(count, np.int8)
    given = (nodes.sample.X, nodes.sample.is_categorical, nodes.entries, nodes.starts, nodes.stops)
    _place_thresholds(*given, np.ascontiguousarray(cuts), missing_first, threshold, missing)
    return Rules(cuts[1], threshold, missing, np.zeros(count, np.int64))


@kernel
def _place_thresholds(
    X: Array,
    is_categorical: Array,
    entries: Array,
    starts: Array,
    stops: Array,
    cuts: Array,
    missing_first: bool,
    threshold: Array,
    missing: Array,
) -> None:
    """Fill in numeric rules. Where a node has no missing value, its rule is left to STOP one."""
    for cut in range(cuts.shape[1]):
        node, column = cuts[0, cut], cuts[1, cut]
        place = starts[node] + cuts[2, cut]
        below = np.float64(X[row_of(entries[column, place - 1]), column])
        above = np.float64(X[row_of(entries[column, place]), column])
        middle = below / 2 + above / 2
        # Between adjacent doubles the middle can round up; beside an infinity it is of no use.
        threshold[cut] = middle if below <= middle < above else below if above == above else np.inf
        seen = is_missing(entries[column, stops[node] - 1]) and not is_categorical[column]
        missing[cut] = LEFT if missing_first else RIGHT if seen else STOP
