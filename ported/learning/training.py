"""The rows that a learner is given, whichever door they came in by."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from ported._base.checks import Array
from ported.criteria.context import Context
from ported.model.arrays import LEFT, RIGHT, STOP, Tree
from ported.model.columns import Column, Columns
from ported.model.labels import level_codes
from ported.model.model import Model

_TIE = 1 + 1e-12  # Sums of weights that are equal on paper can differ in their last bits.


@dataclass(frozen=True, eq=False)
class Target:
    """Each row's class."""

    codes: Array
    """Indexes into `classes`."""
    classes: tuple[Any, ...]
    """Some may have no rows, as in a fold."""
    name: str | None = None
    order: Literal["sorted", "declared", "ordinal"] = "sorted"
    """Whence the order of `classes`: plain labels, a factor, or an ordered factor."""

    def with_classes(self, classes: Sequence[Any]) -> Target:
        """Return the target numbered by these classes, which must include all that have rows."""
        if tuple(classes) == self.classes:
            return self
        codes = level_codes(self.classes, classes)[self.codes]
        return replace(self, codes=codes, classes=tuple(classes))

    def present_classes(self) -> list[Any]:
        """Return the classes that have rows."""
        return [self.classes[code] for code in np.bincount(self.codes).nonzero()[0].tolist()]


@dataclass(frozen=True, eq=False)
class Training:
    """Typed columns and their classes. Nothing here may be written to."""

    X: Any
    """Floats, rows by columns. A categorical column holds level codes. NaN is missing."""
    columns: tuple[Column, ...]
    target: Target
    weights: Any = None
    """One per row, or None. A learner checks them, as each allows others."""
    by_position: bool = False
    reading: dict[str, Any] | None = None
    """How the rows' file was read, if they come from one."""
    trusted: frozenset[str] = frozenset()
    """Columns that the user asked for by name, which are used whatever they look like."""
    side: Mapping[str, Array] = field(default_factory=dict)
    """Columns that are no features, for criteria that ask for them."""
    row_numbers: Array | None = None
    """The caller's number of each row, if an estimator left rows out or repeated them."""
    is_subset: bool = False
    """The rows were taken from more, as a fold's are."""
    memo: dict[str, Any] | None = None
    """Where a search has the fits of these rows share their sorted columns."""

    def take(self, rows: Array) -> Training:
        """Return these rows alone. The classes and the levels stay the same."""
        return replace(
            self,
            X=self.X[rows],
            target=replace(self.target, codes=self.target.codes[rows]),
            weights=None if self.weights is None else np.asarray(self.weights)[rows],
            side={name: values[rows] for name, values in self.side.items()},
            row_numbers=None if self.row_numbers is None else self.row_numbers[rows],
            is_subset=True,
        )

    def sort_memo(self) -> dict[str, Any] | None:
        """Return the `memo` for a `Sample`. It starts afresh if a learner has changed the rows."""
        memo, codes = self.memo, self.target.codes
        if memo is None:
            return None
        if memo.get("X") is not self.X or not np.array_equal(memo["codes"], codes):
            memo.update(X=self.X, codes=codes, sorted={})
        return memo["sorted"]

    def context(self, cost: Array | None = None) -> Context:
        """Return what criteria and hooks may ask for."""
        names = Columns.of(self.columns).names
        return Context(self.target.classes, names, cost, self.side or None, self.row_numbers)

    def with_classes(self, classes: Sequence[Any]) -> Training:
        """Return the rows with their classes numbered in this order."""
        target = self.target.with_classes(classes)
        return self if target is self.target else replace(self, target=target)

    def unordered_columns(self) -> Array:
        """Return the places of the columns that are split by sets of levels."""
        return np.array(Columns.of(self.columns).unordered, np.int64)

    def model(self, kind: str, tree: Tree, **fields: Any) -> Model:
        """Return the model of a tree that the learner `kind` grew on these rows.

        `fields` are any other fields of `Model`. By default a node predicts its classes' shares
        and the greatest of them, and a missing value that has no side takes the heavier one.
        """
        mass, rules = tree.mass, tree.rules
        if fields.get("on_missing", "routed") == "routed":
            missing = rules.missing.copy()
            undecided = ((missing == STOP) & ~tree.is_leaf).nonzero()[0]
            left_is_heavier = mass[undecided + 1] > mass[tree.right[undecided]] * _TIE
            missing[undecided] = np.where(left_is_heavier, LEFT, RIGHT)
            rules = replace(rules, missing=missing)
        if "probabilities" not in fields:
            fields["probabilities"] = tree.shares
        if "labels" not in fields:
            fields["labels"] = fields["probabilities"].argmax(axis=1)
        return Model(
            kind,
            Tree(rules, tree.right, tree.count, tree.masses),
            self.columns,
            self.target.classes,
            target=self.target.name,
            by_position=self.by_position,
            reading=self.reading,
            **fields,
        )
