"""Scoring the prunings of one tree as a search's `scoring` asks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from sklearn.model_selection._validation import _score
from sklearn.utils import _safe_indexing
from sklearn.utils.validation import _check_method_params

from ported._base.checks import Array
from ported.learning.prunings import Prunings
from ported.model.labels import level_codes
from ported.sklearn.inputs import class_codes
from ported.sklearn.search_measures import NAMES, Measures


class Part(NamedTuple):
    """The rows to score on."""

    X: Any
    y: Any
    params: dict[str, Any]
    classes: list[Any]
    """Those of the training rows."""
    actual: Array
    """Each row's place in `classes`; for any other class, their number."""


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

    def part(self, X: Any, y: Any, rows: Array, classes: list[Any]) -> Part:
        """Take some rows."""
        params = _check_method_params(X, self.params, rows)
        X, y = _safe_indexing(X, rows), _safe_indexing(y, rows)
        own, codes = class_codes(y, X.shape[0] if hasattr(X, "shape") else len(X))
        places = {label: place for place, label in enumerate(classes)}
        actual = np.array([places.get(label, len(classes)) for label in own.tolist()])[codes]
        return Part(X, y, params, classes, actual)

    def scores(
        self, trees: Prunings, estimator: Callable[[int], Any], part: Part, nodes: Array
    ) -> list[Any]:
        """Score each pruning on rows that end at `nodes`. `estimator` makes a pruning's."""
        found, known = self._quick(trees, part, nodes), {}
        for index in (index for index, each in enumerate(found) if each is None):
            # A scorer of the user's may look at the settings too, and not just at the tree.
            key = trees.leaves[index].tobytes() if self._names else index
            if key not in known:
                given = part.X, part.y, self.scorers, part.params, self.error_score
                known[key] = _score(estimator(index), *given)
            found[index] = known[key]
        return found

    def _quick(self, trees: Prunings, part: Part, nodes: Array) -> list[Any]:
        """Return None for each pruning that scikit-learn must score."""
        names, weights = self._names, part.params.get("sample_weight")
        if not names or not NAMES.issuperset(names.values()):
            return [None] * len(trees)
        places = np.arange(len(part.classes))
        if list(trees.grown.classes) != part.classes:
            places = level_codes(trees.grown.classes, part.classes)
        weights = None if weights is None else np.asarray(weights, np.float64)
        measures = Measures(trees, part.classes, places, nodes, part.actual, weights)
        with np.errstate(all="ignore"):
            table = np.array([measures.measure(name) for name in names.values()])
        lines = table[0].tolist()
        if None not in names:
            lines = [dict(zip(names, line, strict=True)) for line in table.T.tolist()]
        for index in np.isnan(table).any(axis=0).nonzero()[0]:
            lines[index] = None
        return lines
