"""Fitting a tree without quirks."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from ported._base.checks import Array
from ported._base.plain import plain
from ported._base.threads import thread_count
from ported.criteria.context import Context
from ported.criteria.criterion import Criterion
from ported.criteria.forms import ShannonForm
from ported.criteria.shapes import Impurity, RowTest
from ported.learner import pruners
from ported.learner.constraints import LeafBudget, Monotonic, inheritance
from ported.learner.settings import Settings
from ported.learning.growing import sample_of
from ported.learning.rare_levels import rows_of_rare_levels
from ported.learning.training import Training
from ported.model.costs import cheapest_classes
from ported.model.matrices import dense
from ported.model.model import Model, shannon_bits
from ported.tree.column_choice import Draw
from ported.tree.frontier import Frontier
from ported.tree.growth import grow, is_mixed
from ported.tree.hooks import Hooks
from ported.tree.row_splitter import RowSplitter
from ported.tree.sample import Sample
from ported.tree.score_splitter import ScoreSplitter

_SCALARS = (str, int, float)


class FittedTree(NamedTuple):
    """A model, and what is needed to prune it further."""

    model: Model
    risk: pruners.Risk
    cost: Array | None
    describe: Callable[[Settings], dict[str, Any]]


def fit_tree(kind: str, rows: Training, settings: Settings, user_hooks: Any = None) -> FittedTree:
    """Fit a tree. Its classes are those with rows, sorted unless the target is ordinal."""
    classes = rows.target.present_classes()
    rows = rows.with_classes(classes if rows.target.order != "declared" else sorted(classes))
    classes, columns = list(rows.target.classes), rows.columns
    # An array of costs, and a tie between classes, follow the order of an estimator's classes_.
    by_label = np.arange(len(classes))
    if rows.target.order == "ordinal":
        by_label = np.array(classes, object).argsort()
    sorted_cost = settings.cost_matrix([classes[j] for j in by_label])
    cost = None if sorted_cost is None else sorted_cost[np.ix_(*[by_label.argsort()] * 2)]

    criterion: Any = settings.bound_criterion()
    sample, context = _sample(settings, rows, criterion, cost)
    criterion = criterion.within(context)
    depth, (leaf_rows, split_rows) = (
        settings.depth_limit(),
        settings.row_limits(len(rows.target.codes)),
    )
    choose_columns = _column_choice(settings, len(columns))
    total_mass = len(sample.classes) if sample.weights is None else sample.weights.sum()
    leaf_mass = float(settings.min_weight_fraction_leaf * total_mass)

    def risk(masses: Array) -> Array:
        mass = masses.sum(axis=1)
        return _impurity(criterion, masses / mass[:, None]) * (mass / total_mass)

    monotonic = Monotonic.read(settings.monotonic_cst, columns, classes)
    budget = settings.max_leaf_nodes and LeafBudget(risk, settings.max_leaf_nodes)

    def may_split(nodes: Frontier) -> Array:
        wanted = is_mixed(nodes.masses) & (
            nodes.count >= (split_rows if nodes.depth < depth else np.inf)
        )
        return wanted & budget.may_split(nodes) if budget else wanted

    splitter: RowSplitter | ScoreSplitter
    if isinstance(criterion, RowTest):
        splitter = RowSplitter(sample, criterion, choose_columns)
    else:
        limits = leaf_rows, choose_columns, leaf_mass, monotonic
        splitter = ScoreSplitter(sample, criterion, *limits)

    theirs = Hooks(user_hooks)
    vetoes: list[object] = []
    if isinstance(criterion, RowTest) or theirs.chooses:  # Their cuts know of no limits.
        vetoes = [pruners.LeafSize(leaf_rows, leaf_mass), monotonic]
    hooks = Hooks(vetoes, budget, _pruners(settings, risk, cost), theirs, context=context)
    notes = inheritance(monotonic, budget)
    tree = grow(sample, splitter, may_split, hooks, thread_count(settings.n_jobs), *notes)
    tree = hooks.prune(tree)

    probabilities = monotonic.probabilities(tree) if monotonic else tree.shares

    def describe(own: Settings) -> dict[str, Any]:
        return _saved_settings(own, criterion, sorted_cost, monotonic)

    in_order = probabilities[:, by_label] if rows.target.order == "ordinal" else probabilities
    model = rows.model(
        kind,
        tree,
        probabilities=probabilities,
        labels=by_label[cheapest_classes(in_order, sorted_cost)],
        settings=describe(settings),
        impurity=_impurity(criterion, tree.shares)
        if monotonic or _is_own_impurity(criterion)
        else None,
        midpoints=True,
    )
    return FittedTree(model, risk, cost, describe)


def _pruners(settings: Settings, risk: pruners.Risk, cost: Array | None) -> list[object]:
    hooks: list[object] = []
    if least := settings.min_impurity_decrease:
        hooks.append(pruners.LeastDecrease(risk, least))
    if alpha := settings.ccp_alpha:
        hooks.append(pruners.CostComplexity(risk, alpha))
    return [*hooks, pruners.by_confidence(settings, cost)]


def _sample(
    settings: Settings, rows: Training, criterion: Criterion, cost: Array | None
) -> tuple[Sample, Context]:
    if isinstance(criterion, RowTest) or rows.side:
        rows = replace(rows, X=dense(rows.X, "for a test on rows, or for side columns"))
    weights = settings.row_weights(rows.weights, rows.target.codes, rows.target.classes)
    rows = replace(rows, X=_without_rare_levels(rows, weights), weights=weights)
    sample, context = sample_of(rows), rows.context(cost)
    if not isinstance(criterion, RowTest):
        return sample, context
    # A test adds up rows in order, so give it a canonical one.
    lines = np.ascontiguousarray(np.column_stack([sample.X, sample.classes]))
    order = lines.view(f"V{lines.strides[0]}").ravel().argsort()
    return sample.take(order), context.take(order)


def _without_rare_levels(rows: Training, weights: Array | None) -> Array:
    """Return X, with labels that hardly recur as missing values, which new labels would be too."""
    X = rows.X
    for place in rows.unordered_columns():
        if rows.columns[place].name not in rows.trusted:
            levels = X[:, place] if weights is None else np.where(weights > 0, X[:, place], np.nan)
            if (rare := rows_of_rare_levels(levels, rows.target.codes)).any():
                X = X.copy("K") if X is rows.X else X
                X[rare, place] = np.nan
    return X


def _column_choice(settings: Settings, width: int) -> Draw | None:
    """Return what draws `max_features` of the columns that vary in each node."""
    wanted, generator = settings.columns_per_node(width), settings.generator
    return None if wanted == width else Draw(wanted, generator())


def _impurity(criterion: Criterion, p: Array) -> Array:
    """Return the criterion's impurity; Shannon's if it has none."""
    return criterion(p) if _is_own_impurity(criterion) else shannon_bits(p)


def _is_own_impurity(criterion: Criterion) -> TypeGuard[Impurity]:
    """Tell whether it is an impurity other than Shannon's."""
    return isinstance(criterion, Impurity) and criterion.screen_form() != ShannonForm()


def _saved_settings(
    settings: Settings, criterion: Criterion, cost: Array | None, monotonic: Monotonic | None
) -> dict[str, Any]:
    given = {name: plain(each) for name, each in vars(settings).items() if each is not None}
    return {name: each for name, each in given.items() if isinstance(each, _SCALARS)} | {
        "criterion": settings.criterion if isinstance(settings.criterion, str) else criterion.name,
        "criterion_params": criterion.plain_arguments() or None,
        "cost": plain(cost),
        "monotonic_cst": monotonic and monotonic.signs.tolist(),
    }
