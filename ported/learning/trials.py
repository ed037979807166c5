"""How each setting of a search did in each fold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ported import scores
from ported._base.checks import Array
from ported._base.errors import InputError
from ported.learning.prunings import Prunings
from ported.learning.search import Failed, Fold, Search
from ported.learning.training import Target, Training
from ported.learning.watching import Progress
from ported.model.labels import in_class_order, level_codes, recoded
from ported.scores.measures import mean_of_defined
from ported.scores.roc import positive_classes

MEASURES = ("accuracy", "balanced_accuracy", "kappa", "auc", "cost")
"""Each is a field of `Scores`, but that cost is per row. Only cost is better when lower."""
_MOST_CELLS = 1 << 22


@dataclass(frozen=True, eq=False)
class Trials:
    """Each array is folds by settings, with NaN for what is undefined or failed."""

    held_out: dict[str, Array]
    training: dict[str, Array]
    leaves: Array
    leaf_classes: Array
    """How many classes the leaves predict."""
    failures: dict[int, InputError]
    """Each failed setting's first error."""


def run_trials(
    search: Search,
    rows: Training,
    folds: Sequence[Fold],
    actual: Target,
    measures: Sequence[str],
    cost: Array | None = None,
    progress: Progress | None = None,
) -> Trials:
    """Score each tree on its fold, and on its own rows. `cost` follows the classes of `actual`."""

    def unknown() -> Array:
        return np.full((len(folds), len(search.settings)), np.nan)

    held_out, training = ({name: unknown() for name in measures} for _ in range(2))
    trials = Trials(held_out, training, unknown(), unknown(), {})
    for number, result in search.cross(rows, folds, progress, scored=True):
        if isinstance(result, Failed):
            trials.failures.setdefault(result.member, result.error)
            continue
        members, trees, ends = result
        places = level_codes(trees.grown.classes, actual.classes)
        for found, part, nodes in zip((held_out, training), folds[number][::-1], ends, strict=True):
            tally = Tally(trees, places, nodes, actual.codes[part], len(actual.classes))
            for name, values in tally.measures(measures, cost).items():
                found[name][number, members] = values
        trials.leaves[number, members] = trees.leaves.sum(axis=1)
        predicts = np.zeros((len(trees), trees.grown.labels.max() + 1), bool)
        tree, leaf = trees.leaves.nonzero()
        predicts[tree, trees.grown.labels[leaf]] = True
        trials.leaf_classes[number, members] = predicts.sum(axis=1)
    return trials


class Tally:
    """Rows that share a node and a class fare alike in every tree, so they are scored as one."""

    def __init__(
        self, trees: Prunings, places: Array, nodes: Array, actual: Array, class_count: int
    ) -> None:
        self._trees, self._places, self._class_count = trees, places, class_count
        groups, self.sizes = np.unique(nodes * class_count + actual, return_counts=True)
        self._nodes, self.actual = np.divmod(groups, class_count)

    def measures(self, names: Sequence[str], cost: Array | None) -> dict[str, Array]:
        """Return each of these `MEASURES`, for every tree."""
        found = {name: np.empty(len(self._trees)) for name in names}
        step = max(1, _MOST_CELLS // self._class_count**2)
        for start in range(0, len(self._trees), step):
            some = slice(start, start + step)
            confusion = scores.confusion_matrix(
                self.actual, self.predicted[some], self._class_count, self.sizes
            )
            for name in found.keys() - {"auc", "cost"}:
                found[name][some] = getattr(scores, name)(confusion)
            if "cost" in found:
                found["cost"][some] = scores.mean_cost(confusion, cost)
        if "auc" in found:
            found["auc"] = self._trees.each_distinct(self._auc)
        return found

    @cached_property
    def predicted(self) -> Array:
        """Settings by groups: the class, or -1."""
        return recoded(self._trees.labels(self._nodes), self._places)

    def curves(self, index: int, codes: Iterable[int]) -> Iterator[scores.RocCurve]:
        """Yield one tree's ROC curve for each of these classes against the rest."""
        found = self._trees.probabilities(index, self._nodes)
        p = in_class_order(found, self._places, self._class_count)
        for code in codes:
            positives = self.sizes * (self.actual == code)
            yield scores.roc_curve(p[:, code], positives, self.sizes - positives)

    def _auc(self, index: int) -> float:
        curves = self.curves(index, positive_classes(self._class_count))
        return float(mean_of_defined(np.array([each.auc for each in curves])))
