"""Splitting by a test on a node's rows.

A test sees only complete numbers. A categorical column shows each level's place in the node's
line-up, and a missing number is replaced by the column's mean in the node and goes that way.
"""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.criteria.shapes import NoSplit, RowTest
from ported.model.arrays import LEFT, RIGHT, STOP, Rules
from ported.tree.column_choice import Draw, columns_of
from ported.tree.cuts import Cuts
from ported.tree.entries import rank_of, row_of
from ported.tree.frontier import Frontier, MakeLayout
from ported.tree.layouts.dense import Presorted, Unsorted
from ported.tree.levels import line_up_levels, principal_keys, with_level_sets
from ported.tree.sample import Sample
from ported.tree.splits import Splits
from ported.tree.weighing import RowWeights


class RowSplitter:
    """Asks a test for each node's column and threshold."""

    def __init__(self, sample: Sample, test: RowTest, draw: Draw | None = None) -> None:
        self._test, self._draw = test, draw
        self._row_weights = RowWeights(sample)
        if not (self._row_weights.is_whole or test.takes_weights):
            raise InputError(
                f"criterion {test.name!r} has no argument `weights`, so weights must be whole"
            )
        self._has_gaps = bool(np.isnan(sample.X).any())
        plain = not (self._has_gaps or len(sample.categorical) or draw)
        self._on_frontier = test.on_frontier if plain and sample.weights is None else None
        self.layout: MakeLayout = (
            Presorted if self._on_frontier or len(sample.categorical) else Unsorted
        )

    def best(self, nodes: Frontier) -> Splits:
        if self._on_frontier is not None:
            columns, thresholds = self._test.call(self._on_frontier, nodes)
            rules = Rules.numeric(columns, thresholds)
            return Splits.without_notes(np.arange(len(nodes)), rules, np.zeros(len(nodes)))

        drawn: list[Any] = [None] * len(nodes)
        if self._draw is not None:
            node, column = columns_of(nodes, self._draw)
            drawn = np.split(column, node.searchsorted(np.arange(1, len(nodes))))
        if len(nodes.sample.categorical):
            stretches = nodes.layout.stretches(nodes, self._row_weights.weigh(nodes), None)
            line_up_levels(nodes, stretches, nodes.sample.is_categorical, principal_keys)
        found = [self._ask(nodes, node, columns) for node, columns in enumerate(drawn)]
        table = np.array([each for each in found if each is not None]).reshape(-1, 5)
        *cut_fields, thresholds, missing = table.T.copy()
        cuts = Cuts.unsearched(*np.array(cut_fields, np.int64))
        rules = with_level_sets(Rules.numeric(cuts.column, thresholds, missing), nodes, cuts)
        return Splits.without_notes(cuts.node, rules, np.zeros(len(table)))

    offers = best

    def _ask(self, nodes: Frontier, node: int, columns: Array | None) -> tuple[Any, ...] | None:
        """Return the node, column, rows on the left, threshold and side for missing values."""
        sample, rows = nodes.sample, nodes.rows(node)
        X = sample.X[rows].astype(np.float64, copy=False)
        weights = None if sample.weights is None else sample.weights[rows]
        _write_level_places(X, rows, nodes, node)
        stand_ins = _fill_gaps(X, weights) if self._has_gaps else {}
        if columns is not None and not len(columns):
            return None
        try:
            shown = X if columns is None else X.take(columns, axis=1)
            _, idx, threshold = self._run_test(shown, sample.classes[rows], weights, rows, columns)
        except NoSplit:
            return None
        column = idx - 1 if columns is None else columns[idx - 1]
        size = np.count_nonzero(X[:, column] <= threshold)
        if size in (0, len(X)):
            return None
        if column not in stand_ins:
            return node, column, size, threshold, STOP
        return node, column, size, threshold, LEFT if stand_ins[column] <= threshold else RIGHT

    def _run_test(
        self, X: Array, classes: Array, weights: Array | None, rows: Array, columns: Array | None
    ) -> tuple[object, int, float]:
        test, context = self._test, self._test.context
        if weights is not None and not test.takes_weights:
            repeats = weights.astype(np.int64)
            X, classes, rows = (each.repeat(repeats, axis=0) for each in (X, classes, rows))
        X.flags.writeable = False
        known: dict[str, Any] = {"weights": weights}
        if test.asks - {"weights"}:
            known |= {"rows": context.callers_rows(rows).copy(), "side": context.side_of(rows)}
            if columns is not None:
                known["column_names"] = tuple(context.column_names[j] for j in columns)
        return test(X, classes, **known)


def _write_level_places(X: Array, rows: Array, nodes: Frontier, node: int) -> None:
    if len(nodes.sample.categorical):
        by_row = np.argsort(rows)
        for column in nodes.sample.categorical:
            entries = nodes.entries[column, nodes.starts[node] : nodes.stops[node]]
            places = np.concatenate([[0], np.cumsum(np.diff(rank_of(entries)) != 0)])
            X[by_row, column] = places[np.argsort(row_of(entries))]


def _fill_gaps(X: Array, weights: Array | None) -> dict[int, float]:
    """Replace NaN by its column's mean, and return those means by column."""
    gaps, stand_ins = np.isnan(X), {}
    for column in np.flatnonzero(gaps.any(axis=0)).tolist():
        known = np.isfinite(X[:, column])
        their_weights = None if weights is None else weights[known]
        scale = 2.0**-900 if np.abs(X[known, column]).max(initial=0) > 1e150 else 1.0
        mean = np.average(X[known, column] * scale, weights=their_weights) if known.any() else 0.0
        X[gaps[:, column], column] = stand_ins[column] = mean / scale
    return stand_ins
