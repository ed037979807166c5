"""`CrossValid`: the grid search of ImbTreeEntropy's app."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ported._base.checks import number, one_of, whole_number
from ported._base.errors import InputError
from ported._base.plain import plain
from ported.imbtree.arguments import score_of
from ported.imbtree.fitting import Fit
from ported.imbtree.registered import LEARNER
from ported.learning.search import Search, folds_of
from ported.learning.trials import run_trials
from ported.model.frames import columns_by_name

_FAMILIES = (("Shannon",), ("Renyi", "Tsallis"), ("Sharma-Mittal", "Sharma-Taneja", "Kapur"))
_NUMBERS = ("Q", "Alpha", "Beta", "Cp", "Cf")


class _Setting(NamedTuple):
    Type: str
    Q: float
    Alpha: float
    Beta: float
    Depth: float
    Min_obs: float
    Overfit: str
    Cp: float
    Cf: float

    @property
    def entropy_par(self) -> list[float]:
        return [self.Alpha, self.Beta] if self.Type in _FAMILIES[2] else [self.Q]

    def is_allowed(self) -> bool:
        try:
            score_of(self.Type, self.entropy_par, checked=True)
        except InputError:  # kapur-grid
            return False
        return True

    def for_learner(self, cost: Any) -> dict[str, Any]:
        names = ("Type", "Depth", "Min_obs", "Overfit", "Cp", "Cf")
        given = {name.lower(): getattr(self, name) for name in names}
        return LEARNER.settings(given | {"entropy_par": self.entropy_par, "cost": cost})


def CrossValid(
    Y_name: str,
    X_names: Any,
    dat: pd.DataFrame,
    type: Any = "Shannon",
    depth: Any = 5,
    min_obs: Any = 5,
    Qval: Any = 1,
    Alpha: Any = 1,
    Beta: Any = 1,
    weights: Any = None,
    cost: pd.DataFrame | None = None,
    overfit: Any = "leafcut",
    cp: Any = 0,
    cf: Any = 0.25,
    k_fold: int = 10,
    seed: int = 666,
) -> dict[str, pd.DataFrame]:
    """Cross-validate every combination of the values, in caret's folds after `set.seed(seed)`.

    Each of `type` to `Beta`, `overfit`, `cp` and `cf` is a value or a sequence. `Qval` is for Renyi
    and Tsallis, `Alpha` and `Beta` for the entropies with two parameters, and `cf` for `prune`
    alone, which ignores `cp`.

    Returns `Train` and `Valid`, with a row for each fold and setting, and their averages `TrainAgg`
    and `ValidAgg`.
    """
    types = [one_of(each, "type", sum(_FAMILIES, ())) for each in _values(type)]
    numbers = (
        [number(each, name) for each in _values(values)]
        for name, values in (("Qval", Qval), ("Alpha", Alpha), ("Beta", Beta))
    )
    rest = map(_values, (depth, min_obs, overfit, cp, cf))
    grid = [each for each in _grid(types, *numbers, *rest) if each.is_allowed()]
    if not grid:
        raise InputError(
            "the grid is empty: an argument has no value, or none that its type allows"
        )
    search = Search.of(LEARNER, [each.for_learner(cost) for each in grid])
    rows = Fit.read(Y_name, X_names, dat, weights, search.settings[0]).problem.rows
    k_fold = whole_number(k_fold, "k_fold", 2)
    (target,) = columns_by_name(dat, [Y_name], "dat")
    folds = folds_of(LEARNER.own_folds(target, k_fold, seed)[0])
    trials = run_trials(search, rows, folds, rows.target, ("accuracy", "kappa"))
    for error in trials.failures.values():
        raise error

    settings = pd.DataFrame(grid * len(folds)).astype(dict.fromkeys(_NUMBERS, float))
    settings.insert(0, "Cross", np.arange(1, len(folds) + 1).repeat(len(grid)))
    tables = {}
    for name, found in (("Train", trials.training), ("Valid", trials.held_out)):
        tables[name] = settings.assign(
            Accuracy=found["accuracy"].ravel(),
            Kappa=found["kappa"].ravel(),
            Nleaves=trials.leaves.ravel().astype(np.int64),
            Nclass=trials.leaf_classes.ravel().astype(np.int64),
        )
        tables[f"{name}Agg"] = _averages(tables[name].drop(columns="Cross"))
    return tables


def _values(given: Any) -> list[Any]:
    return plain(list(given) if pd.api.types.is_list_like(given) else [given])


def _grid(types: Any, q: Any, alpha: Any, beta: Any, *rest: Any) -> Iterator[_Setting]:
    depth, min_obs, overfit, cp, cf = rest
    parameters = (([1], [1], [1]), (q, [1], [1]), ([1], alpha, beta))
    blocks = [([each for each in overfit if each != "prune"], cp, [0.25])]
    blocks += [(["prune"], [0], cf)] * ("prune" in overfit)  # cp-or-cf
    for family, own in zip(_FAMILIES, parameters, strict=True):
        named = [each for each in types if each in family]
        for block in blocks:  # Shannon alone is listed once, however often it is named.
            columns = (named if len(family) > 1 else named[:1], *own, depth, min_obs, *block)
            yield from (_Setting(*values[::-1]) for values in product(*columns[::-1]))


def _averages(table: pd.DataFrame) -> pd.DataFrame:
    """Average as `aggregate` does, which compares numbers by their text."""
    names = list(_Setting._fields)
    for name in table[names].select_dtypes(float):
        table[name] = table[name].map({x: float(f"{x:.15g}") for x in table[name].unique()})
    groups = table.groupby(names[::-1])
    means = groups.mean().where(groups.count().eq(groups.size(), axis=0))  # kappa-nan-spreads
    return means.reset_index()[table.columns]
