"""Predicting with a tree, and printing it."""

from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported._base.text import label_text
from ported.imbtree.nodes import TreeNode
from ported.imbtree.printing import lines_of, table_of
from ported.model import frames
from ported.model.labels import level_codes
from ported.model.model import Model
from ported.views.measures import rule_measures


def PredictTree(tree: TreeNode, data: pd.DataFrame) -> pd.DataFrame:
    """Return each row's class probabilities, a column per class, and then its "Class".

    Only the columns that the tree tests are needed. A missing or unknown level goes right. A
    missing number on a row's path is an error, as is a factor that declares an unknown level.
    """
    model = _model_of(tree)
    if "Class" in model.classes:
        raise InputError("the tree has a class named 'Class', which is the result's last column")
    X, tested = frames.matrix_for(model, data, "data"), model.tree.rules.column
    for column in (model.columns[i] for i in np.unique(tested[model.tree.rules.level_count > 0])):
        (values,) = frames.columns_by_name(data, [column.name], "data")
        declared = values.dtype.categories if isinstance(values.dtype, pd.CategoricalDtype) else []
        if (unknown := level_codes(declared, column.levels or ()) < 0).any():
            level = declared[unknown.argmax()]
            raise InputError(f"factor {column.name!r} has the level {level!r}, unknown in training")
    found, classes = model.predict(X), list(model.classes)
    result = pd.DataFrame(found.probabilities, data.index, classes, copy=False)
    result["Class"] = pd.Categorical.from_codes(model.labels, classes).take(found.nodes)
    return result


def ExtractRules(tree: TreeNode) -> pd.DataFrame:
    """Return a row per leaf, from left to right: its rule, and R's measures of that rule."""
    model = _model_of(tree)
    paths: list[str] = []
    rules = []
    for node, depth in zip(tree.walk(), model.tree.depth.tolist(), strict=True):
        paths[depth:] = [node.name]
        if node.isLeaf:
            rules.append(f"{' & '.join(paths[1:] or paths)} -> {label_text(node.Class)}")
    lengths = model.tree.depth[model.tree.is_leaf]
    return pd.DataFrame({"Rule": rules, "Length": lengths, **rule_measures(model)})


def PrintTree(tree: TreeNode) -> None:
    """Print the tree as R's table, a line per node."""
    print(tree_table(_model_of(tree)), end="")


def PrintTreeInter(tree: TreeNode) -> None:
    """Print the tree as `PrintTree` does, with the numbers of the expert's decisions."""
    print(tree_table(_model_of(tree), with_decisions=True), end="")


def tree_table(model: Model, with_decisions: bool = False) -> str:
    """Return the text that `PrintTree` or `PrintTreeInter` prints."""
    return table_of(lines_of(model), with_decisions)


def _model_of(tree: Any) -> Model:
    if not isinstance(tree, TreeNode):
        raise InputError(f"tree must come from ImbTreeEntropy, not be a {type(tree).__name__}")
    return tree.to_model()
