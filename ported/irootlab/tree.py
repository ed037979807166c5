"""IRootLab's `clssr_tree`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.irootlab.criteria import fsgt_infgain
from ported.irootlab.data import data_set, irdata, training_rows
from ported.irootlab.registered import LEARNER
from ported.irootlab.training import fit_numbered, nameless_columns
from ported.learning.training import Target, Training
from ported.model.columns import Column
from ported.model.model import Model
from ported.tree.sample import check_size
from ported.views.fitted import Fitted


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


@dataclass(eq=False, repr=False)
class clssr_tree(Fitted):
    """IRootLab's tree classifier. As in MATLAB, `boot` and `train` return changed copies.

        tree = clssr_tree(fsgt=fsgt_fisher()).boot().train(data)
        probabilities = tree.use(data).X

    `fsgt` is an `fsgt` object, a registered criterion's name, or a function. `pruningtype` 1
    stops at level `no_levels_max`, the root being level 1; 3 stops where χ² is at most
    `chi2threshold`; 0 does not prune. `hooks` are tree-builder hooks for this tree alone.
    """

    fsgt: Any = field(default_factory=fsgt_infgain)
    pruningtype: float = 1
    no_levels_max: float = 5
    chi2threshold: float = 3
    hooks: Any = field(default=None, kw_only=True)
    _booted: bool = field(default=False, kw_only=True)
    _model: Model | None = field(default=None, kw_only=True)

    def boot(self) -> Self:
        """Return a copy that is untrained, and ready to train."""
        return replace(self, _booted=True, _model=None)

    def train(self, data: irdata) -> Self:
        """Return a copy trained on `data`."""
        if not self._booted:
            raise InputError("the tree must be booted before training: tree.boot().train(data)")
        X, classes = training_rows(data_set(data).X, data.classes)
        if classes.min() < 0:
            raise InputError("classes holds a negative class, which marks an outlier or a refusal")
        labels, names = data.classlabels or [], _axis_names(data)
        check_size(len(X), count := max(len(labels), int(classes.max()) + 1))
        numbers = tuple(map(str, range(count)))
        columns = nameless_columns(data.nf) if names is None else tuple(map(Column, names))
        rows = Training(X, columns, Target(classes, numbers), by_position=names is None)
        settings = LEARNER.settings({name: getattr(self, name) for name in LEARNER.defaults})
        model = fit_numbered(rows, settings, self.hooks)
        if data.classlabels is not None:
            model = replace(model, classes=tuple(labels))
        return replace(self, _model=model)

    def use(self, data: irdata) -> irdata:
        """Return a data set whose `X` has each row's class probabilities, a column per label."""
        model = self.to_model()
        X = data_set(data).rows_of_width(len(model.columns))
        if X.shape[1] != len(model.columns):
            raise InputError(
                f"X has {X.shape[1]} features; the tree was trained on {len(model.columns)}"
            )
        if model.probabilities.shape[1] > len(model.classes):
            raise _unlabelled(model)
        found = model.predict(X).probabilities  # nan-at-use
        return irdata(found, None, model.classes, None, data.groupcodes, data.obsnames)

    @cached_property
    def nodes(self) -> list[TreeNode]:
        """The nodes in pre-order. The list is empty before training."""
        if self._model is None:
            return []
        tree, probabilities = self._model.tree, self._model.probabilities.copy()
        rules = (tree.rules.column + 1).tolist(), tree.rules.threshold.tolist()
        fields = zip(
            *rules, tree.right.tolist(), probabilities, tree.masses.astype(int), strict=True
        )
        return [
            TreeNode(feaidx, threshold, 0, i + 2, right + 1, probs, occur0)
            if feaidx
            else TreeNode(None, 0.0, 1, None, None, probs, occur0)
            for i, (feaidx, threshold, right, probs, occur0) in enumerate(fields)
        ]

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
        known = {k: v for k, v in model.settings.items() if k in LEARNER.defaults}
        return cls(**known, _booted=True, _model=model)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={getattr(self, name)!r}" for name in LEARNER.defaults)
        return f"clssr_tree({settings})" + self._outline()


def _axis_names(data: irdata) -> list[str] | None:
    if data.fea_x is None or len(data.fea_x) != data.nf:
        return None
    from ported.files.dataset import axis_names, distinct

    return distinct(axis_names(data.fea_x))


def _unlabelled(model: Model) -> InputError:
    largest = model.probabilities.shape[1] - 1
    return InputError(
        f"classlabels has {len(model.classes)} labels, but classes go up to {largest}"
    )


def _short(value: float) -> str:
    return f"{value:g}".replace("inf", "Inf")
