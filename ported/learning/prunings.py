"""One grown tree, and the trees that several settings cut from it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from operator import itemgetter
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.model.model import Model
from ported.model.prediction import NO_CLASS


@dataclass(frozen=True, eq=False)
class Prunings:
    """A node must predict the same in each of the trees, whatever is cut off below it."""

    grown: Model
    collapse: Array
    """Settings by nodes: True where the setting would make the node a leaf, if it kept it."""
    saved_settings: Callable[[int], dict[str, Any]] | None = None
    """Gives `Model.settings` for one of the trees."""

    @staticmethod
    def whole(model: Model) -> Prunings:
        """Return the model as the only tree."""
        return Prunings(model, np.zeros((1, len(model.tree)), bool))

    def __len__(self) -> int:
        return len(self.collapse)

    def model(self, index: int) -> Model:
        """Return the model that one setting would have fitted alone."""
        model, collapse = self.grown, self.collapse[index]
        if self.saved_settings is not None:
            model = replace(model, settings=self.saved_settings(index))
        if not (collapse & ~model.tree.is_leaf).any():
            return model
        kept = model.tree.survivors(collapse)
        by_node: dict[str, Any] = {
            name: values[kept]
            for name in ("probabilities", "labels", "impurity", "decisions")
            if (values := getattr(model, name)) is not None
        }
        return replace(model, tree=model.tree.pruned(collapse), **by_node)

    @cached_property
    def stand_ins(self) -> Array:
        """Settings by nodes: the node itself or, if it is cut off, the leaf that took its place."""
        return _stand_ins(self.grown.tree.right, np.ascontiguousarray(self.collapse))

    @cached_property
    def leaves(self) -> Array:
        """Settings by nodes: the leaves of each tree."""
        remains = self.stand_ins == np.arange(len(self.grown.tree))
        return remains & (self.collapse | self.grown.tree.is_leaf)

    def each_distinct(self, measure: Callable[[int], float]) -> Array:
        """Return `measure(index)` for every tree, calling it once for trees that are the same."""
        keys = [leaves.tobytes() for leaves in self.leaves]
        found = {key: measure(index) for key, index in dict(zip(keys, count())).items()}
        return np.array([found[key] for key in keys])

    def labels(self, nodes: Array) -> Array:
        """Settings by `nodes`: the class of a row whose path in the grown tree ends at the node."""
        ends = self.stand_ins.take(nodes, axis=1)
        labels = self.grown.labels.take(ends)
        if self.grown.on_missing == "unclassified":
            labels[~np.take_along_axis(self.leaves, ends, axis=1)] = NO_CLASS
        return labels

    def probabilities(self, index: int, nodes: Array) -> Array:
        """`nodes` by classes: what one tree gives such a row. A row without a class has zeros."""
        ends = self.stand_ins[index].take(nodes)
        found = self.grown.probabilities.take(ends, axis=0)
        if self.grown.on_missing == "unclassified":
            found[~self.leaves[index].take(ends)] = 0
        return found


def alike(many: Sequence[Mapping[str, Any]], *names: str) -> list[tuple[Any, list[int]]]:
    """Group settings by their values of `names`. Returns one of each group, and all its places."""
    groups: dict[tuple[int, ...], list[int]] = {}
    # A grid repeats the same objects, and their identity tells 1 from 1.0.
    for place, key in enumerate(
        zip(*(map(id, map(itemgetter(n), many)) for n in names), strict=True)
    ):
        groups.setdefault(key, []).append(place)
    return [(many[members[0]], members) for members in groups.values()]


@kernel
def _stand_ins(right: Array, collapse: Array) -> Array:
    found = np.zeros(collapse.shape, np.int64)
    for setting in range(len(collapse)):
        own = found[setting]
        for node in range(len(right)):
            if right[node] >= 0:
                is_cut = collapse[setting, own[node]]
                own[node + 1] = own[node] if is_cut else node + 1
                own[right[node]] = own[node] if is_cut else right[node]
    return found
