"""Fitting many settings to many folds, with as few growths as the learner allows."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.learning.learner import Learner
from ported.learning.prunings import Prunings
from ported.learning.training import Training
from ported.learning.watching import Progress, part_of, watching

_MOST_IN_A_BATCH = 512
"""Arrays of settings by nodes, or by rows, must fit in memory."""
_CELLS_TO_WATCH = 100_000
"""A smaller table is fitted in little more time than it takes to set up a hook."""
_PLAIN = frozenset((str, int, float, bool, type(None)))


class Fold(NamedTuple):
    """Rows, from 0."""

    training: Array
    held_out: Array


def folds_of(fold_numbers: Array) -> list[Fold]:
    """Turn each row's fold into the folds, in the order of their numbers."""
    masks = (fold_numbers == number for number in np.unique(fold_numbers))
    return [Fold(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]


class Fitted(NamedTuple):
    """The trees of some settings."""

    members: list[int]
    """The settings' places in the search."""
    trees: Prunings
    ends: list[Array]
    """For each matrix that was asked about, the node of the grown tree where each row ends."""


class Failed(NamedTuple):
    """A setting that cannot be fitted, or whose tree cannot predict."""

    member: int
    error: InputError


@dataclass(frozen=True, eq=False)
class Search:
    """Checked settings, in batches that each need one growth."""

    learner: Learner
    settings: Sequence[Mapping[str, Any]]
    batches: list[list[int]]
    hooks: Any = None

    @staticmethod
    def of(learner: Learner, settings: Sequence[Mapping[str, Any]], hooks: Any = None) -> Search:
        """Plan the search. Hooks may do anything, so with them each setting is fitted alone."""
        keys = [None if hooks else learner.growth_key(each) for each in settings]
        return Search(learner, settings, _batches(keys), hooks)

    @staticmethod
    def varying(
        learner: Learner, base: Mapping[str, Any], changes: Sequence[Mapping[str, Any]]
    ) -> Search:
        """Plan a search of unchecked changes. One that is refused will fail when it is fitted."""
        base, by_name = learner.settings(base), {each.name: each for each in learner.parameters}
        checked: dict[tuple[str, int], Any] = {}
        settings, keys = [], []
        for change in changes:
            try:
                for name, value in change.items():
                    if (name, id(value)) not in checked:
                        checked[name, id(value)] = by_name[name].checked(value)
                settings.append(base | {name: checked[name, id(x)] for name, x in change.items()})
                keys.append(learner.growth_key(settings[-1]))
            except InputError:
                settings.append({**base, **change})
                keys.append(None)
        return Search(learner, settings, _batches(keys))

    def fit(
        self,
        rows: Training,
        matrices: Sequence[Array],
        progress: Progress | None = None,
    ) -> Iterator[Fitted | Failed]:
        """Fit every setting to the rows, and send the rows of `matrices` down its tree."""
        if len(self.batches) > 1:
            rows = replace(rows, memo={})
        for step, batch in enumerate(self.batches):
            work = partial(self._fit, batch, rows, matrices)
            report = part_of(progress, step, len(self.batches))
            yield from watching(work, self.hooks, report, math.prod(rows.X.shape) > _CELLS_TO_WATCH)

    def cross(
        self,
        rows: Training,
        folds: Sequence[Fold],
        progress: Progress | None = None,
        scored: bool = False,
    ) -> Iterator[tuple[int, Fitted | Failed]]:
        """Yield each fold's number, from 0, and results.

        If they are to be `scored`, `ends` are those of the held-out rows and of the training rows.
        """
        for number, fold in enumerate(folds):
            training = rows.take(fold.training)
            matrices = [rows.X[fold.held_out], training.X] if scored else []
            report = part_of(progress, number, len(folds))
            for result in self.fit(training, matrices, report):
                yield number, result

    def _fit(self, batch: list[int], rows: Training, matrices: Any, hooks: Any) -> Any:
        many = [self.settings[member] for member in batch]
        try:
            trees = self.learner.train_many(rows, many, hooks)
            return [Fitted(batch, trees, [trees.grown.predict(X).nodes for X in matrices])]
        except InputError as error:
            if len(batch) == 1:
                return [Failed(batch[0], error)]
        # The fault may lie in one setting, or in nodes that only the deepest tree has.
        return [result for member in batch for result in self._fit([member], rows, matrices, hooks)]


def _batches(keys: Sequence[Any]) -> list[list[int]]:
    sharing: dict[Hashable, list[int]] = {}
    for place, key in enumerate(keys):
        sharing.setdefault(place if key is None else frozen(key), []).append(place)
    return [
        members[start : start + _MOST_IN_A_BATCH]
        for members in sharing.values()
        for start in range(0, len(members), _MOST_IN_A_BATCH)
    ]


def frozen(value: Any) -> Any:
    """Return a key that two values share only if they mean the same. Even 1 and 1.0 may not."""
    if type(value) in _PLAIN or isinstance(value, np.generic):
        return type(value), value
    if isinstance(value, dict):
        return dict, *value, frozen(list(value.values()))
    if isinstance(value, list | tuple):
        kinds = tuple(map(type, value))
        return kinds, tuple(value if _PLAIN.issuperset(kinds) else map(frozen, value))
    return object, id(value)
