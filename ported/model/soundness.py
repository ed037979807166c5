"""Checking a model that came from a file. Kernels trust its arrays, so every index is checked."""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.model.arrays import LEAF, LEFT, STOP, Tree
from ported.model.model import Model

_MOST_ROWS = 2**53


def damaged(fault: object) -> InputError:
    """Build the error for a file that cannot be right."""
    return InputError(f"it is damaged: {fault}")


def require(holds: Any, fault: str) -> None:
    """Refuse a file unless this holds everywhere."""
    if not (holds.all() if isinstance(holds, np.ndarray) else holds):
        raise damaged(fault)


def check_model(model: Model) -> Model:
    """Return the model if it is sound. Its arrays must already have a row per node."""
    tree, width = model.tree, model.tree.masses.shape[1]
    require(model.columns or len(tree) == 1, "columns is empty")
    _check_shape(tree, len(model.columns))
    _check_levels(model)
    _within(tree.rules.threshold, "threshold", -np.inf, np.inf)
    _within(tree.rules.missing, "missing", LEFT, STOP)
    _within(tree.count, "count", 0, _MOST_ROWS)
    _within(tree.masses, "masses", 0, float(np.finfo(float).max))
    _within(model.probabilities, "probabilities", 0, 1)
    _within(model.labels, "label", 0, width - 1)
    if model.decisions is not None:
        _within(model.decisions, "decision", 0, _MOST_ROWS)
    if model.on_missing == "routed":
        require(tree.is_leaf[tree.rules.missing == STOP], "a split has no side for missing values")

    # A tree that may leave rows unclassified may lose them in training too, and leave its last
    # classes without a label or repeat one.
    is_loose = model.on_missing == "unclassified"
    inner = np.flatnonzero(~tree.is_leaf)
    lost = tree.count[inner] - tree.count[inner + 1] - tree.count[tree.right[inner]]
    require(
        lost >= 0 if is_loose else lost == 0, "the count of a node is not the sum of its children's"
    )
    count = len(model.classes)
    require(is_loose or len(set(model.classes)) == count, "classes has an entry twice")
    require(
        count == width or (is_loose and count < width),
        f"there are {count} classes, but masses has {width} per node",
    )
    return model


def _check_shape(tree: Tree, column_count: int) -> None:
    require(len(tree), "there are no nodes")
    _within(tree.right, "right", LEAF, len(tree) - 1)
    _within(tree.rules.column, "column", LEAF, column_count - 1)
    inner = np.flatnonzero(~tree.is_leaf)
    right = tree.right[inner]
    require(right > inner + 1, "a right child does not come after the left one, as in a cycle")
    require(
        tree.end[0] == len(tree) and (tree.end[inner + 1] == right).all(),
        "the nodes are not one tree in pre-order",
    )
    require((tree.rules.column == LEAF) == tree.is_leaf, "column and right disagree on the leaves")


def _check_levels(model: Model) -> None:
    rules, columns = model.tree.rules, model.columns
    for column in columns:
        require(
            len(set(column.levels or ())) == len(column.levels or ()), "levels has an entry twice"
        )
    # The last entry is for the leaves, whose column is -1.
    known = np.array([len(each.levels or ()) for each in columns] + [0])[rules.column]
    by_sets = np.array([each.levels is not None and not each.ordered for each in columns] + [False])
    _within(rules.level_count, "level_count", 0, known.max())
    require(
        rules.level_count[by_sets[rules.column]], "a split on a categorical column lists no levels"
    )
    require(
        rules.level_count.sum() == len(rules.levels) == len(rules.places),
        "level_codes and level_places must have as many entries as level_count says",
    )
    owner = np.arange(len(known)).repeat(rules.level_count)
    require(
        (rules.levels >= 0) & (rules.levels < known[owner]),
        "level_codes has a level that its column lacks",
    )
    require(
        (np.diff(rules.levels) > 0) | (np.diff(owner) > 0), "the level_codes of a split must ascend"
    )


def _within(array: Array, name: str, least: float, most: float) -> None:
    require((array >= least) & (array <= most), f"{name} must be from {least:g} to {most:g}")
