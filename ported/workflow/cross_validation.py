"""Scoring a learner on the rows that it was not fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.text import shown
from ported.learning.learner import Learner, find_learner
from ported.learning.training import Target
from ported.model.costs import cost_matrix
from ported.model.frames import level_codes
from ported.model.prediction import NO_CLASS
from ported.scores import Scores, score_codes
from ported.workflow.fitting import Progress, watched
from ported.workflow.folds import assign_folds
from ported.workflow.roles import Roles


@dataclass(frozen=True)
class Validation:
    """How the held-out rows of all folds did together."""

    fold_count: int
    group: str | None
    scores: Scores
    per_group: Scores | None = None
    """With one decision per group, if there are groups and each is of one class."""

    def summary(self) -> dict[str, Any]:
        """Return the results as plain values."""
        per_group = {"per_group": self.per_group and self.per_group.summary()}
        return {"folds": self.fold_count, "group": self.group, **self.scores.summary(), **per_group}

    def text(self) -> str:
        """Return the confusion matrix and the measures."""
        title = f"{self.fold_count}-fold cross-validation"
        if self.group is None:
            return f"{title}\n{self.scores.text()}"
        group = shown(self.group)
        rest = f"No report per {group}, since some hold several classes"
        if self.per_group is not None:
            rest = f"Per {group}, from the mean probabilities of its rows\n{self.per_group.text()}"
        return f"{title}, keeping each {group} together\n{self.scores.text()}\n\n{rest}"


def cross_validate(
    data: Roles,
    learner: str | Learner | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    folds: int | Array = 5,
    seed: int = 0,
    hooks: Any = None,
    progress: Progress | None = None,
) -> Validation:
    """Predict each fold with a tree fitted to the others. Without costs, an error costs 1.

    `folds` is their number, or each row's fold from 0.
    """
    learner, settings = find_learner(learner), settings or {}
    fold_of = folds if isinstance(folds, np.ndarray) else assign_folds(data, folds, seed)
    rows, fold_count = data.training(learner), int(fold_of.max()) + 1
    actual = rows.target.with_classes(rows.target.present_classes())
    predicted = np.empty(len(fold_of), np.int64)
    probabilities = np.zeros((len(fold_of), len(actual.classes) + 1))  # The last is for no class.
    for fold in range(fold_count):
        held_out = np.flatnonzero(fold_of == fold)
        others = rows.take(np.flatnonzero(fold_of != fold))
        model = learner.train(others, settings, watched(hooks, progress, fold, fold_count))
        found, places = model.predict(rows.X[held_out]), level_codes(model.classes, actual.classes)
        predicted[held_out] = np.append(places, -1)[found.labels]
        probabilities[held_out[:, None], places] = found.probabilities
    cost = learner.cost_of(settings)
    prices = None if cost is None else cost_matrix(cost, actual.classes)
    scores = score_codes(actual.classes, actual.codes, predicted, probabilities[:, :-1], prices)
    if data.groups is None:
        return Validation(fold_count, None, scores)
    per_group = _per_group(data.groups.factorize()[0], actual, probabilities[:, :-1], prices)
    return Validation(fold_count, data.groups.name, scores, per_group)


def _per_group(
    groups: Array, actual: Target, probabilities: Array, cost: Array | None
) -> Scores | None:
    """Give each group its likeliest class or, with costs, its cheapest."""
    classes = actual.codes[np.unique(groups, return_index=True)[1]]
    if (classes[groups] != actual.codes).any():
        return None
    sums = np.column_stack([np.bincount(groups, each) for each in probabilities.T])
    means = sums / np.bincount(groups)[:, None]
    chosen = means.argmax(axis=1) if cost is None else (means @ cost).argmin(axis=1)
    predicted = np.where(means.any(axis=1), chosen, NO_CLASS)
    return score_codes(actual.classes, classes, predicted, means, cost)
