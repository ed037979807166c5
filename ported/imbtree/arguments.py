"""R's data frame, names and entropy, as rows to learn from and a criterion."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ported._base.checks import real_array, vector
from ported._base.errors import InputError
from ported._base.plain import plain
from ported._base.text import counted
from ported.criteria.shapes import Impurity, Score, as_criterion
from ported.imbtree.registered import LEARNER
from ported.learning.training import Target, Training
from ported.model import frames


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
        raise missing_values(data.columns[data.isna().any().to_numpy()].tolist())
    return data.take(attributes, axis=1), factor


def r_rows(attributes: pd.DataFrame, target: pd.Series, weights: Any) -> Training:
    """Return R's data frame and factor as the rows to learn from."""
    if not isinstance(target.dtype, pd.CategoricalDtype):
        raise InputError(
            f'the target must be a factor, not {target.dtype}: make it one with .astype("category")'
        )
    if attributes.empty:
        raise InputError("data needs at least one row, and one column beside the target")
    if target.array.codes.min() < 0:
        raise InputError("the target has a missing value")
    classes = tuple(plain(target.dtype.categories))
    factor = Target(target.array.codes, classes, str(target.name), "declared")
    return LEARNER.training(attributes, factor, weights=weights)


def missing_values(names: Sequence[Any]) -> InputError:
    return InputError(
        f"ImbTreeEntropy takes no missing values, but there are some in "
        f"{counted(len(names), 'column')}: {', '.join(map(repr, names))}"
    )
