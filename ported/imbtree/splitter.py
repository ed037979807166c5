"""R's split search: its candidates' rows of numbers, and which row is best."""

import math
from dataclasses import replace

import numpy as np

from ported._base.arithmetic import c_log, ordered_sum
from ported._base.checks import Array
from ported._base.r_numbers import number_text
from ported._base.threads import Workers
from ported.criteria.shapes import SplitScore
from ported.imbtree.level_order import level_keys
from ported.imbtree.problem import Problem, over_thresholds
from ported.model.arrays import RIGHT, STOP, Rules
from ported.tree.cuts import Cuts, Scored
from ported.tree.dividing import divide
from ported.tree.entries import rank_of, rows_before
from ported.tree.frontier import Frontier
from ported.tree.layouts.base import Layout
from ported.tree.layouts.choosing import quickest_layout
from ported.tree.layouts.counting import can_tally_masses
from ported.tree.layouts.dense import Presorted
from ported.tree.levels import line_up_levels, with_level_sets
from ported.tree.quick.screen import Objective
from ported.tree.sample import Sample
from ported.tree.search import CutSearch
from ported.tree.side_sums import SideSums
from ported.tree.splits import Splits

LINES = (
    *("value", "value_left", "value_right", "n_left", "n_right", "balance"),
    *("l_class_error", "r_class_error", "l_prob_peak", "r_prob_peak"),
)
"""The numbers in a candidate's row, under R's names. A zero row is a cut with no rows left."""
VALUE, MEASURES, BALANCE, ERRORS, PEAKS = 0, slice(1, 3), 5, slice(6, 8), slice(8, 10)

NOTES = np.dtype([("measure", float), ("error", float), ("decision", int), ("label", int)])
"""A node's side's measure and error in the winning row, its decision's number, and its class."""


class RatioSplitter:
    """Finds the split with the best gain ratio, as `BestSplitGlobal` does."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._search = CutSearch(problem.sample, problem.score, problem.split_scale, is_ratio=True)
        self._side_sums = SideSums(problem.sample, problem.score, problem.split_scale)
        self._min_rows = max(1, math.ceil(min(problem.min_obs, len(problem.sample.X))))
        self._is_unordered = np.array(
            [column.levels is not None and not column.ordered for column in problem.columns]
        )
        self._peak_thresholds = 1 / len(problem.classes) + 1e-10  # avoid-scales-peaks
        self._label_scale = None
        if problem.overfit == "avoid":
            with np.errstate(all="ignore"):
                self._label_scale = np.nan_to_num(1 / problem.thresholds, nan=0, posinf=0)

    def layout(self, sample: Sample, workers: Workers) -> Layout:
        has_counts = self.problem.cost is None and can_tally_masses(sample)
        if len(sample.categorical) or self._side_sums.columns or not has_counts:
            return Presorted(sample, workers)
        return quickest_layout(sample, workers, None)

    def best(self, nodes: Frontier) -> Splits:
        rows = self.best_rows(nodes)
        return self.splits(nodes, rows.take(rows.cuts.size > 0))

    def offers(self, node: Frontier) -> Splits:
        cuts, lines = rows = self.attribute_rows(node)
        order = np.lexsort((lines[BALANCE], -lines[VALUE]))
        return self.splits(node, rows.take(order[cuts.size[order] > 0]))

    def best_rows(self, nodes: Frontier) -> Scored:
        """Return the winning row of each node that has one. It may be a zero row."""
        cuts, lines = best = _best(_without_nan(self._rows(nodes, False)), per_column=False)
        if len(nodes.sample.categorical):
            for place in np.flatnonzero(lines[VALUE] <= 0):  # Only there can a zero row win.
                rows = self.attribute_rows(nodes.take(cuts.node[place : place + 1]))
                has_factor = nodes.sample.is_categorical[rows.cuts.column].any()
                if has_factor and not all_digits(rows.scores):
                    winner, numbers = _best(rows, per_column=False)  # zero-row-competes
                    cuts.column[place], cuts.size[place] = winner.column[0], winner.size[0]
                    lines[:, place] = numbers[:, 0]
        return best

    def attribute_rows(self, node: Frontier) -> Scored:
        """Return what `BestSplitLocal` gives for each attribute of one node (no-split-rows)."""
        found, numbers = self._rows(node, per_column=True)
        width = len(self.problem.columns)
        cuts = Cuts.unsearched(
            np.zeros(width, np.int64), np.arange(width), np.zeros(width, np.int64)
        )
        _, lines = rows = Scored(cuts, np.zeros((len(LINES), width)))
        cuts.size[found.column], lines[:, found.column] = found.size, numbers
        if len(node.sample.categorical):
            ends = node.entries[:-1, node.starts[0]] ^ node.entries[:-1, node.stops[0] - 1]
            rows = rows.take((rank_of(ends) != 0) | ~node.sample.is_categorical)
        return _without_nan(rows)

    def all_rows(self, node: Frontier) -> Scored:
        """Return every admissible candidate's row."""
        return self._searched(node, Objective(self._min_rows), False, screened=False)

    def splits(self, nodes: Frontier, rows: Scored) -> Splits:
        """Turn rows into rules. A threshold is the number that its text denotes."""
        node, column, size, _ = cuts = rows.cuts
        places = np.array([size * 0, size - 1, nodes.count[node] - 1])
        lowest, exact, highest = nodes.layout.nth_values(nodes, node, column, places)
        written = np.array([float(number_text(value)) for value in exact.tolist()])
        divides = (lowest <= written) & (written < highest)
        # threshold-15-digits, threshold-empties-child
        threshold = np.where(divides, written, exact)
        return self._noted(with_level_sets(Rules.numeric(column, threshold), nodes, cuts), rows)

    def adopt(self, node: Frontier, rule: Rules) -> Splits:
        """Return the split of a hook's own cut, or none if R would not admit it."""
        first, scale = np.zeros(1, np.int64), self.problem.split_scale
        counts, masses = divide(node, first, rule, np.empty(len(node.sample.X), np.uint8))
        kept = np.flatnonzero(counts.min(axis=1) >= self._min_rows)
        left, right = masses[kept].swapaxes(0, 1) * (1 if scale is None else scale)
        cuts = Cuts.unsearched(first, rule.column, counts[:, 0]).take(kept)
        rows = self._judge(node, False, cuts, left, right, is_chosen=True)
        return self._noted(rule.take(rows.cuts.node), rows)

    def _noted(self, rules: Rules, rows: Scored) -> Splits:
        cuts, lines = rows
        is_factor = self.problem.sample.is_categorical[cuts.column]
        missing = np.where(is_factor, RIGHT, STOP).astype(np.int8)  # absent-goes-right
        notes = np.zeros((len(cuts.node), 2), NOTES)
        notes["measure"], notes["error"] = lines[MEASURES].T, lines[ERRORS].T
        return Splits(cuts.node, replace(rules, missing=missing), lines[VALUE], notes)

    def _searched(
        self, nodes: Frontier, objective: Objective, best_only: bool, **how: bool
    ) -> Scored:
        """Return candidates' rows. Their cuts' sizes are in rows of data, whatever the layout."""
        stretches = self._search.stretches(nodes)
        if self._is_unordered.any():
            line_up_levels(nodes, stretches, self._is_unordered, level_keys)
        before = rows_before(stretches.cells, stretches.stop) if stretches.is_tallied else None

        def judge(cuts: Cuts, left: Array, right: Array) -> Scored:
            if before is not None:
                starts = stretches.start[cuts.stretch]
                cuts = cuts._replace(size=before[starts + cuts.size] - before[starts])
            return self._judge(nodes, best_only, cuts, left, right)

        return self._search.run(nodes, stretches, objective, judge, **how)

    def _rows(self, nodes: Frontier, per_column: bool) -> Scored:
        """Return columns' best rows: every column's, or at least those that could win."""
        objective = Objective(self._min_rows, nodes.notes["measure"].copy(), self._label_scale)
        screened = not isinstance(self.problem.score, SplitScore)
        rows = self._searched(nodes, objective, True, per_column=per_column, screened=screened)
        return _best(rows, per_column=True)

    def _judge(
        self,
        nodes: Frontier,
        best_only: bool,
        cuts: Cuts,
        left: Array,
        right: Array,
        is_chosen: bool = False,
    ) -> Scored:
        problem, count = self.problem, len(cuts.node)
        if not count:
            return Scored(cuts, np.empty((len(LINES), 0)))
        masses = np.concatenate([left.T, right.T], axis=1).T
        totals = ordered_sum(masses)
        with np.errstate(all="ignore"):
            p = masses / totals[:, None]
            if isinstance(problem.score, SplitScore):
                value, measures = np.zeros(count), np.zeros((2, count))
                if not is_chosen:
                    value = problem.score(left, right, **self._side_sums.of_cuts(nodes, cuts))
            else:
                measures, sides = problem.score(p).reshape(2, count), totals.reshape(2, count)
                shares = sides / (sides[0] + sides[1])
                weighted, entropy = shares * measures, shares * c_log(shares)
                gain = nodes.notes["measure"][cuts.node] - (weighted[0] + weighted[1])
                value = gain / -(entropy[0] + entropy[1])  # mixed-log-ratio
        rows = nodes.count[cuts.node]
        balance, kept = np.abs(0.5 - cuts.size / rows), np.arange(count)
        if problem.overfit == "avoid":
            thresholds = self._peak_thresholds if problem.cost is None else problem.thresholds
            labels = over_thresholds(p, thresholds).argmax(axis=1)  # avoid-with-cost
            kept = np.flatnonzero(labels[:count] != labels[count:])
        if isinstance(problem.score, SplitScore):
            kept = kept[value[kept] != -np.inf]
        if best_only:
            kept = kept[cuts.take(kept).first_best(value[kept], True, balance[kept])]

        both, lines = np.concatenate([kept, kept + count]), np.zeros((len(LINES), len(kept)))
        sizes = cuts.size[kept], (rows - cuts.size)[kept]
        lines[: BALANCE + 1] = value[kept], *measures[:, kept], *sizes, balance[kept]
        if problem.cp > 0:
            lines[ERRORS] = (totals[both] - masses[both].max(axis=1)).reshape(2, -1)
        peaks = np.sort(p[both] / (self._peak_thresholds if problem.overfit == "avoid" else 1))
        lines[PEAKS] = (peaks[:, -1] - (peaks[:, -2] if peaks.shape[1] > 1 else 0)).reshape(2, -1)
        return Scored(cuts.take(kept), lines)


def all_digits(numbers: Array) -> bool:
    """Tell whether each number is one of 0 to 9 when written with seven significant digits."""
    return all(len(f"{number + 0.0:.7g}") == 1 for number in numbers.flat)


def _best(rows: Scored, per_column: bool) -> Scored:
    values, balances = np.ascontiguousarray(rows.scores[[VALUE, BALANCE]])
    return rows.take(rows.cuts.first_best(values, per_column, balances))


def _without_nan(rows: Scored) -> Scored:
    return rows.take(~np.isnan(rows.scores[VALUE]))  # nan-drops-attribute
