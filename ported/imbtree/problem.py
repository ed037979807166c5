"""R's arguments, checked and turned into what the engine takes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ported._base.arithmetic import extended_sum, ordered_sum
from ported._base.checks import Array, number, real_array, vector
from ported._base.errors import InputError
from ported._base.plain import plain
from ported._base.text import counted
from ported._base.threads import thread_count
from ported.criteria.shapes import Impurity, Score, as_criterion
from ported.imbtree.registered import LEARNER
from ported.learning.training import Target, Training
from ported.model import frames
from ported.model.columns import Column
from ported.model.costs import cost_matrix, labelled_cost
from ported.model.labels import level_codes
from ported.r.text import collation_key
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
            raise _missing_values([columns[j].name for j in np.flatnonzero(np.isnan(least))])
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


def r_rows(attributes: pd.DataFrame, target: pd.Series, weights: Any) -> Training:
    """Return R's data frame and factor as the rows to learn from."""
    if not isinstance(target.dtype, pd.CategoricalDtype):
        raise InputError(f"the target must be a factor (a Categorical), not {target.dtype}")
    if attributes.empty:
        raise InputError("data needs at least one row, and one column beside the target")
    if target.array.codes.min() < 0:
        raise InputError("the target has a missing value")
    classes = tuple(plain(target.dtype.categories))
    factor = Target(target.array.codes, classes, str(target.name), "declared")
    return LEARNER.training(attributes, factor, weights=weights)


def _factor_levels(labels: Sequence[Any], cost: Any) -> list[Any]:
    """Sort labels as R's `factor` does, with any class that the costs name and a fold lacks."""
    if (cost := labelled_cost(cost)) is not None:
        named = plain(cost.index)
        if (places := level_codes(labels, named)).min() >= 0:
            labels = [*labels, *(each for j, each in enumerate(named) if j not in places)]
    is_text = any(isinstance(label, str) for label in labels)
    return sorted(labels, key=lambda label: collation_key(str(label)) if is_text else label)


def named_columns(data: Any, Y_name: Any, X_names: Any) -> tuple[pd.DataFrame, pd.Series]:
    """Return the attributes, and the target. As in R, no other column may have missing values."""
    if isinstance(X_names, str):
        X_names = [X_names]
    if not hasattr(X_names, "__iter__"):
        raise InputError(f"X_names must be a list of column names, not {X_names!r}")
    names = list(dict.fromkeys(map(str, X_names)))
    if str(Y_name) in names:
        raise InputError(f"X_names includes the target, {Y_name!r}")
    target, *attributes = frames.column_places(data, [Y_name, *names], "data")
    factor = data[data.columns[target]]
    # The attributes are checked once they are numbers.
    others = sorted(set(range(data.shape[1])) - {target, *attributes})
    if factor.array.isna().any() or (others and data.take(others, axis=1).isna().any(axis=None)):
        raise _missing_values(data.columns[data.isna().any().to_numpy()].tolist())
    return data.take(attributes, axis=1), factor


def _missing_values(names: Sequence[Any]) -> InputError:
    return InputError(
        f"ImbTreeEntropy takes no missing values, but there are some in "
        f"{counted(len(names), 'column')}: {', '.join(map(repr, names))}"
    )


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
