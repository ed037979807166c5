"""Handing a tree to viewers that accept only scikit-learn's own."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csc_matrix
from sklearn.tree import DecisionTreeClassifier
from sklearn.tree._tree import NODE_DTYPE, TREE_UNDEFINED

from ported._base.checks import Array, real_array
from ported._base.errors import InputError
from ported.model.arrays import LEFT
from ported.model.frames import matrix_for
from ported.model.labels import level_codes
from ported.model.model import Model, predicting_model
from ported.model.routing import find_leaves

_NAMES = {"Shannon": "entropy", "entropy": "entropy", "gini": "gini"}


def to_sklearn(fitted: Any, X: Any) -> DecisionTreeClassifier:
    """Return a fitted tree as scikit-learn's, for `plot_tree`, `export_text`, SHAP and the like.

    The result routes every row of X, usually the training data, as the tree does. A tree is
    refused if it has categorical columns, labels other than the most probable class, or a split
    of X that float32, to which scikit-learn rounds its input, cannot make.
    """
    model = predicting_model(fitted)
    tree, rules = model.tree, model.tree.rules
    classes = np.arange(len(model.classes))
    if model.estimator_classes and set(model.estimator_classes) == set(model.classes):
        classes = level_codes(model.estimator_classes, model.classes)
    _refuse_unfaithful(model, classes)
    by_name = hasattr(X, "columns") and not model.by_position
    values = matrix_for(model, X, "X") if by_name else real_array(X, "X")
    if values.ndim != 2 or values.shape[1] != len(model.columns):
        raise InputError(f"X has shape {values.shape}; the tree has {len(model.columns)} columns")
    nodes = np.zeros(len(tree), NODE_DTYPE)
    nodes["left_child"], nodes["right_child"] = tree.left, tree.right
    nodes["feature"] = np.where(tree.is_leaf, TREE_UNDEFINED, rules.column)
    nodes["threshold"] = np.where(tree.is_leaf, TREE_UNDEFINED, _float32_thresholds(model, values))
    nodes["impurity"] = model.impurities()
    nodes["n_node_samples"], nodes["weighted_n_node_samples"] = tree.count, tree.mass
    nodes["missing_go_to_left"] = rules.missing == LEFT

    if "split_kind" in NODE_DTYPE.names:  # From scikit-learn 1.10: -1 for a leaf, 0 for a number.
        nodes["split_kind"] = np.where(tree.is_leaf, -1, 0)

    # The private attributes change between versions, so scikit-learn makes them, on no data.
    blank = csc_matrix((2 * len(classes), len(model.columns)))
    result = DecisionTreeClassifier().fit(blank, classes.repeat(2))
    tree_type, arguments, _ = result.tree_.__reduce__()
    result.tree_ = tree_type(*arguments)  # Only an empty tree makes room for a state.
    criterion = "entropy" if model.impurity is None else model.settings.get("criterion")
    result.criterion = _NAMES.get(str(criterion), "impurity")
    result.classes_ = np.array(model.classes)[classes]
    if not model.by_position:
        result.feature_names_in_ = np.array([column.name for column in model.columns], object)
    shares = np.ascontiguousarray(model.probabilities[:, None, classes])
    state = {
        "max_depth": tree.depth.max(),
        "node_count": len(tree),
        "nodes": nodes,
        "values": shares,
    }
    result.tree_.__setstate__(state)
    return result


def _refuse_unfaithful(model: Model, classes: Array) -> None:
    if named := [column.name for column in model.columns if column.levels is not None]:
        raise InputError(
            f"scikit-learn's trees have no categorical columns, and {named[0]!r} is one"
        )
    likeliest = classes[model.probabilities[:, classes].argmax(axis=1)]
    if (model.labels != likeliest)[model.tree.is_leaf].any():
        raise InputError(
            "scikit-learn's trees predict the most probable class; this tree's costs choose another"
        )


def _float32_thresholds(model: Model, X: Array) -> Array:
    """Return thresholds that route these rows alike once the rows are rounded to float32."""
    tree, rules = model.tree, model.tree.rules
    with np.errstate(over="ignore"):
        narrow = X.astype(np.float32)
    ends, threshold = find_leaves(tree, X), rules.threshold.copy()
    rows, nodes = np.flatnonzero(ends), ends[ends > 0]
    while len(rows):  # A value that went left may round to above the threshold.
        parents = tree.parent[nodes]
        went_left = nodes == parents + 1
        values = narrow[rows, rules.column[parents]]
        np.fmax.at(threshold, parents[went_left], values[went_left])
        rows, nodes = rows[parents > 0], parents[parents > 0]
    narrow_ends = find_leaves(replace(tree, rules=replace(rules, threshold=threshold)), narrow)
    tested = narrow[:, np.unique(rules.column[~tree.is_leaf])]
    if (wrong := (narrow_ends != ends) | ~tree.is_leaf[ends] | np.isinf(tested).any(axis=1)).any():
        raise InputError(
            f"scikit-learn's trees cannot route row {wrong.argmax()} of X as this tree does: they "
            "round values to float32, refuse infinities, and send every missing value on"
        )
    return threshold
