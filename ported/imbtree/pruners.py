"""R's `cp` test and its pruning, as tree-builder hooks."""

from dataclasses import dataclass

import numpy as np

from ported._base.checks import Array
from ported.imbtree.problem import Problem
from ported.model.arrays import Tree
from ported.tree.offers import Proposals
from ported.tree.pruning import Pruner, error_ceiling, from_the_leaves


@dataclass(frozen=True)
class ComplexityTest:
    """A split must lower the tree's error by more than `cp` times the root's (cp-units)."""

    cp: float
    root_error: float
    root_count: int
    total_mass: float
    spares_root: bool = False
    """A preview's top split is made whatever it gains (inter-preview)."""

    def passes(self, tree_error: float, error: float, child_errors: Array) -> Array:
        """Test splits of one node. `tree_error` cancels, but for its rounding (cp-rounding)."""
        after = (tree_error - error) + (child_errors[..., 0] + child_errors[..., 1])
        with np.errstate(all="ignore"):
            gain = np.float64(tree_error) / self.root_count - after / self.root_count
            return gain / (np.float64(self.root_error) / self.root_count) > self.cp

    def ported_stop_nodes(self, nodes: Proposals) -> Array:
        """Stop the splits that fail whatever the rounding, which depends on the order of growth."""
        gain = nodes.notes["error"] - nodes.child_notes["error"].sum(axis=1)
        fails = gain < self.cp * self.root_error - 1e-9 * (self.total_mass + self.root_count)
        return fails & (nodes.depth > 0 or not self.spares_root)

    def ported_prune(self, tree: Tree) -> Array:
        return self.cut(tree, tree.is_leaf)

    def cut(self, tree: Tree, leaves: Array) -> Array:
        """Replay the tests depth first, as R makes them. Adds the nodes that fail to `leaves`."""
        errors, leaves = tree.notes["error"], leaves.copy()
        finished, node = np.longdouble(0), int(self.spares_root)
        while node < len(tree):
            with_this = finished + errors[node]
            if not leaves[node]:
                children = errors[[node + 1, tree.right[node]]]
                leaves[node] = not self.passes(float(with_this), errors[node], children)
            if leaves[node]:
                finished, node = with_this, tree.end[node]
            else:
                node += 1
        return leaves


@dataclass(frozen=True)
class LeafCut(Pruner):
    """`overfit="leafcut"`: two leaves of one class become one."""

    def cut(self, tree: Tree, leaves: Array) -> Array:
        labels = tree.notes["label"]
        return from_the_leaves(tree, leaves, labels[tree.left] == labels[tree.right])


@dataclass(frozen=True)
class PessimisticPruner(Pruner):
    """`overfit="prune"`: two leaves become one if its pessimistic error is no greater."""

    problem: Problem
    cf: float
    preview: bool = False

    def cut(self, tree: Tree, leaves: Array) -> Array:
        labels, n = tree.notes["label"], tree.count
        right_share = self.problem.probabilities(tree.masses)[np.arange(len(tree)), labels]
        own = error_ceiling(((1 - right_share) * n) / n, n, self.cf)
        left, right = tree.left, tree.right

        def children(left_count: Array, right_count: Array) -> Array:
            return own[left] * left_count / n + own[right] * right_count / n

        if not self.preview:
            return from_the_leaves(tree, leaves, own <= children(n[left], n[right]))
        by_right = own < children(n[right], n[right])  # inter-preview
        by_left = tree.is_leaf[right] & (own < children(n[left], n[left]))
        return from_the_leaves(tree, leaves, by_right | by_left)


def pruner_of(overfit: str, problem: Problem, cf: float, preview: bool = False) -> Pruner | None:
    """Return what `overfit` does to a grown tree, if anything."""
    return {"leafcut": LeafCut(), "prune": PessimisticPruner(problem, cf, preview)}.get(overfit)
