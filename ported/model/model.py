"""A fitted tree with its names: what every learner produces and every view and file reads."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.model.arrays import Tree
from ported.model.columns import Column

Kind = Literal["TreeClassifier", "ImbTreeEntropy", "clssr_tree"]


@dataclass(frozen=True, eq=False)
class Model:
    """All that is needed to show a tree and predict with it. No criterion is."""

    kind: Kind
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

    def tested_columns(self) -> list[int]:
        """Return the places of the columns that some split tests."""
        return np.bincount(self.tree.rules.column + 1)[1:].nonzero()[0].tolist()

    def importances(self) -> Array:
        """Return each column's share of the impurity, times mass, that the splits remove."""
        tree = self.tree
        impurity = shannon_bits(self.probabilities) if self.impurity is None else self.impurity
        weighted, inner = tree.masses.sum(axis=1) * impurity, np.flatnonzero(~tree.is_leaf)
        removed = np.maximum(weighted[inner] - weighted[inner + 1] - weighted[tree.right[inner]], 0)
        totals = np.bincount(tree.rules.column[inner], removed, len(self.columns))
        return totals / (totals.sum() or 1.0)


def shannon_bits(p: Array) -> Array:
    """Return Shannon's entropy for each row of proportions, for reports; splits use a criterion."""
    return 0.0 - (p * np.log2(np.where(p > 0, p, 1))).sum(axis=1)


def as_model(fitted: Any) -> Model:
    """Return the model of any fitted tree."""
    if isinstance(fitted, Model):
        return fitted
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
