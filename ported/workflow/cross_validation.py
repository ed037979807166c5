"""Cross-validation for `ported fit --cv`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import label_text, shown
from ported.model import frames
from ported.model.model import Model
from ported.model.routing import find_leaves
from ported.workflow.roles import Training, complete


@dataclass(frozen=True)
class Validation:
    """How trees did on the rows that they were not fitted to."""

    fold_count: int
    group: str | None
    classes: list[Any]
    confusion: Array
    """Rows of each true class, by predicted class."""
    cost: Array

    def summary(self) -> dict[str, Any]:
        """Return the results as plain values."""
        rows, totals = self.confusion.sum(), self.confusion.sum(axis=1)
        return {
            "folds": self.fold_count,
            "group": self.group,
            "classes": [label_text(label) for label in self.classes],
            "confusion": self.confusion.tolist(),
            "accuracy": self.confusion.trace() / rows,
            "balanced_accuracy": (self.confusion.diagonal() / totals).mean(),
            "cost": (self.confusion * self.cost).sum(),
            "mean_cost": (self.confusion * self.cost).sum() / rows,
        }

    def text(self) -> str:
        """Return the confusion matrix and the measures."""
        results = self.summary()
        names = [shown(name) for name in results["classes"]]
        with pd.option_context("display.unicode.east_asian_width", True):
            table = pd.DataFrame(self.confusion, names, names).to_string()
        grouped = "" if self.group is None else f", keeping each {shown(self.group)} together"
        return (
            f"{self.fold_count}-fold cross-validation{grouped}\n"
            f"Confusion matrix (rows are true classes, columns predicted):\n{table}\n"
            f"Accuracy: {results['accuracy']:.4f}\n"
            f"Balanced accuracy: {results['balanced_accuracy']:.4f}\n"
            f"Cost: {results['cost']:.6g} in all, {results['mean_cost']:.4g} per row"
        )


def assign_folds(rows: Training, fold_count: int, seed: int) -> Array:
    """Return each row's fold. Classes are spread evenly, and no group is divided."""
    codes, chance = rows.target.array.codes, np.random.default_rng(seed)
    if rows.groups is None:
        if fold_count > len(codes):
            raise InputError(f"--cv {fold_count} is more than the {len(codes)} rows")
        folds = np.empty(len(codes), np.int64)
        folds[np.lexsort((chance.random(len(codes)), codes))] = np.arange(len(codes)) % fold_count
        return folds

    groups, names = pd.factorize(complete(rows.groups, "group"))
    if fold_count > len(names):
        raise InputError(
            f"--cv {fold_count} is more than the {len(names)} groups in {rows.groups.name!r}"
        )
    shares = np.zeros((len(names), codes.max() + 1))
    np.add.at(shares, (groups, codes), 1 / np.bincount(codes)[codes])
    held, folds = np.zeros((fold_count, shares.shape[1])), np.empty(len(names), np.int64)
    order = np.lexsort((chance.random(len(names)), -shares.sum(axis=1).round(12)))
    for turn, group in enumerate(order):
        # Largest first; once no fold is empty, to the one that has least of this group's classes.
        folds[group] = turn if turn < fold_count else (held @ shares[group]).argmin()
        held[folds[group]] += shares[group]
    return folds[groups]


def cross_validate(
    rows: Training, folds: Array, fit: Callable[[Training], Model], cost: pd.DataFrame | None
) -> Validation:
    """Predict each fold with a tree fitted to the others. Without costs, an error costs 1."""
    target = rows.target.cat.remove_unused_categories()
    classes, fold_count = target.cat.categories.tolist(), int(folds.max()) + 1
    confusion = np.zeros((len(classes), len(classes)), np.int64)
    for fold in range(fold_count):
        model, held_out = fit(rows.take(np.flatnonzero(folds != fold))), folds == fold
        ends = find_leaves(model.tree, frames.matrix_for(model, rows.features[held_out], "DATA"))
        predicted = frames.level_codes(model.classes, classes)[model.labels[ends]]
        np.add.at(confusion, (target.array.codes[held_out], predicted), 1)
    prices = 1 - np.eye(len(classes)) if cost is None else frames.cost_matrix(cost, classes)
    group = None if rows.groups is None else rows.groups.name
    return Validation(fold_count, group, classes, confusion, prices)
