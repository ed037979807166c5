"""A fitted tree with its names: what every learner produces and every view and file reads."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ported._base.checks import Array, real_array
from ported._base.errors import InputError
from ported._base.threads import thread_count
from ported.model.arrays import Tree, row_sums
from ported.model.columns import Column
from ported.model.prediction import NO_CLASS, Prediction

OnMissing = Literal["routed", "refused", "unclassified"]


@dataclass(frozen=True, eq=False)
class Model:
    """All that is needed to show a tree and predict with it. No criterion is."""

    kind: str
    """The name of the learner."""
    tree: Tree
    columns: tuple[Column, ...]
    classes: tuple[Any, ...]
    probabilities: Array
    """Nodes by classes."""
    labels: Array
    """Each node's class, as an index into `classes`."""
    target: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    """How the tree was fitted, as plain JSON values."""
    impurity: Array | None = None
    """Each node's impurity by the tree's criterion; None stands for Shannon's entropy."""
    by_position: bool = False
    """The columns had no names of their own, so new data is matched by position."""
    reading: dict[str, Any] | None = None
    """How the training file was read, so that new files are read alike."""
    on_missing: OnMissing = "routed"
    """Every split has a side for missing values; or what becomes of a row that one stops."""
    midpoints: bool = False
    """Thresholds lie midway between values, so views may round off their last bit."""
    sized_by_rows: bool = False
    """A rule's measures count rows, even where the rows have weights."""
    decisions: Array | None = None
    """The number of the expert's decision that made each node, or 0."""
    estimator_classes: tuple[Any, ...] | None = None
    """The `classes_` of the scikit-learn estimator that fitted it, as which it loads."""

    def predict(self, data: Any, threads: int | None = None) -> Prediction:
        """Classify the rows of a data frame, or of a matrix of floats that holds level codes."""
        tree, X = self.tree, data
        if hasattr(data, "columns"):
            from ported.model.frames import matrix_for

            X = matrix_for(self, data, "data")
        elif not (hasattr(X, "dtype") and X.dtype in (np.float64, np.float32)):
            X = real_array(data, "X")
        if X.ndim != 2 or X.shape[1] != len(self.columns):
            raise InputError(f"X has shape {X.shape}; the tree has {len(self.columns)} columns")
        from ported.model.routing import find_leaves

        ends = find_leaves(tree, X, thread_count(threads))
        if self.on_missing == "refused" and not (arrived := tree.is_leaf.take(ends)).all():
            row = int(arrived.argmin())
            name = self.columns[tree.rules.column[ends[row]]].name
            raise InputError(f"row {row + 1} has a missing value in {name!r}, which its path tests")
        return Prediction(predicting_model(self).classes, ends, *self._answers)

    @cached_property
    def _answers(self) -> tuple[Array, Array]:
        """Each node's probabilities and class, for a row whose path ends there."""
        if self.on_missing != "unclassified":
            return self.probabilities, self.labels
        is_leaf = self.tree.is_leaf
        return self.probabilities * is_leaf[:, None], np.where(is_leaf, self.labels, NO_CLASS)

    def to_model(self) -> Model:
        return self

    def tested_columns(self) -> list[int]:
        """Return the places of the columns that some split tests."""
        return self.tree.tested.tolist()

    def impurities(self) -> Array:
        """Return each node's impurity, whether or not the learner left any."""
        return shannon_bits(self.probabilities) if self.impurity is None else self.impurity

    def importances(self) -> Array:
        """Return each column's share of the impurity, times mass, that the splits remove."""
        tree, inner = self.tree, np.flatnonzero(~self.tree.is_leaf)
        weighted = tree.mass * self.impurities()
        removed = np.maximum(weighted[inner] - weighted[inner + 1] - weighted[tree.right[inner]], 0)
        totals = np.bincount(tree.rules.column[inner], removed, len(self.columns))
        return totals / (totals.sum() or 1.0)


def shannon_bits(p: Array) -> Array:
    """Return Shannon's entropy for each row of proportions, for reports; splits use a criterion."""
    return 0.0 - row_sums(p * np.log2(np.where(p > 0, p, 1)))


def as_model(fitted: Any) -> Model:
    """Return the model of any fitted tree."""
    if not hasattr(fitted, "to_model"):
        raise InputError(f"model must be a tree fitted by ported, not a {type(fitted).__name__}")
    try:
        return fitted.to_model()
    except ValueError as error:
        raise InputError(str(error)) from None


def predicting_model(fitted: Any) -> Model:
    """Return the model of any fitted tree, unless it cannot predict."""
    model = as_model(fitted)
    if len(model.classes) < model.probabilities.shape[1]:
        raise InputError("the tree has a class without a label, so it cannot predict")
    return model
