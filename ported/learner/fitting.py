"""Fitting a tree without quirks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ported._base.checks import Array, number
from ported._base.threads import thread_count
from ported.criteria.forms import ShannonForm
from ported.criteria.shapes import Criterion, Impurity, RowTest
from ported.learner import pruners
from ported.learner.settings import Settings
from ported.model.arrays import LEFT, RIGHT, STOP, Tree
from ported.model.columns import Column
from ported.model.model import Model, shannon_bits
from ported.tree.column_choice import ColumnChoice, all_columns, random_columns
from ported.tree.frontier import Frontier
from ported.tree.growth import grow, is_mixed
from ported.tree.hooks import Hooks
from ported.tree.row_splitter import RowSplitter
from ported.tree.sample import Sample
from ported.tree.score_splitter import ScoreSplitter


def fit_model(
    settings: Settings,
    X: Array,
    columns: Sequence[Column],
    codes: Array,
    classes: Sequence[Any],
    sample_weight: Any = None,
    **names: Any,
) -> Model:
    """Fit a tree to a matrix of floats and class codes. `names` are further fields of the model."""
    criterion: Any = settings.bound_criterion()
    sample = _sample(settings, X, columns, codes, classes, sample_weight, criterion)
    depth, cost = settings.depth_limit(), settings.cost_matrix(classes)
    leaf_rows, split_rows = settings.row_limits(len(sample.X))
    choose_columns = _column_choice(settings, len(columns))
    total_mass = len(sample.X) if sample.weights is None else sample.weights.sum()
    leaf_share = number(settings.min_weight_fraction_leaf, "min_weight_fraction_leaf", 0, 0.5)
    leaf_mass = float(leaf_share * total_mass)

    def risk(masses: Array) -> Array:
        mass = masses.sum(axis=1)
        return _impurity(criterion, masses / mass[:, None]) * (mass / total_mass)

    def may_split(nodes: Frontier) -> Array:
        return is_mixed(nodes.masses) & (
            nodes.count >= (split_rows if nodes.depth < depth else np.inf)
        )

    own_hooks: list[object] = []
    if least := number(settings.min_impurity_decrease, "min_impurity_decrease", 0):
        own_hooks.append(pruners.LeastDecrease(risk, least))
    if alpha := number(settings.ccp_alpha, "ccp_alpha", 0):
        own_hooks.append(pruners.CostComplexity(risk, alpha))
    if level := settings.pruning_confidence():
        is_chi2 = settings.pruning == "chi2"
        own_hooks.append(pruners.ChiSquare(level) if is_chi2 else pruners.Pessimistic(level, cost))
    splitter: RowSplitter | ScoreSplitter
    if isinstance(criterion, RowTest):
        own_hooks.append(pruners.LeafSize(leaf_rows, leaf_mass))
        splitter = RowSplitter(sample, criterion, choose_columns)
    else:
        splitter = ScoreSplitter(
            sample, criterion, leaf_rows, choose_columns or all_columns, leaf_mass
        )

    hooks = Hooks(own_hooks, settings.hooks)
    tree = hooks.prune(grow(sample, splitter, may_split, hooks, thread_count(settings.n_jobs)))
    mass = tree.masses.sum(axis=1)
    _send_unseen_to_heavier_side(tree, mass)
    probabilities = tree.masses / mass[:, None]
    return Model(
        "TreeClassifier",
        tree,
        tuple(columns),
        tuple(classes),
        probabilities,
        probabilities.argmax(axis=1)
        if cost is None
        else pruners.cheapest_classes(tree.masses, cost),
        settings=_plain_settings(settings, criterion, cost),
        impurity=_impurity(criterion, probabilities),
        **names,
    )


def _sample(
    settings: Settings,
    X: Array,
    columns: Sequence[Column],
    codes: Array,
    classes: Sequence[Any],
    sample_weight: Any,
    criterion: Criterion,
) -> Sample:
    unordered = [
        i for i, each in enumerate(columns) if each.levels is not None and not each.ordered
    ]
    weights = settings.row_weights(sample_weight, codes, classes)
    sample = Sample(X, codes, len(classes), weights, np.array(unordered, np.int64))
    if weights is not None and not weights.all():
        sample = sample.take(weights.nonzero()[0])
    if isinstance(criterion, RowTest):  # A test adds up rows in order, so give it a canonical one.
        rows = np.ascontiguousarray(np.column_stack([sample.X, sample.classes]))
        sample = sample.take(rows.view(f"V{rows.strides[0]}").ravel().argsort())
    return sample


def _column_choice(settings: Settings, width: int) -> ColumnChoice | None:
    """Return what draws `max_features` of the columns that vary in each node."""
    wanted, generator = settings.columns_per_node(width), settings.generator
    return None if wanted == width else random_columns(wanted, generator())


def _impurity(criterion: Criterion, p: Array) -> Array:
    """Return the criterion's impurity; Shannon's if it has none."""
    if isinstance(criterion, Impurity) and criterion.screen_form() != ShannonForm():
        return criterion(p)
    return shannon_bits(p)


def _send_unseen_to_heavier_side(tree: Tree, mass: Array) -> None:
    undecided = ((tree.rules.missing == STOP) & ~tree.is_leaf).nonzero()[0]
    left_is_heavier = mass[undecided + 1] > mass[tree.right[undecided]]
    tree.rules.missing[undecided] = np.where(left_is_heavier, LEFT, RIGHT)


def _plain_settings(settings: Settings, criterion: Criterion, cost: Array | None) -> dict[str, Any]:
    given = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in vars(settings).items()
    }
    plain = {name: value for name, value in given.items() if isinstance(value, str | int | float)}
    return plain | {
        "criterion": settings.criterion if isinstance(settings.criterion, str) else criterion.name,
        "criterion_params": criterion.plain_arguments() or None,
        "cost": None if cost is None else cost.tolist(),
    }
