"""IRootLab's `clssr_tree`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.criteria.context import side_columns
from ported.irootlab.base import block, estimate
from ported.irootlab.columns import columns_of, is_nameless, reading_of
from ported.irootlab.criteria import fsgt_infgain
from ported.irootlab.data import irdata, too_few_labels, training_rows
from ported.irootlab.registered import LEARNER
from ported.irootlab.training import fit_numbered
from ported.learning.training import Target, Training
from ported.model.model import Model
from ported.tree.sample import check_size
from ported.views.display import TreeDisplay


@dataclass(frozen=True)
class TreeNode:
    """One of `clssr_tree.nodes`. Numbers count from 1, and None stands for MATLAB's `[]`."""

    feaidx: int | None
    threshold: float
    flag_leaf: int
    idx_left: int | None
    idx_right: int | None
    probs: Array
    occur0: Array

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]


class clssr_tree(block, TreeDisplay):
    """IRootLab's tree classifier. As in MATLAB, `boot` and `train` return changed copies.

        tree = clssr_tree(fsgt=fsgt_fisher()).boot().train(data)
        probabilities = tree.use(data).X

    `fsgt` is an `fsgt` object, a registered criterion's name, or a function. `pruningtype` 1
    stops at level `no_levels_max`, the root being level 1; 3 stops where χ² is at most
    `chi2threshold`; 0 does not prune. `hooks` are tree-builder hooks for this tree alone.
    """

    needs_boot = flag_classifier = True
    fsgt: Any = field(default_factory=fsgt_infgain)
    pruningtype: float = 1
    no_levels_max: float = 5
    chi2threshold: float = 3
    hooks: Any = field(default=None, kw_only=True)
    _model: Model | None = field(default=None, init=False)
    _nodes: list[TreeNode] | None = field(default=None, init=False)

    def do_train(self, data: irdata, side: Any = None) -> None:
        """`side` has further columns, for a criterion that asks for them."""
        X, classes = training_rows(data.X, data.classes)
        labels = data.classlabels or []
        check_size(len(X), count := max(len(labels), int(classes.max()) + 1))
        target = Target(classes, (*labels, *map(str, range(len(labels), count))))
        rows = Training(
            X,
            columns_of(data),
            target,
            by_position=is_nameless(data),
            reading=reading_of(data),
            side=side_columns(side, len(X)),
        )
        settings = LEARNER.settings({name: getattr(self, name) for name in LEARNER.defaults})
        model = fit_numbered(rows, settings, self.hooks)
        self.adopt(model if data.classlabels is None else replace(model, classes=tuple(labels)))

    def adopt(self, model: Model) -> None:
        """Take a model as what this tree has learnt."""
        self._model, self._nodes, self.classlabels = model, None, list(map(str, model.classes))

    def do_use(self, data: irdata) -> irdata:
        model = self.to_model()
        if model.probabilities.shape[1] > len(model.classes):
            raise _unlabelled(model)
        return estimate(data, model.predict(data.X).probabilities, model.classes)  # nan-at-use

    @property
    def nodes(self) -> list[TreeNode]:
        """The nodes in pre-order. The list is empty before training."""
        if self._nodes is None:
            self._nodes = [] if self._model is None else _nodes_of(self._model)
        return self._nodes

    def get_treedescription(self) -> str:
        """Return the tree as IRootLab's nested `if` and `else` text."""
        model, lines = self.to_model(), [""]
        tree = model.tree
        for i, (node, label) in enumerate(zip(self.nodes, model.labels, strict=True)):
            indent = "    " * tree.depth[i]
            if i and tree.right[tree.parent[i]] == i:
                lines.append(indent[4:] + "else")
            if not node.flag_leaf:
                lines.append(f"{indent}if fea{node.feaidx} <= {_short(node.threshold)}")
            elif label < len(model.classes):
                share = f"{_short(node.occur0[label])}: {_short(node.probs[label] * 100)}%"
                lines.append(f"{indent}class {model.classes[label]} ({share})")
            else:
                raise _unlabelled(model)
        return "\n".join(lines)

    def to_model(self) -> Model:
        if self._model is None:
            raise InputError("the tree is not trained: tree = tree.boot().train(data)")
        return self._model

    @classmethod
    def from_model(cls, model: Model) -> Self:
        """Return the trained tree that a model describes."""
        tree = cls(**LEARNER.settings_of(model)).boot()
        tree.adopt(model)
        tree._input = irdata(np.empty((0, len(model.columns))))
        return tree

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={getattr(self, name)!r}" for name in LEARNER.defaults)
        return f"clssr_tree({settings})" + self._outline()


def _nodes_of(model: Model) -> list[TreeNode]:
    tree, probabilities = model.tree, model.probabilities.copy()
    rules = (tree.rules.column + 1).tolist(), tree.rules.threshold.tolist()
    fields = zip(*rules, tree.right.tolist(), probabilities, tree.masses.astype(int), strict=True)
    return [
        TreeNode(feaidx, threshold, 0, i + 2, right + 1, probs, occur0)
        if feaidx
        else TreeNode(None, 0.0, 1, None, None, probs, occur0)
        for i, (feaidx, threshold, right, probs, occur0) in enumerate(fields)
    ]


def _unlabelled(model: Model) -> InputError:
    return too_few_labels(len(model.classes), model.probabilities.shape[1] - 1)


def _short(value: float) -> str:
    return f"{value:g}".replace("inf", "Inf")
