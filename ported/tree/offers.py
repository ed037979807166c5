"""What tree-builder hooks are shown, and the cuts that they may answer with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ported._base.checks import Array, number, whole_array, whole_number
from ported._base.errors import InputError
from ported.criteria.context import Context
from ported.model.arrays import LEFT, RIGHT, STOP, Rules
from ported.tree.frontier import Frontier
from ported.tree.splits import Splits


class Node:
    """A node whose split is being chosen. Rows, columns and classes count from 0, as does depth."""

    def __init__(self, node: Frontier, context: Context) -> None:
        self.depth, self.masses, self.notes = (
            node.depth,
            node.masses[0].copy(),
            node.notes.copy()[0],
        )
        self.labels, self.column_names = context.labels, context.column_names
        rows = node.rows(0)
        self._sample, self._rows = node.sample, rows[np.argsort(context.callers_rows(rows))]
        self.rows: Array = context.callers_rows(self._rows).copy()
        """The node's rows in the data given to the learner, ascending."""

    @property
    def classes(self) -> Array:
        """The class of each of `rows`."""
        return self._sample.classes[self._rows]

    def values(self, column: int) -> Array:
        """Return a column's values in `rows`: numbers or level codes, and NaN where missing."""
        return self._sample.X[self._rows, column].astype(np.float64)


@dataclass(frozen=True, eq=False)
class Offer:
    """One way to split a node. A categorical split has level codes in place of a threshold."""

    column: int
    threshold: float | None = None
    left_levels: Sequence[int] | None = None
    score: float = np.nan
    missing_left: bool = False
    split: Any = field(default=None, repr=False)
    """The learner's own record of an offer that it made."""


@dataclass(frozen=True, eq=False)
class Proposals:
    """Nodes about to be split. Each array has a row per node; children are left, then right."""

    depth: int
    count: Array
    masses: Array
    notes: Array
    column: Array
    threshold: Array
    child_count: Array
    child_masses: Array
    child_notes: Array


def offer_of(split: Splits) -> Offer:
    rules, score = split.rules, float(split.score[0])
    levels = rules.level_sides(0)[0] if rules.level_count[0] else None
    threshold = rules.threshold.item() if levels is None else None
    return Offer(rules.column.item(), threshold, levels, score, rules.missing.item() == LEFT, split)


def is_unchanged(offer: Offer) -> bool:
    return offer.left_levels is None or offer.left_levels == offer.split.rules.level_sides(0)[0]


def rule_of(cut: Offer, node: Node, nodes: Frontier) -> Rules:
    """Return the rule of a hook's own cut."""
    column = whole_number(cut.column, "column", 0, nodes.sample.X.shape[1] - 1)
    values = node.values(column)
    absent = np.isnan(values)
    missing = LEFT if cut.missing_left else RIGHT if absent.any() else STOP
    if not nodes.sample.is_categorical[column]:
        threshold = number(cut.threshold, f"the threshold of column {column}")
        return Rules.numeric(np.array([column]), np.array([threshold]), missing)
    if cut.left_levels is None:
        raise InputError(f"column {column} is categorical, so it needs left_levels")
    levels = np.unique(values[~absent]).astype(np.int64)
    on_left = np.isin(levels, whole_array(list(cut.left_levels), "left_levels"))
    places = np.argsort(np.argsort(~on_left, kind="stable")) - on_left.sum()
    rule = Rules.numeric(np.array([column]), np.zeros(1), missing)
    return replace(rule, level_count=np.array([len(levels)]), levels=levels, places=places)
