"""Fitting and scoring all candidates of a `TreeSearchCV` in one fold."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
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
from ported.learning.search import Failed, Fitted, Search
from ported.sklearn.estimator import TreeEstimator
from ported.sklearn.inputs import prediction_matrix
from ported.sklearn.recoding import for_recoded_classes
from ported.sklearn.search_scoring import Scoring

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
        fold, fault, start = None, None, time.perf_counter()
        try:
            fold = _Fold(self, X, y, np.asarray(train), np.asarray(test))
            for result in fold.fit(batches):
                if isinstance(result, Fitted):
                    found |= fold.outcomes(result, time.perf_counter() - start)
                start = time.perf_counter()
        except Exception as error:
            # Without a fold, the user's rows or steps failed. An InputError blames a setting.
            fault = None if fold is None or isinstance(error, InputError) else error
        # What failed is fitted again by scikit-learn, for its own errors and warnings.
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
        if fault and not any(outcome["fit_error"] for outcome in found.values()):
            raise fault  # Each setting can be fitted alone, so sharing is broken.
        return found


class _Fold:
    """One fold's rows, read as a clone of the estimator would read them."""

    def __init__(self, scorer: FoldScorer, X: Any, y: Any, train: Array, test: Array) -> None:
        self._candidates, self._scoring = scorer.candidates, scorer.scoring
        whole, self._tree = scorer.candidates.estimator, copy.copy(scorer.candidates.tree)
        self._head = head = clone(whole[:-1]) if isinstance(whole, Pipeline) else None
        features, self._y = _safe_indexing(X, train), _safe_indexing(y, train)
        if head is not None:
            features = head.fit_transform(features, self._y)
        given = _check_method_params(X, scorer.fit_params, train)
        self._rows, self._classes = self._tree.training_rows(features, self._y, **given)
        scored = {"test_scores": test} | ({"train_scores": train} if scorer.scores_training else {})
        self._parts = {
            name: self._scoring.part(X, y, rows, self._classes.tolist())
            for name, rows in scored.items()
        }
        self._matrices = self._read_parts()

    def fit(self, batches: list[list[int]]) -> Iterator[Fitted | Failed]:
        search = replace(self._candidates.search, batches=batches)
        if self._tree._may_get_places:
            search = _recoded(search, self._y, self._classes)
        return search.fit(self._tree.learner_rows(self._rows), self._matrices)

    def _read_parts(self) -> list[Array]:
        tree, head, columns = self._tree, self._head, self._rows.columns
        # As if one model tested every column, so that the rows are read once for all trees.
        reader: Any = SimpleNamespace(
            columns=columns,
            by_position=self._rows.by_position,
            tested_columns=lambda: range(len(columns)),
        )
        return [
            prediction_matrix(tree, part.X if head is None else head.transform(part.X), reader)
            for part in self._parts.values()
        ]

    def outcomes(self, fitted: Fitted, seconds: float) -> dict[int, dict[str, Any]]:
        start, (members, trees, ends) = time.perf_counter(), fitted
        found: list[dict[str, Any]] = [
            {"fit_error": None, "fit_time": seconds / len(members)} for _ in members
        ]
        for (name, part), nodes in zip(self._parts.items(), ends, strict=True):
            scores = self._scoring.scores(trees, partial(self._estimator, fitted), part, nodes)
            for outcome, score in zip(found, scores, strict=True):
                outcome[name] = score
        seconds = (time.perf_counter() - start) / len(members)
        for outcome in found:
            outcome["score_time"] = seconds
        return dict(zip(members, found, strict=True))

    def _estimator(self, fitted: Fitted, index: int) -> Any:
        tree = copy.copy(self._tree).set_params(**self._candidates.own[fitted.members[index]])
        tree.adopt(fitted.trees.model(index), self._classes)
        if self._head is None:
            return tree
        return Pipeline([*self._head.steps, (self._candidates.estimator.steps[-1][0], tree)])


def _is_plain_tree(tree: Any) -> bool:
    """Tell whether it is one of our trees, with no hooks and none of its behaviour overridden."""
    if not isinstance(tree, TreeEstimator) or tree.hooks:
        return False
    owners = (next(base for base in type(tree).__mro__ if name in vars(base)) for name in _METHODS)
    return all(base.__module__.startswith(("ported.", "sklearn.base")) for base in owners)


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
