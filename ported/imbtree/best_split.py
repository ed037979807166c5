"""`Entropy`, `BestSplitLocal` and `BestSplitGlobal`."""

from typing import Any

import numpy as np
import pandas as pd

from ported._base.arithmetic import extended_sum
from ported._base.checks import Array, non_negative_array, real_array, vector, whole_array
from ported._base.errors import InputError
from ported._base.plain import plain
from ported._base.threads import Workers
from ported.criteria.shapes import Impurity, Score
from ported.imbtree.arguments import DEFAULT_PARAMETER, named_columns, r_rows, score_of
from ported.imbtree.nodes import level_list
from ported.imbtree.problem import Problem
from ported.imbtree.splitter import LINES, NOTES, RatioSplitter
from ported.tree.cuts import Scored
from ported.tree.frontier import Frontier

_COLUMNS = pd.Index([*LINES[:3], "split", "split_rest", *LINES[3:]])


def Entropy(target: Any, entropy_par: Any = DEFAULT_PARAMETER, type: Any = "Shannon") -> float:
    """Return the entropy of `target`, a vector of class counts or probabilities.

    `type` is "Shannon", "Renyi", "Tsallis", "Sharma-Mittal", "Sharma-Taneja", "Kapur" or any
    other impurity. The last three take two values in `entropy_par`, as R's `c(a, b)`.
    """
    if not len(masses := vector(non_negative_array(target, "target"), "target")):
        raise InputError("target must hold class counts or probabilities, but is empty")
    score = score_of(type, entropy_par, checked=False, missing=1.0)
    if not isinstance(score, Impurity):
        raise InputError(f"type {score.name!r} scores splits, and has no value for one node")
    return root_measure(score, masses)


def root_measure(score: Score, masses: Array) -> float:
    """Return the measure that a root's splits gain on."""
    if not isinstance(score, Impurity):
        return 0.0
    with np.errstate(invalid="ignore"):
        return float(score.at_root((masses / extended_sum(masses))[None])[0])


def BestSplitLocal(
    variable: Any,
    target: Any,
    measure_parent: float,
    min_obs: int = 5,
    type: Any = "Shannon",
    entropy_par: Any = DEFAULT_PARAMETER,
    cp: float = 0,
    indexes: Any = None,
    n_cores: int = 1,
    weights: Any = None,
    cost: pd.DataFrame | None = None,
    overfit: str = "leafcut",
) -> pd.DataFrame:
    """Return the best split of one attribute, as a one-row data frame with R's columns.

    `variable` holds numbers, or is a factor; `target` is a factor of the same length.
    `measure_parent` is the node's `Entropy`. `indexes`, counted from 1, says which entries of
    `weights` belong to these rows. The rest is as in `ImbTreeEntropy`.

    The row is all zeros if no split is admissible. There is no row for a factor with one level
    present, or if some candidate's value is NaN.
    """
    variable, target = _series(variable, "variable"), _series(target, "target")
    if len(variable) != len(target):
        raise InputError(f"variable has {len(variable)} entries, but target has {len(target)}")
    given = {"cp": cp, "n_cores": n_cores, "cost": cost, "overfit": overfit}
    score = score_of(type, entropy_par, checked=False)
    given_rows = r_rows(variable.to_frame("variable"), target, _at(weights, indexes))
    problem = Problem.for_one_split(given_rows, score, min_obs, **given)
    splitter, root = RatioSplitter(problem), _root(problem, measure_parent, Workers(1))
    rows = splitter.attribute_rows(root)
    return (
        _frame(splitter, root, rows, None)
        if len(rows.cuts.node)
        else pd.DataFrame(columns=_COLUMNS)
    )


def BestSplitGlobal(
    data: pd.DataFrame,
    Y_name: str,
    measure_parent: float,
    min_obs: int = 5,
    type: Any = "Shannon",
    entropy_par: Any = DEFAULT_PARAMETER,
    cp: float = 0,
    indexes: Any = None,
    n_cores: int = 1,
    weights: Any = None,
    cost: pd.DataFrame | None = None,
    overfit: str = "leafcut",
) -> pd.DataFrame:
    """Return the best of `BestSplitLocal`'s rows for every column of `data` but `Y_name`.

    The row's index is the attribute's name; with no split it is "none", and the row is zeros.
    """
    names = [name for name in plain(getattr(data, "columns", ())) if str(name) != str(Y_name)]
    given = {"cp": cp, "n_cores": n_cores, "cost": cost, "overfit": overfit}
    score = score_of(type, entropy_par, checked=False)
    given_rows = r_rows(*named_columns(data, Y_name, names), _at(weights, indexes))
    problem = Problem.for_one_split(given_rows, score, min_obs, **given)
    with Workers(problem.threads) as workers:
        splitter, root = RatioSplitter(problem), _root(problem, measure_parent, workers)
        rows = splitter.best_rows(root)
    if not len(rows.cuts.node):
        return pd.DataFrame([[0.0] * 10], index=["none"], columns=_COLUMNS[:10])
    return _frame(splitter, root, rows, [names[rows.cuts.column[0]]])


def _series(values: Any, name: str) -> pd.Series:
    try:
        return values if isinstance(values, pd.Series) else pd.Series(values, copy=False)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a vector") from None


def _at(weights: Any, indexes: Any) -> Any:
    if weights is None or indexes is None:
        return weights
    weights = vector(real_array(weights, "weights"), "weights")
    places = vector(whole_array(indexes, "indexes"), "indexes") - 1
    if ((places < 0) | (places >= len(weights))).any():
        raise InputError(f"indexes must be from 1 to {len(weights)}, the length of weights")
    return weights[places]


def _root(problem: Problem, measure_parent: Any, workers: Workers) -> Frontier:
    measure = real_array(measure_parent, "measure_parent")
    if measure.size != 1 or measure_parent is None:
        raise InputError(f"measure_parent must be one number, not {measure_parent!r:.60}")
    return Frontier.root(problem.sample, workers, np.array((measure.item(), 0, 0, 0), NOTES))


def _frame(splitter: RatioSplitter, root: Frontier, rows: Scored, index: Any) -> pd.DataFrame:
    column, size, numbers = rows.cuts.column, rows.cuts.size, rows.scores[:, 0].tolist()
    levels = splitter.problem.columns[column[0]].levels
    if size[0] and levels is not None:
        sides = splitter.splits(root, rows).rules.level_sides(0)
        row = [*numbers[:3], *(level_list(levels, side) for side in sides), *numbers[3:]]
        return pd.DataFrame([row], index=index, columns=_COLUMNS)
    split = root.values(column, size - 1)[0] if size[0] else 0.0
    row = [*numbers[:3], split, 0.0, *numbers[3:]]
    return pd.DataFrame(np.array([row]), index=index, columns=_COLUMNS)
