"""One call's rows and settings as the engine takes them, and R's probabilities and labels."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ported._base.arithmetic import extended_sum, ordered_sum
from ported._base.checks import Array, number, real_array, vector
from ported._base.errors import InputError
from ported._base.plain import plain
from ported._base.threads import thread_count
from ported.criteria.shapes import Score
from ported.imbtree.arguments import missing_values
from ported.imbtree.registered import LEARNER
from ported.learning.training import Training
from ported.model.columns import Column
from ported.model.costs import cost_matrix, labelled_cost
from ported.model.labels import level_codes
from ported.r.text import collation_key
from ported.tree.sample import Sample


@dataclass(frozen=True, eq=False)
class Problem:
    """The data and settings of one call."""

    rows: Training
    sample: Sample
    score: Score
    min_obs: float
    cp: float
    cost: Array | None
    class_th: str
    overfit: str
    threads: int

    @staticmethod
    def of(rows: Training, score: Score, settings: Mapping[str, Any]) -> Problem:
        """Check what R's functions ask beyond each parameter's own kind and range."""
        cost, class_th, weights = settings["cost"], settings["class_th"], rows.weights
        if rows.target.order == "sorted":
            rows = rows.with_classes(_factor_levels(rows.target.classes, cost))
        X, columns, classes = rows.X, rows.columns, rows.target.classes
        if np.isnan(least := X.min(axis=0)).any():
            raise missing_values([columns[j].name for j in np.flatnonzero(np.isnan(least))])
        if weights is not None:
            weights = _checked_weights(weights, len(X), cost)
        if cost is not None:
            cost = _checked_cost(cost, classes)
        elif class_th != "equal":
            raise InputError(f"class_th {class_th!r} needs a cost matrix")
        factors = np.flatnonzero([column.levels is not None for column in columns])
        return Problem(
            rows,
            Sample(X, rows.target.codes, len(classes), weights, factors, rows.sort_memo()),
            score.within(rows.context(cost)),
            float(settings["min_obs"]),
            float(settings["cp"]),
            cost,
            class_th,
            settings["overfit"],
            thread_count(settings["n_cores"], "n_cores"),
        )

    @staticmethod
    def for_one_split(rows: Training, score: Score, min_obs: Any, **given: Any) -> Problem:
        """Check the arguments of `BestSplit*`, which allow `min_obs` 0."""
        least = {"min_obs": number(min_obs, "min_obs", least=0)}
        return Problem.of(rows, score, LEARNER.settings(given) | least)

    def take(self, rows: Array) -> Problem:
        """Return the problem of these rows alone."""
        score = replace(self.score, context=self.score.context.take(rows))
        return replace(self, sample=self.sample.take(rows), score=score)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.rows.columns

    @property
    def classes(self) -> tuple[Any, ...]:
        return self.rows.target.classes

    @cached_property
    def split_scale(self) -> Array | None:
        """What multiplies each class's count in the split search (cost-as-row-sums)."""
        return None if self.cost is None else ordered_sum(self.cost)

    @cached_property
    def thresholds(self) -> Array:
        """What divides the probabilities before the greatest is taken as the label."""
        count = len(self.classes)
        if self.cost is None or self.class_th == "equal":
            return np.full(count, 1 / count)
        with np.errstate(all="ignore"):
            if count == 2:
                return np.full(2, self.cost[1, 0] / (self.cost[1, 0] + self.cost[0, 1]))
            inverse = 1 / extended_sum(self.cost)
            return inverse / extended_sum(inverse)

    def probabilities(self, counts: Array) -> Array:
        """Return the `Probability` of nodes with these counts or sums of weights."""
        masses = counts if self.cost is None else counts * extended_sum(self.cost)
        total = extended_sum(masses)[:, None]
        return masses / np.where(total > 0, total, 1)

    def labels(self, probabilities: Array) -> Array:
        """Return the `Class` of nodes with these probabilities."""
        ratios = over_thresholds(probabilities, self.thresholds)
        if (ratios.max(axis=1) < 0).any():
            raise InputError("cost has a row of zeros, which leaves a node without a class")
        return ratios.argmax(axis=1)


def over_thresholds(probabilities: Array, thresholds: Array | float) -> Array:
    """Divide, with -1 for NaN, so that the first maximum skips it."""
    with np.errstate(all="ignore"):
        return np.fmax(probabilities / thresholds, -1)


def _factor_levels(labels: Sequence[Any], cost: Any) -> list[Any]:
    """Sort labels as R's `factor` does, with any class that the costs name and a fold lacks."""
    if (cost := labelled_cost(cost)) is not None:
        named = plain(cost.index)
        if (places := level_codes(labels, named)).min() >= 0:
            labels = [*labels, *(each for j, each in enumerate(named) if j not in places)]
    is_text = any(isinstance(label, str) for label in labels)
    return sorted(labels, key=lambda label: collation_key(str(label)) if is_text else label)


def _checked_weights(given: Any, row_count: int, cost: Any) -> Array:
    if cost is not None:
        raise InputError("give weights or cost, not both")
    weights = vector(real_array(given, "weights"), "weights")
    if len(weights) != row_count:
        raise InputError(f"weights has {len(weights)} entries for {row_count} rows")
    if not ((weights >= 1) & (weights < 1e290)).all():
        raise InputError("weights must be finite, and at least 1")
    return weights


def _checked_cost(given: Any, classes: Sequence[Any]) -> Array:
    if (given := labelled_cost(given)) is None:
        raise InputError("cost must be a DataFrame labelled by class on both axes")
    cost = cost_matrix(given, classes)  # cost-order
    if given.shape != cost.shape:
        raise InputError(f"cost has shape {given.shape}, but there are {len(classes)} classes")
    if cost.diagonal().any() or cost.max() > 1e290:
        raise InputError("cost must be 0 on its diagonal, and below 1e290 elsewhere")
    return cost
