"""scikit-learn's scores of many prunings of one tree.

A last bit can decide which setting wins. So the usual scorers are followed here in their order of
operations, for all prunings at once, and whatever they would warn about is left to them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import trapezoid
from sklearn.model_selection._validation import _score
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import _check_method_params

from ported import scores
from ported._base.checks import Array
from ported.learning.prunings import Prunings
from ported.scores.measures import margins
from ported.sklearn.inputs import class_codes

_BY_CLASS = ("precision", "recall", "f1")
_AVERAGES = ("", "_macro", "_weighted")
_QUICK = {
    "accuracy",
    "balanced_accuracy",
    "roc_auc",
    *(a + b for a in _BY_CLASS for b in _AVERAGES),
}
_MOST_CLASSES = 100
"""Beyond it, a confusion matrix for each setting is too large."""


class Part(NamedTuple):
    """The rows to score on."""

    X: Any
    y: Any
    params: dict[str, Any]
    features: Any
    """X as the tree gets it."""
    actual: Array
    """Each row's place among the tree's classes, or -1."""


@dataclass(frozen=True)
class Scoring:
    """A search's `scoring`, and what scikit-learn made of it."""

    asked: Any
    scorers: Any
    params: Mapping[str, Any]
    error_score: Any

    @cached_property
    def _names(self) -> dict[str | None, str] | None:
        """Each result's scorer by name, if all were named. A lone result's key is None."""
        asked = "accuracy" if self.asked is None else self.asked
        if callable(asked):
            return None
        if isinstance(asked, str):
            return {None: asked}
        names = asked if isinstance(asked, dict) else {name: name for name in asked}
        return names if all(isinstance(name, str) for name in names.values()) else None

    def part(self, X: Any, y: Any, rows: Array, head: Any, classes: Array) -> Part:
        """Take some rows. `head` is the fitted part of a pipeline that comes before the tree."""
        params = _check_method_params(X, self.params, rows)
        X, y = _safe_indexing(X, rows), _safe_indexing(y, rows)
        own, codes = class_codes(y, X.shape[0] if hasattr(X, "shape") else len(X))
        places = {label: place for place, label in enumerate(classes.tolist())}
        actual = np.array([places.get(label, -1) for label in own.tolist()])[codes]
        return Part(X, y, params, X if head is None else head.transform(X), actual)

    def scores(
        self, trees: Prunings, grown: Any, estimator: Callable[[int], Any], part: Part
    ) -> list[Any]:
        """Score each pruning. `grown` is the whole tree's estimator; `estimator` makes theirs."""
        found, known = self._quick(trees, grown, part), {}
        for index in (index for index, each in enumerate(found) if each is None):
            # A scorer of the user's may look at the settings too, and not just at the tree.
            key = trees.leaves[index].tobytes() if self._names else index
            if key not in known:
                given = part.X, part.y, self.scorers, part.params, self.error_score
                known[key] = _score(estimator(index), *given)
            found[index] = known[key]
        return found

    def _quick(self, trees: Prunings, grown: Any, part: Part) -> list[Any]:
        """Return None for each pruning that scikit-learn must score."""
        unknown, names, weights = [None] * len(trees), self._names, part.params.get("sample_weight")
        if not names or not _QUICK.issuperset(names.values()):
            return unknown
        try:
            labelled = _Labelled(trees, grown, part, weights)
        except ValueError:  # Perhaps only the deeper trees cannot predict.
            return unknown
        with np.errstate(all="ignore"):
            table = np.array([labelled.measure(name) for name in names.values()]).T
        lines = (
            table[:, 0].tolist()
            if None in names
            else [dict(zip(names, line, strict=True)) for line in table.tolist()]
        )
        for index in np.isnan(table).any(axis=1).nonzero()[0]:
            lines[index] = None
        return lines


class _Labelled:
    """What each pruning says of the rows. A measure is NaN where it is not plainly defined."""

    def __init__(self, trees: Prunings, grown: Any, part: Part, weights: Any) -> None:
        self._trees, self._classes, self._actual = trees, grown.classes_, part.actual
        self._weights = None if weights is None else np.asarray(weights, np.float64)
        self._nodes, self._places = grown.apply(part.features), grown._places
        if self._places is None:
            self._places = np.arange(len(self._classes))
        labels = trees.labels(self._nodes)
        self._predicted = self._places.take(labels)
        if labels.min() < 0 or self._places.min() < 0:
            raise ValueError

    def measure(self, name: str) -> Array:
        if name == "accuracy":
            hits = self._predicted == self._actual
            if self._weights is None:
                return np.count_nonzero(hits, axis=1) / hits.shape[1]
            return (hits * self._weights).sum(axis=1) / self._weights.sum()
        count, undefined = len(self._classes), np.full(len(self._trees), np.nan)
        if count > _MOST_CLASSES or len(np.unique(self._actual)) != count or self._actual.min() < 0:
            return undefined
        if name == "balanced_accuracy":
            return scores.sensitivity(self._confusion).mean(axis=1)
        if self._weights is not None:
            return undefined
        if name == "roc_auc":
            return self._areas() if count == 2 else undefined
        kind, _, average = name.partition("_")
        hits, actual, predicted = margins(self._confusion)
        whole = {"precision": predicted, "recall": actual, "f1": (actual + predicted) / 2}[kind]
        by_class = hits / whole
        if average:
            return np.average(by_class, 1, actual if average == "weighted" else None)
        labels = self._classes.tolist()
        return by_class[:, labels.index(1)] if count == 2 and 1 in labels else undefined

    @cached_property
    def _confusion(self) -> Array:
        given = self._actual, self._predicted, len(self._classes), self._weights
        return scores.confusion_matrix(*given)[..., :-1]

    def _areas(self) -> Array:
        nodes, places = np.unique(self._nodes, return_inverse=True)
        positives, negatives = (np.bincount(places, self._actual == code) for code in (1, 0))
        totals = np.array([[negatives.sum()], [positives.sum()]])

        def area(index: int) -> float:
            p = self._trees.probabilities(index, nodes)[:, self._places.argmax()]
            curve = scores.roc_curve(p, positives, negatives)
            rates = np.array([curve.false_positive_rate, curve.true_positive_rate])
            kept = np.ones(rates.shape[1], bool)  # It drops a point midway between two others.
            kept[2:-1] = np.diff((rates * totals).round()[:, 1:], 2).any(axis=0)
            return float(trapezoid(rates[1, kept], rates[0, kept]))

        return self._trees.each_distinct(area)
