"""R's arguments, checked and turned into what the engine takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ported._base.arithmetic import extended_sum, ordered_sum
from ported._base.checks import Array, number, one_of, real_array, vector, whole_number
from ported._base.errors import InputError
from ported._base.threads import thread_count
from ported.criteria.shapes import Impurity, Score, as_criterion
from ported.imbtree.r_text import collation_key
from ported.model import frames
from ported.model.columns import Column
from ported.tree.sample import Sample


class _Default(int):
    """R's default of 1, told apart from a 1 that the caller gave."""


DEFAULT_PARAMETER = _Default(1)


def score_of(type: Any, entropy_par: Any, checked: bool, missing: float | None = None) -> Score:
    """Return the bound criterion. Only R's learners, not its helpers, check the parameters."""
    score = as_criterion(type, "type")
    if not isinstance(score, Score):
        raise InputError(f"type {score.name!r} is a test on rows; ImbTreeEntropy needs a score")
    is_from_r = isinstance(score, Impurity) and score.root_form is not None
    if not score.parameters or (entropy_par is DEFAULT_PARAMETER and not is_from_r):
        entropy_par = None
    elif is_from_r and not isinstance(entropy_par, Mapping):
        entropy_par = vector(real_array(entropy_par, "entropy_par"), "entropy_par").tolist()
        if missing is not None and len(entropy_par) == 1 < len(score.parameters):
            entropy_par.append(missing)
        if len(entropy_par) < len(score.parameters):
            raise InputError(
                f"entropy_par must have {len(score.parameters)} values for {score.name}"
            )
    return score.bind(entropy_par, "entropy_par", checked)


@dataclass(frozen=True, eq=False)
class Problem:
    """The data and settings of one call."""

    sample: Sample
    columns: tuple[Column, ...]
    classes: tuple[Any, ...]
    score: Score
    min_obs: float
    cp: float
    cost: Array | None
    class_th: str
    overfit: str
    threads: int

    @staticmethod
    def read(
        attributes: pd.DataFrame,
        target: pd.Series,
        score: Score,
        min_obs: Any,
        cp: Any,
        n_cores: Any,
        weights: Any,
        cost: Any,
        overfit: Any,
        class_th: Any = "equal",
    ) -> Problem:
        """Check the arguments that all of R's functions share."""
        if not isinstance(target.dtype, pd.CategoricalDtype):
            raise InputError(f"the target must be a factor (a Categorical), not {target.dtype}")
        if attributes.empty:
            raise InputError("data needs at least one row, and one column beside the target")
        classes, codes = frames.plain(target.dtype.categories.tolist()), target.array.codes
        if codes.min() < 0:
            raise InputError("the target has a missing value")
        X, columns = frames.training_matrix(attributes, collation_key)
        if np.isnan(least := X.min(axis=0)).any():
            raise InputError(
                f"column {columns[np.isnan(least).argmax()].name!r} has a missing value"
            )

        if weights is not None:
            weights = _checked_weights(weights, len(X), cost)
        if cost is not None:
            cost = _checked_cost(cost, classes)
        if (
            one_of(class_th, "class_th", ("equal", "theoretical", "tuned")) != "equal"
            and cost is None
        ):
            raise InputError(f"class_th {class_th!r} needs a cost matrix")
        factors = np.flatnonzero([column.levels is not None for column in columns])
        return Problem(
            Sample(X, codes, len(classes), weights, factors),
            columns,
            classes,
            score,
            number(min_obs, "min_obs", least=0),
            number(cp, "cp", least=0),
            cost,
            class_th,
            one_of(overfit, "overfit", ("none", "leafcut", "prune", "avoid")),
            thread_count(whole_number(n_cores, "n_cores", least=1), "n_cores"),
        )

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


def named_columns(data: Any, Y_name: Any, X_names: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Return the attributes, and the target."""
    if isinstance(X_names, str):
        X_names = [X_names]
    if not hasattr(X_names, "__iter__"):
        raise InputError(f"X_names must be a list of column names, not {X_names!r}")
    names = list(dict.fromkeys(map(str, X_names)))
    if str(Y_name) in names:
        raise InputError(f"X_names includes the target, {Y_name!r}")
    target, *attributes = frames.column_places(data, [Y_name, *names], "data")
    return data.take(attributes, axis=1), data[data.columns[target]]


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
    cost = frames.cost_matrix(given, classes)  # cost-order
    if given.shape != cost.shape:
        raise InputError(f"cost has shape {given.shape}, but there are {len(classes)} classes")
    if cost.diagonal().any() or cost.max() > 1e290:
        raise InputError("cost must be 0 on its diagonal, and below 1e290 elsewhere")
    return cost
