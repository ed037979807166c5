"""The learner's stops and pruners, as tree-builder hooks.

The two statistical pruners take a node's sample size to be its number of rows, whatever their
weights, so scaling all weights or all costs changes nothing.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ported._base.checks import Array
from ported.learner.settings import Settings
from ported.model.arrays import Tree
from ported.model.costs import cheapest_classes
from ported.tree.offers import Proposals
from ported.tree.pruning import (
    Pruner,
    cheaper_as_leaves,
    chi_square,
    error_ceiling,
    from_the_leaves,
)

Risk = Callable[[Array], Array]
"""From rows of class masses, to each one's impurity times its share of the root's mass."""


def decrease(risk: Risk, masses: Array, left: Array, right: Array) -> Array:
    """Return how much each split lowers the risk."""
    return risk(masses) - (risk(left) + risk(right))


@dataclass(frozen=True)
class LeafSize:
    """The limits on a leaf's size, for tests and hooks, which choose their own cut."""

    rows: int
    mass: float

    def ported_stop_nodes(self, nodes: Proposals) -> Array:
        too_light = nodes.child_masses.sum(axis=2) < self.mass
        return ((nodes.child_count < self.rows) | too_light).any(axis=1)


@dataclass(frozen=True)
class LeastDecrease:
    """`min_impurity_decrease`."""

    risk: Risk
    least: float | Array

    def fails(self, masses: Array, left: Array, right: Array) -> Array:
        return decrease(self.risk, masses, left, right) + np.finfo(float).eps < self.least

    def ported_stop_nodes(self, nodes: Proposals) -> Array:
        return self.fails(nodes.masses, *nodes.child_masses.swapaxes(0, 1))


@dataclass(frozen=True)
class CostComplexity(Pruner):
    """`ccp_alpha`: each leaf must lower the tree's impurity by more than this."""

    risk: Risk
    alpha: float | Array

    def cut(self, tree: Tree, leaves: Array) -> Array:
        return cheaper_as_leaves(tree, leaves, self.risk(tree.masses) + self.alpha)


@dataclass(frozen=True)
class Pessimistic(Pruner):
    """C4.5's pruning, in units of cost.

    A leaf pays for its errors, and for as many more as the confidence bound allows, each at the
    mean cost of wrongly predicting its class.
    """

    confidence: float
    cost: Array | None

    def cut(self, tree: Tree, leaves: Array) -> Array:
        class_count, nodes = tree.masses.shape[1], np.arange(len(tree))
        wrong = 1 - np.eye(class_count)
        cost = wrong if self.cost is None else self.cost
        mass = tree.mass
        labels = cheapest_classes(tree.shares, self.cost)
        rate = np.clip(1 - tree.masses[nodes, labels] / mass, 0, 1)
        others = tree.masses[0][:, None] * wrong
        price = (others * cost).sum(axis=0) / np.maximum(others.sum(axis=0), np.finfo(float).tiny)
        unseen = mass * (error_ceiling(rate, tree.count, self.confidence) - rate) * price[labels]
        return cheaper_as_leaves(tree, leaves, (tree.masses * cost.T[labels]).sum(axis=1) + unseen)


@dataclass(frozen=True)
class ChiSquare(Pruner):
    """Removes, from the leaves up, splits whose sides do not differ significantly in class."""

    significance: float

    def cut(self, tree: Tree, leaves: Array) -> Array:
        from scipy.special import chdtrc

        in_rows = (tree.count / tree.mass)[:, None]
        left, right = tree.masses[tree.left] * in_rows, tree.masses[tree.right] * in_rows
        freedom = np.maximum(np.count_nonzero(tree.masses, axis=1) - 1, 1)
        chance = chdtrc(freedom, chi_square(left, right, tree.count))
        return from_the_leaves(tree, leaves, chance > self.significance)


def by_confidence(settings: Settings, cost: Array | None) -> Pruner | None:
    """Return what `pruning` asks for."""
    if (level := settings.pruning_confidence()) is None:
        return None
    return ChiSquare(level) if settings.pruning == "chi2" else Pessimistic(level, cost)
