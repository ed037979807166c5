"""IRootLab's `clssr_tree`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ported._base.checks import Array, number
from ported._base.errors import InputError
from ported._base.text import label_text
from ported._base.threads import thread_count
from ported.criteria.shapes import RowTest
from ported.irootlab.criteria import criterion_of, fsgt_infgain
from ported.irootlab.data import data_set, irdata, training_rows
from ported.model.arrays import Tree
from ported.model.columns import Column
from ported.model.model import Model
from ported.model.routing import find_leaves
from ported.tree.frontier import Frontier
from ported.tree.growth import grow, is_mixed
from ported.tree.hooks import Hooks, Proposals
from ported.tree.presort import MAX_CLASSES
from ported.tree.pruning import chi_square
from ported.tree.row_splitter import RowSplitter
from ported.tree.sample import Sample
from ported.tree.score_splitter import ScoreSplitter
from ported.views.fitted import Fitted

_SETTINGS = ("pruningtype", "no_levels_max", "chi2threshold")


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


@dataclass(frozen=True)
class ChiSquareStop:
    """`pruningtype` 3: a split must have a χ² above the threshold."""

    threshold: float

    def ported_stop_nodes(self, nodes: Proposals) -> Array:
        # chi2-padding: every class up to the node's largest gets 0.001 on each side.
        padding = 0.001 * (nodes.masses[:, ::-1].cumsum(axis=1)[:, ::-1] > 0)
        left, right = (nodes.child_masses[:, side] + padding for side in (0, 1))
        return chi_square(left, right, nodes.count) <= self.threshold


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
        settings = {name: number(getattr(self, name), name) for name in _SETTINGS}
        pruningtype, no_levels_max, chi2threshold = settings.values()
        labels = data.classlabels or []
        sample = Sample(X, classes, max(len(labels), int(classes.max()) + 1))
        criterion: Any = criterion_of(self.fsgt or fsgt_infgain())
        splitter = (RowSplitter if isinstance(criterion, RowTest) else ScoreSplitter)(
            sample, criterion
        )

        def may_split(nodes: Frontier) -> Array:
            mixed = is_mixed(nodes.masses)
            if pruningtype == 2 and mixed.any():  # pruningtype-2
                raise InputError("pruningtype 2 was never implemented in IRootLab; use 0, 1 or 3")
            return mixed & (pruningtype != 1 or nodes.depth + 1 < no_levels_max)

        hooks = Hooks(ChiSquareStop(chi2threshold) if pruningtype == 3 else None, self.hooks)
        tree = hooks.prune(grow(sample, splitter, may_split, hooks, thread_count(None)))
        if data.classlabels is None:
            labels = [str(j) for j in range(sample.class_count)]
        model = model_of(
            tree, _axis_names(data) or data.nf, labels, {"fsgt": criterion.name} | settings
        )
        return replace(self, _model=model)

    def use(self, data: irdata) -> irdata:
        """Return a data set whose `X` has each row's class probabilities, a column per label."""
        model = self.to_model()
        X = data_set(data).rows_of_width(len(model.columns))
        if X.shape[1] != len(model.columns):
            raise InputError(
                f"X has {X.shape[1]} features; the tree was trained on {len(model.columns)}"
            )
        # nan-at-use: a row that stops at an inner node gets zeros.
        probabilities = model.probabilities * model.tree.is_leaf[:, None]
        found = probabilities.take(find_leaves(model.tree, X, thread_count(None)), axis=0)
        if found.shape[1] > len(model.classes):
            raise _unlabelled(model)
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
        known = {k: v for k, v in model.settings.items() if k in ("fsgt", *_SETTINGS)}
        return cls(**known, _booted=True, _model=model)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={getattr(self, name)!r}" for name in ("fsgt", *_SETTINGS))
        return f"clssr_tree({settings})" + self._outline()


def class_numbering(labels: Array) -> Array:
    """Return the label of each class number. Whole numbers from 0 are taken as those numbers."""
    if labels.dtype.kind in "iuf" and np.isin(labels, np.arange(MAX_CLASSES)).all():
        return np.arange(int(labels.max()) + 1).astype(labels.dtype)
    return labels


def train_on_columns(
    tree: clssr_tree,
    X: Array,
    classes: Array,
    labels: Array,
    columns: tuple[Column, ...],
    target: str | None = None,
    by_position: bool = False,
) -> clssr_tree:
    """Boot and train a tree whose views and saved file name the features and the target."""
    if text := [column.name for column in columns if column.levels is not None]:
        raise InputError(f"clssr_tree takes only numbers, and column {text[0]!r} holds labels")
    trained = tree.boot().train(irdata(X, classes, [label_text(label) for label in labels]))
    named = replace(trained.to_model(), columns=columns, target=target, by_position=by_position)
    return replace(trained, _model=named)


def model_of(
    tree: Tree, names: list[str] | int, labels: list[str], settings: dict[str, Any]
) -> Model:
    """Return the model of a `clssr_tree`. Nameless columns are given by their number."""
    probabilities = tree.masses / tree.count[:, None]
    named = [f"fea{i + 1}" for i in range(names)] if isinstance(names, int) else names
    return Model(
        "clssr_tree",
        tree,
        tuple(map(Column, named)),
        tuple(labels),
        probabilities,
        probabilities.argmax(axis=1),
        settings=settings,
        by_position=isinstance(names, int),
    )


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
