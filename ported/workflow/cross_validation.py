"""Scoring a learner on the rows that it was not fitted to."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.text import shown
from ported.learning.learner import Learner, find_learner
from ported.learning.search import Failed, Search
from ported.learning.training import Target, Training
from ported.learning.watching import Progress
from ported.model.costs import cheapest_classes
from ported.model.labels import in_class_order, level_codes, recoded
from ported.model.model import Model
from ported.model.prediction import NO_CLASS
from ported.scores import Scores, score_codes
from ported.workflow.folds import Folds, divide
from ported.workflow.roles import Roles, checked_roles
from ported.workflow.scoring import prices_of


@dataclass(frozen=True)
class Validation:
    """How the held-out rows of all folds did together."""

    folds: Folds
    scores: Scores
    per_group: Scores | None = None
    """With one decision per group, if there are groups and each is of one class."""

    def summary(self) -> dict[str, Any]:
        """Return the results as plain values."""
        per_group = {"per_group": self.per_group and self.per_group.summary()}
        return self.folds.summary() | self.scores.summary() | per_group

    def text(self) -> str:
        """Return the confusion matrix and the measures."""
        report = f"{self.folds.title()}\n{self.scores.text()}"
        if self.folds.group is None:
            return report
        group = shown(self.folds.group)
        rest = f"No report per {group}, since some hold several classes"
        if self.per_group is not None:
            rest = f"Per {group}, from the mean probabilities of its rows\n{self.per_group.text()}"
        return f"{report}\n\n{rest}"


def cross_validate(
    data: Roles,
    learner: str | Learner | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    folds: int | Array | Folds = 5,
    seed: int = 0,
    hooks: Any = None,
    progress: Progress | None = None,
) -> Validation:
    """Predict each fold with a tree fitted to the others. Without costs, an error costs 1.

    `folds` is their number, or each row's fold.
    """
    learner, settings = find_learner(learner), settings or {}
    search = Search.of(learner, [learner.settings(settings)], hooks)
    rows, divided = checked_roles(data).training(learner), divide(data, learner, folds, seed)

    def models() -> Iterator[Model]:
        for _, result in search.cross(rows, divided.parts, progress):
            if isinstance(result, Failed):
                raise result.error
            yield result.trees.model(0)

    return validate(data, rows, divided, models(), learner.cost_of(settings))


def scoring_basis(rows: Training, cost: Any) -> tuple[Target, Array | None]:
    """Return the target without the classes that have no rows, and the costs in their order."""
    actual = rows.target.with_classes(rows.target.present_classes())
    return actual, prices_of(cost, actual.classes)


def validate(
    data: Roles, rows: Training, folds: Folds, models: Iterable[Model], cost: Any
) -> Validation:
    """Score what each fold's model says of its held-out rows."""
    actual, prices = scoring_basis(rows, cost)
    size, count = len(actual.codes), len(actual.classes)
    predicted, probabilities = np.empty(size, np.int64), np.empty((size, count))
    for (_, held_out), model in zip(folds.parts, models, strict=True):
        found, places = model.predict(rows.X[held_out]), level_codes(model.classes, actual.classes)
        predicted[held_out] = recoded(found.labels, places)
        probabilities[held_out] = in_class_order(found.probabilities, places, count)
    scores = score_codes(actual.classes, actual.codes, predicted, probabilities, prices)
    if data.groups is None:
        return Validation(folds, scores)
    per_group = _per_group(data.groups.factorize()[0], actual, probabilities, prices)
    return Validation(folds, scores, per_group)


def _per_group(
    groups: Array, actual: Target, probabilities: Array, cost: Array | None
) -> Scores | None:
    """Give each group its likeliest class or, with costs, its cheapest."""
    classes = actual.codes[np.unique(groups, return_index=True)[1]]
    if (classes[groups] != actual.codes).any():
        return None
    sums = np.column_stack([np.bincount(groups, each) for each in probabilities.T])
    means = sums / np.bincount(groups)[:, None]
    predicted = np.where(means.any(axis=1), cheapest_classes(means, cost), NO_CLASS)
    return score_codes(actual.classes, classes, predicted, means, cost)
