"""`TreeSearchCV`."""

from __future__ import annotations

import time
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, ParameterGrid, check_cv
from sklearn.model_selection._validation import (
    _insert_error_scores,
    _warn_or_raise_about_fit_failures,
)
from sklearn.utils import indexable
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import _check_method_params

from ported._base.errors import InputError
from ported.sklearn.search_folds import Candidates, FoldScorer
from ported.sklearn.search_scoring import Scoring


class TreeSearchCV(GridSearchCV):
    """`GridSearchCV`, with its arguments, attributes and results, in far fewer fits.

    The estimator is one of ported's trees, alone or at the end of a `Pipeline`. Each fold is sorted
    once, and settings that differ only in depth or pruning share one growth, and its `fit_time`.
    What cannot be shared safely, such as a tree with hooks, is left to `GridSearchCV` itself.
    """

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        """Score every setting and, with `refit`, fit the best to all rows."""
        self._validate_params()
        grid = list(ParameterGrid(self.param_grid))
        candidates = Candidates.of(self.estimator, grid, params)
        if candidates is None or y is None or getattr(self, "_skl_callbacks", None):
            return super().fit(X, y, **params)

        scorers, metric = self._get_scorers()
        X, y = indexable(X, y)
        routed = self._get_routed_params_for_fit(_check_method_params(X, params=params))
        splits = list(check_cv(self.cv, y, classifier=True).split(X, y, **routed.splitter.split))
        if not splits:
            raise InputError("cv gives no splits")
        if self.verbose:
            growths = len(candidates.search.batches) * len(splits)
            print(f"Scoring {len(grid)} candidates in {len(splits)} folds, from {growths} growths")
        scoring = Scoring(self.scoring, scorers, routed.scorer.score, self.error_score)
        scorer = FoldScorer(candidates, scoring, routed.estimator.fit, self.return_train_score)
        outcomes = self._outcomes(scorer, X, y, splits)

        _warn_or_raise_about_fit_failures(outcomes, self.error_score)
        if callable(self.scoring):
            _insert_error_scores(outcomes, self.error_score)
        self.multimetric_ = isinstance(outcomes[0]["test_scores"], dict)
        if callable(self.scoring) and self.multimetric_:
            self._check_refit_for_multimetric(outcomes[0]["test_scores"])
            metric = self.refit
        self.n_splits_, self.scorer_ = len(splits), getattr(scorers, "_scorers", scorers)
        self.cv_results_ = self._format_results(grid, len(splits), outcomes)
        self._choose(metric)
        if self.refit:
            self._refit(X, y, routed.estimator.fit)
        return self

    def _outcomes(self, scorer: FoldScorer, X: Any, y: Any, splits: list[Any]) -> list[Any]:
        """Return scikit-learn's record of each fit, by setting and then by fold."""
        batches = scorer.candidates.search.batches
        # A fold is one task, unless that would leave workers idle.
        parts = min(len(batches), max(1, effective_n_jobs(self.n_jobs) // len(splits)))
        tasks = [(fold, part) for fold in range(len(splits)) for part in range(parts)]
        answers = Parallel(self.n_jobs, pre_dispatch=self.pre_dispatch)(
            delayed(scorer.outcomes)(X, y, *splits[fold], batches[part::parts])
            for fold, part in tasks
        )
        table = np.empty((len(scorer.candidates.grid), len(splits)), object)
        for (fold, _), answer in zip(tasks, answers, strict=True):
            table[list(answer), fold] = list(answer.values())
        return table.ravel().tolist()

    def _choose(self, metric: Any) -> None:
        if self.refit or not self.multimetric_:
            self.best_index_ = self._select_best_index(self.refit, metric, self.cv_results_)
            self.best_params_ = self.cv_results_["params"][self.best_index_]
            if not callable(self.refit):
                self.best_score_ = self.cv_results_[f"mean_test_{metric}"][self.best_index_]

    def _refit(self, X: Any, y: Any, params: Any) -> None:
        best = clone(self.estimator).set_params(**clone(self.best_params_, safe=False))
        start = time.perf_counter()
        self.best_estimator_ = best.fit(X, y, **params)
        self.refit_time_ = time.perf_counter() - start
        if hasattr(best, "feature_names_in_"):
            self.feature_names_in_ = best.feature_names_in_
