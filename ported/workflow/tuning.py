"""Choosing among settings by cross-validation."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ported._base.checks import Array, one_of
from ported._base.errors import InputError
from ported.learning.grid import expand
from ported.learning.learner import Learner, find_learner
from ported.learning.search import Search
from ported.learning.training import Training
from ported.learning.trials import MEASURES, Trials, run_trials
from ported.learning.watching import Progress, part_of, watching
from ported.model.model import Model
from ported.scores.measures import mean_of_defined
from ported.workflow.cross_validation import Validation, scoring_basis, validate
from ported.workflow.folds import Folds, divide, divide_again
from ported.workflow.roles import Roles, checked_roles
from ported.workflow.tuning_report import Tuning


def tune(
    data: Roles,
    learner: str | Learner | None = None,
    settings: Mapping[str, Any] | None = None,
    grid: Mapping[str, Any] | None = None,
    *,
    folds: int | Array = 5,
    seed: int = 0,
    measure: str = "accuracy",
    outer_folds: int | None = None,
    hooks: Any = None,
    progress: Progress | None = None,
) -> Tuning:
    """Cross-validate every combination of the grid's values, and fit the best to all rows.

    settings: what is not tuned.
    grid: for parameters of the learner or of its criteria, a sequence or text such as "1:8,None".
    folds: their number, or each row's fold.
    measure: one of `MEASURES`. Its mean over the folds ranks the settings; then fewer leaves do.
    outer_folds: repeat the whole search within so many folds, for a score that is not optimistic.
    progress: is told the share of the work done, and may raise to cancel.
    """
    learner, settings = find_learner(learner), settings or {}
    measure = one_of(measure, "measure", MEASURES)
    settings_grid = expand(learner, settings, grid or {})
    search = Search.of(learner, settings_grid.settings, hooks)
    chooser = _Chooser(search, measure, learner.cost_of(settings))
    rows, inner = checked_roles(data).training(learner), divide(data, learner, folds, seed)
    outer = None if outer_folds is None else divide(data, learner, outer_folds, seed)
    steps = 1 + (len(outer.parts) if outer else 0)
    trials, order, model = chooser.choose(rows, inner, part_of(progress, 0, steps))
    honest: Validation | None = None
    if outer is not None:

        def models() -> Any:
            for step, fold in enumerate(outer.parts, 1):
                own = divide_again(data, learner, fold.training, len(inner.parts), seed)
                report = part_of(progress, step, steps)
                yield chooser.choose(rows.take(fold.training), own, report)[2]

        honest = validate(data, rows, outer, models(), chooser.cost)
    return Tuning.of(settings_grid, trials, order, measure, inner, model, honest)


@dataclass(frozen=True, eq=False)
class _Chooser:
    search: Search
    measure: str
    cost: Any

    def choose(
        self, rows: Training, folds: Folds, progress: Progress | None
    ) -> tuple[Trials, Array, Model]:
        """Return the trials, the settings' places from best to worst, and the best model."""
        search, measure = self.search, self.measure
        actual, prices = scoring_basis(rows, self.cost)
        measures = [measure, *(each for each in MEASURES if each not in (measure, "auc"))]
        growths = len(search.batches) * len(folds.parts)
        report = part_of(progress, 0, growths + 1, growths)
        trials = run_trials(search, rows, folds.parts, actual, measures, prices, report)
        if len(trials.failures) == len(search.settings):
            raise trials.failures[0]
        means = mean_of_defined(trials.held_out[measure])
        means[list(trials.failures)] = np.nan
        if np.isnan(means).all():
            raise InputError(f"{measure} is undefined in every fold, as none holds two classes")
        order = np.lexsort((trials.leaves.mean(axis=0), _loss(means, measure)))
        model = watching(
            lambda hooks: search.learner.train(rows, search.settings[order[0]], hooks),
            search.hooks,
            part_of(progress, growths, growths + 1),
        )
        return trials, order, model


def _loss(means: Array, measure: str) -> Array:
    """Return what is least for the best. Means that differ only by the order of a sum tie."""
    return (means / (np.nanmax(means) or 1) if measure == "cost" else -means).round(12)
