"""scikit-learn's usual scorers, for all prunings of one tree.

A last bit can decide which setting wins, so each follows scikit-learn's order of operations. Where
that would warn or fail, the measure is NaN, and is left to scikit-learn.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ported import scores
from ported._base.checks import Array
from ported.learning.prunings import Prunings
from ported.learning.trials import Tally
from ported.model.labels import in_class_order
from ported.scores.measures import margins

_BY_CLASS = [a + b for a in ("precision", "recall", "f1") for b in ("", "_macro", "_weighted")]
_BY_ROW = ("accuracy", "balanced_accuracy", "neg_log_loss")
NAMES = {*_BY_ROW, *_BY_CLASS, "matthews_corrcoef", "roc_auc"}
_MOST_CLASSES = 100
"""Beyond it, a confusion matrix for each setting is too large."""


class Measures:
    """`places` are those of the tree's classes in `classes`. A true class beyond them is new."""

    def __init__(
        self,
        trees: Prunings,
        classes: list[Any],
        places: Array,
        nodes: Array,
        actual: Array,
        weights: Array | None,
    ) -> None:
        self._trees, self._classes, self._places = trees, classes, places
        self._nodes, self._actual, self._weights = nodes, actual, weights
        self._tally = Tally(trees, places, nodes, actual, len(classes) + 1)

    def measure(self, name: str) -> Array:
        """Return a scorer's value for each pruning."""
        tally, count = self._tally, len(self._classes)
        undefined = np.full(len(self._trees), np.nan)
        if tally.predicted.min() < 0:
            return undefined
        if name == "accuracy" and self._weights is None:
            return (tally.predicted == tally.actual) @ tally.sizes / len(self._actual)
        if name != "accuracy" and not (1 < count <= _MOST_CLASSES and self._has_every_class):
            return undefined
        if name == "neg_log_loss" or (name in _BY_ROW and self._weights is not None):
            by_row: Callable[[int], float] = getattr(self, f"_{name}")
            return self._trees.each_distinct(by_row)
        if self._weights is not None:
            return undefined
        if name == "roc_auc":
            return self._trees.each_distinct(self._roc_auc) if count == 2 else undefined
        found = self._of_confusion(name)
        return undefined if found is None else found

    @cached_property
    def _has_every_class(self) -> bool:
        return np.array_equal(np.unique(self._tally.actual), np.arange(len(self._classes)))

    @cached_property
    def _confusion(self) -> Array:
        tally = self._tally
        return scores.confusion_matrix(
            tally.actual, tally.predicted, len(self._classes), tally.sizes
        )

    def _of_confusion(self, name: str) -> Array | None:
        hits, actual, predicted = margins(self._confusion)
        if name == "matthews_corrcoef":
            size = float(len(self._actual))
            covariance = hits.sum(axis=1) * size - (actual * predicted).sum(axis=1)
            spread = (size**2 - (predicted**2).sum(axis=1)) * (size**2 - (actual**2).sum(axis=1))
            return np.where(spread == 0, 0.0, covariance / np.sqrt(spread))
        kind, _, average = ("recall_macro" if name == "balanced_accuracy" else name).partition("_")
        whole = {"precision": predicted, "recall": actual, "f1": (actual + predicted) / 2}[kind]
        if average:
            return np.average(hits / whole, 1, actual if average == "weighted" else None)
        is_binary = len(self._classes) == 2 and 1 in self._classes
        return (hits / whole)[:, self._classes.index(1)] if is_binary else None

    def _predicted(self, index: int) -> Array:
        labels = self._trees.grown.labels[self._trees.stand_ins[index]]
        return self._places[labels].take(self._nodes)

    def _accuracy(self, index: int) -> float:
        return self._mean(self._predicted(index) == self._actual)

    def _balanced_accuracy(self, index: int) -> float:
        given = self._actual, self._predicted(index), len(self._classes), self._weights
        return float(scores.sensitivity(scores.confusion_matrix(*given)[:, :-1]).mean())

    def _neg_log_loss(self, index: int) -> float:
        every_node, count = np.arange(len(self._trees.grown.tree)), len(self._classes)
        p = in_class_order(self._trees.probabilities(index, every_node), self._places, count)
        if count == 2:  # The scorer hands on the second column alone.
            p[:, 0] = 1 - p[:, 1]
        least = np.finfo(float).eps
        return self._mean(np.log(p.clip(least, 1 - least))[self._nodes, self._actual])

    def _mean(self, values: Array) -> float:
        weights = self._weights
        return float(values.mean() if weights is None else (values * weights).sum() / weights.sum())

    def _roc_auc(self, index: int) -> float:
        (curve,) = self._tally.curves(index, [1])
        rates = np.array([curve.false_positive_rate, curve.true_positive_rate])
        counts = (rates * np.bincount(self._tally.actual, self._tally.sizes)[:, None]).round()
        kept = np.ones(rates.shape[1], bool)  # It drops a point midway between two others.
        kept[2:-1] = np.diff(counts[:, 1:], 2).any(axis=0)
        x, y = rates[:, kept]
        return float((np.diff(x) * (y[1:] + y[:-1]) / 2).sum())
