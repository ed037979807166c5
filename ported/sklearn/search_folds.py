"""Fitting and scoring all candidates of a `TreeSearchCV` in one fold."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.model_selection._validation import _fit_and_score
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import _check_method_params

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.learning.learner import find_learner
from ported.learning.search import Fitted, Search
from ported.sklearn.estimator import TreeEstimator
from ported.sklearn.recoding import for_recoded_classes
from ported.sklearn.search_measures import Part, Scoring

_METHODS = ("fit", "set_params", "apply", "predict", "predict_proba", "score")
_GENERATORS = (np.random.RandomState, np.random.Generator)


class Candidates(NamedTuple):
    """An estimator's grid, as a search of its learner's settings."""

    estimator: Any
    tree: Any
    """An unfitted copy of the estimator, or of a pipeline's last step."""
    grid: list[dict[str, Any]]
    own: list[dict[str, Any]]
    """The grid under the tree's own names."""
    search: Search

    @staticmethod
    def of(estimator: Any, grid: list[Any], fit_params: Mapping[str, Any]) -> Candidates | None:
        """Return None unless the engine is sure to give what fitting each clone would."""
        tree, own, passed = estimator, grid, {"groups", "sample_weight", "side"}
        if type(estimator) is Pipeline and len(estimator.steps) > 1:
            name, tree = estimator.steps[-1]
            if not all(key.startswith(f"{name}__") for each in grid for key in each):
                return None
            own = [{key[len(name) + 2 :]: x for key, x in each.items()} for each in grid]
            passed = {"groups"}
        if not _is_plain_tree(tree) or fit_params.keys() - passed:
            return None
        tree = clone(tree)
        learner, base = find_learner(tree.learner), tree.learner_settings()
        varied = {name for each in own for name in each}
        if varied - learner.defaults.keys():
            return None
        if "sample_weight" in fit_params and any(learner.cost_of(each) is not None for each in own):
            return None  # What an estimator makes of weights may depend on the costs.
        values = [*base.values(), *(value for each in own for value in each.values())]
        if any(isinstance(value, _GENERATORS) for value in values):  # Each clone has its own copy.
            return None
        try:
            return Candidates(estimator, tree, grid, own, Search.varying(learner, base, own))
        except InputError:
            return None


@dataclass(frozen=True)
class FoldScorer:
    """What a worker needs, beside the rows."""

    candidates: Candidates
    scoring: Scoring
    fit_params: Mapping[str, Any]
    scores_training: bool

    def outcomes(
        self, X: Any, y: Any, train: Array, test: Array, batches: list[list[int]]
    ) -> dict[int, dict[str, Any]]:
        """Return scikit-learn's record of each setting in these batches."""
        found: dict[int, dict[str, Any]] = {}
        fits = self._fits(X, y, np.asarray(train), np.asarray(test), batches)
        while fitted := _next_unless_failed(fits):
            found |= self._scored(*fitted)
        # Whatever failed is fitted again by scikit-learn, for its own errors and warnings.
        for member in (member for batch in batches for member in batch if member not in found):
            found[member] = _fit_and_score(
                clone(self.candidates.estimator),
                X,
                y,
                scorer=self.scoring.scorers,
                train=train,
                test=test,
                verbose=0,
                parameters=self.candidates.grid[member],
                fit_params=self.fit_params,
                score_params=self.scoring.params,
                return_train_score=self.scores_training,
                return_times=True,
                error_score=self.scoring.error_score,
            )
        return found

    def _fits(
        self, X: Any, y: Any, train: Array, test: Array, batches: list[list[int]]
    ) -> Iterator[tuple[Any, ...]]:
        start, whole = time.perf_counter(), self.candidates.estimator
        head, tree = (
            clone(whole[:-1]) if isinstance(whole, Pipeline) else None,
            copy.copy(self.candidates.tree),
        )
        X_train, y_train = _safe_indexing(X, train), _safe_indexing(y, train)
        given = _check_method_params(X, self.fit_params, train)
        features = X_train if head is None else head.fit_transform(X_train, y_train)
        rows, classes = tree.training_rows(features, y_train, **given)

        parts = {"test": self.scoring.part(X, y, test, head, classes)}
        if self.scores_training:
            parts["train"] = self.scoring.part(X, y, train, head, classes)
        search = replace(self.candidates.search, batches=batches)
        if tree._may_get_places:
            search = _recoded(search, y_train, classes)
        for result in search.fit(tree.learner_rows(rows), []):
            if isinstance(result, Fitted):
                tree.adopt(result.trees.grown, classes)
                yield result, tree, head, parts, time.perf_counter() - start
            start = time.perf_counter()

    def _scored(
        self, fitted: Fitted, tree: Any, head: Any, parts: dict[str, Part], seconds: float
    ) -> dict[int, dict[str, Any]]:
        members, trees, _ = fitted

        def estimator(index: int) -> Any:
            own = copy.copy(tree).set_params(**self.candidates.own[members[index]])
            own.adopt(trees.model(index), tree.classes_)
            name = None if head is None else self.candidates.estimator.steps[-1][0]
            return own if head is None else Pipeline([*head.steps, (name, own)])

        start = time.perf_counter()
        scores = {
            f"{name}_scores": self.scoring.scores(trees, tree, estimator, part)
            for name, part in parts.items()
        }
        shared = {
            "fit_error": None,
            "fit_time": seconds / len(members),
            "score_time": (time.perf_counter() - start) / len(members),
        }
        found = {member: shared.copy() for member in members}
        for name, values in scores.items():
            for outcome, value in zip(found.values(), values, strict=True):
                outcome[name] = value
        return found


def _is_plain_tree(tree: Any) -> bool:
    """Tell whether it is one of our trees, with no hooks and none of its behaviour overridden."""
    if not isinstance(tree, TreeEstimator) or tree.hooks:
        return False
    owners = (next(base for base in type(tree).__mro__ if name in vars(base)) for name in _METHODS)
    return all(base.__module__.startswith(("ported.", "sklearn.base")) for base in owners)


def _next_unless_failed(fits: Iterator[Any]) -> Any:
    with suppress(Exception):
        return next(fits)
    return None


def _recoded(search: Search, y: Any, classes: Array) -> Search:
    """Recode as a clone's `fit` would. The settings of a batch name their classes alike."""
    settings = list(search.settings)
    for batch in search.batches:
        before = dict(settings[batch[0]])
        after = for_recoded_classes(before, y, classes.tolist())
        if changes := {name: value for name, value in after.items() if value is not before[name]}:
            for member in batch:
                settings[member] = {**settings[member], **changes}
    return replace(search, settings=settings)
