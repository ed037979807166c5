"""Growing a `clssr_tree`."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import label_text
from ported.irootlab.columns import nameless_columns
from ported.irootlab.criteria import criterion_of
from ported.irootlab.data import training_rows
from ported.irootlab.registered import LEARNER
from ported.learning.growing import grow_tree
from ported.learning.prunings import Prunings
from ported.learning.training import Training
from ported.model.arrays import Tree
from ported.model.model import Model
from ported.tree.offers import Proposals
from ported.tree.pruning import chi_square


@dataclass(frozen=True)
class ChiSquareStop:
    """`pruningtype` 3: a split must have a χ² above the threshold."""

    threshold: float

    def ported_stop_nodes(self, nodes: Proposals) -> Array:
        return self.fails(nodes.count, nodes.masses, *nodes.child_masses.swapaxes(0, 1))

    def fails(self, count: Array, masses: Array, left: Array, right: Array) -> Array:
        # chi2-padding: every class up to the node's largest gets 0.001 on each side.
        padding = 0.001 * (masses[:, ::-1].cumsum(axis=1)[:, ::-1] > 0)
        return chi_square(left + padding, right + padding, count) <= self.threshold


def fit_table(rows: Training, settings: Mapping[str, Any], hooks: Any) -> Model:
    """Fit rows that did not come as an `irdata`."""
    if text := [column.name for column in rows.columns if column.levels is not None]:
        raise InputError(f"clssr_tree takes only numbers, and column {text[0]!r} holds labels")
    # rows-renumber, unless these are all the rows of a file that numbers its classes itself.
    if rows.reading is None or rows.is_subset:
        rows = rows.with_classes(rows.target.present_classes())
    X, _ = training_rows(rows.X, rows.target.codes)
    target = replace(rows.target, classes=tuple(map(label_text, rows.target.classes)))
    return fit_numbered(replace(rows, X=X, target=target), settings, hooks)


def fit_numbered(rows: Training, settings: Mapping[str, Any], hooks: Any) -> Model:
    """Fit checked rows, whose class codes are IRootLab's class numbers."""
    criterion = criterion_of(settings["fsgt"])
    pruningtype = settings["pruningtype"]
    if pruningtype == 2 and np.ptp(rows.target.codes):  # pruningtype-2
        raise InputError("pruningtype 2 was never implemented in IRootLab; use 0, 1 or 3")
    deepest, stop = _limits(settings)
    tree = grow_tree(rows, criterion, deepest, [stop, hooks])
    saved = {**settings, "fsgt": criterion.name}
    return rows.model(LEARNER.name, tree, settings=saved, on_missing="unclassified")


def _limits(settings: Mapping[str, Any]) -> tuple[float, ChiSquareStop | None]:
    kind = settings["pruningtype"]
    deepest = settings["no_levels_max"] - 1 if kind == 1 else math.inf
    return deepest, ChiSquareStop(settings["chi2threshold"]) if kind == 3 else None


def fit_many(rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Prunings:
    """Grow to the loosest limits, and mark where each setting would have stopped."""
    kinds = {each["pruningtype"] for each in many}
    loosest = {
        **many[0],
        "pruningtype": kinds.pop() if len(kinds) == 1 else 0,
        "no_levels_max": max(each["no_levels_max"] for each in many),
        "chi2threshold": min(each["chi2threshold"] for each in many),
    }
    model = fit_table(rows, loosest, hooks)
    tree, leaves = model.tree, np.empty((len(many), len(model.tree)), bool)
    splits = tree.count, tree.masses, tree.masses[tree.left], tree.masses[tree.right]
    for own, (deepest, stop) in zip(leaves, map(_limits, many), strict=True):
        own[:] = (tree.depth >= deepest) | (stop is not None and stop.fails(*splits))
    return Prunings(model, leaves, lambda index: {**many[index], "fsgt": model.settings["fsgt"]})


def model_of(tree: Tree, width: int, labels: list[str], settings: dict[str, Any]) -> Model:
    """Return the model of a tree that IRootLab itself trained."""
    probabilities = tree.masses / tree.count[:, None]
    return Model(
        LEARNER.name,
        tree,
        nameless_columns(width),
        tuple(labels),
        probabilities,
        probabilities.argmax(axis=1),
        settings=settings,
        by_position=True,
        on_missing="unclassified",
    )
