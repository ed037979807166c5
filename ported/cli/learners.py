"""The three learners, as `ported fit` calls them."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import one_of
from ported._base.errors import InputError, unknown_name
from ported.model import frames
from ported.model.model import Model
from ported.workflow.roles import Training

Fit = Callable[[Training, Any], Model]
"""Takes the rows, and tree-builder hooks."""


@dataclass(frozen=True)
class Choices:
    """The command's options; None where one was not given. `others` have the learner's names."""

    criterion: str | None
    parameters: dict[str, Any] | list[Any] | None
    max_depth: int | None
    min_leaf: int | None
    pruning: str | None
    cost: pd.DataFrame | None
    jobs: int | None
    others: dict[str, Any]

    def arguments(self, known: Collection[str], **given: Any) -> dict[str, Any]:
        """Return the arguments that were given, together with `others`."""
        given = {name: value for name, value in given.items() if value is not None}
        for name in self.others:
            if name not in known:
                raise unknown_name("name in --set", name, known)
            if name in given:
                raise InputError(f"--set {name} repeats what another option says")
        return given | self.others


def learner(like: str | None, choices: Choices) -> Fit:
    """Return the fit of an original, or with None the one without quirks."""
    return {None: _plain, "ImbTreeEntropy": _like_r, "clssr_tree": _like_matlab}[like](choices)


def _plain(choices: Choices) -> Fit:
    from ported.learner.fitting import fit_model
    from ported.learner.settings import DEFAULT_CONFIDENCE, Settings

    pruning = one_of(choices.pruning or "none", "--pruning", ("none", *DEFAULT_CONFIDENCE))
    arguments = {"random_state": 0} | choices.arguments(
        Settings.__dataclass_fields__.keys() - {"hooks"},
        criterion=choices.criterion,
        criterion_params=choices.parameters,
        max_depth=choices.max_depth,
        min_samples_leaf=choices.min_leaf,
        pruning=None if pruning == "none" else pruning,
        cost=choices.cost,
        n_jobs=choices.jobs,
    )

    def fit(rows: Training, hooks: Any) -> Model:
        X, columns = frames.training_matrix(rows.features)
        codes, levels = rows.target.array.codes, frames.plain(rows.target.cat.categories.tolist())
        present = sorted(np.bincount(codes).nonzero()[0], key=levels.__getitem__)
        places = np.zeros(len(levels), np.int64)
        places[present] = range(len(present))
        settings, classes = Settings(**arguments, hooks=hooks), [levels[j] for j in present]
        return fit_model(
            settings, X, columns, places[codes], classes, rows.weights, target=rows.target.name
        )

    return fit


def _like_r(choices: Choices) -> Fit:
    from ported._base.threads import thread_count
    from ported.imbtree import ImbTreeEntropy
    from ported.imbtree.r_text import collation_key

    arguments = choices.arguments(
        ("depth", "min_obs", "type", "entropy_par", "cp", "class_th", "overfit", "cf"),
        type=choices.criterion,
        entropy_par=choices.parameters,
        depth=choices.max_depth,
        min_obs=choices.min_leaf,
        overfit="prune" if choices.pruning == "pessimistic" else choices.pruning,
        cost=choices.cost,
        n_cores=thread_count(choices.jobs),
    )

    def fit(rows: Training, hooks: Any) -> Model:
        data = pd.concat([rows.features, rows.target], axis=1)
        for name, column in data.items():
            if name in rows.text_columns:  # R's `factor` would have sorted these.
                levels = sorted(column.cat.categories, key=collation_key)
                data[name] = column.cat.reorder_categories(levels)
        names = rows.target.name, rows.features.columns
        return ImbTreeEntropy(*names, data, weights=rows.weights, hooks=hooks, **arguments).model

    return fit


def _like_matlab(choices: Choices) -> Fit:
    from ported.criteria.shapes import as_criterion
    from ported.irootlab import clssr_tree
    from ported.irootlab.tree import class_numbering, train_on_columns

    pruningtypes = {"none": 0, "levels": 1, "chi2": 3}
    pruning = choices.pruning and one_of(choices.pruning, "--pruning", pruningtypes)
    if choices.min_leaf is not None or choices.cost is not None:
        raise InputError("clssr_tree has neither a leaf size nor costs")
    if choices.max_depth is not None and pruning not in (None, "levels"):
        raise InputError(f"clssr_tree has no depth limit together with --pruning {pruning}")
    criterion = as_criterion(choices.criterion or "fsgt_infgain", "--criterion")
    arguments = choices.arguments(
        ("pruningtype", "no_levels_max", "chi2threshold"),
        fsgt=criterion.bind(choices.parameters, "--param"),
        pruningtype=pruningtypes.get(pruning or ""),
        no_levels_max=choices.max_depth and choices.max_depth + 1,  # Its root is level 1.
    )

    def fit(rows: Training, hooks: Any) -> Model:
        if rows.weights is not None:
            raise InputError("clssr_tree has no weights")
        X, columns = frames.training_matrix(rows.features)
        levels = rows.target.cat.categories.to_numpy()
        numbering = class_numbering(levels)
        classes = frames.level_codes(levels.tolist(), numbering.tolist())[rows.target.array.codes]
        tree = clssr_tree(**arguments, hooks=hooks)
        return train_on_columns(tree, X, classes, numbering, columns, rows.target.name).to_model()

    return fit
