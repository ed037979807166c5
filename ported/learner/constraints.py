"""`monotonic_cst` and `max_leaf_nodes`, which depend on the splits above a node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from typing import Any

import numpy as np

from ported._base.checks import Array, real_array
from ported._base.errors import InputError, unknown_name
from ported.learner.pruners import Risk, decrease
from ported.model.arrays import Tree
from ported.model.columns import Column
from ported.tree.frontier import Frontier
from ported.tree.growth import HandDown
from ported.tree.offers import Proposals

_ROOT_NOTES = np.array((0, 1, np.inf), [("low", float), ("high", float), ("priority", float)])
"""The bounds on a node's share of the negative class, and the least gain on the way to it."""


@dataclass(frozen=True)
class Monotonic:
    """A split on a constrained column parts its node's bounds midway between its sides' shares.

    As in scikit-learn, so that ties round alike, the shares are those of the negative class.
    """

    signs: Array
    """For each column, 1 if the positive class must rise with it, -1 if it must fall, or 0."""
    negative: int

    @staticmethod
    def read(given: Any, columns: Sequence[Column], classes: Sequence[Any]) -> "Monotonic | None":
        """Check `monotonic_cst`: a sign per column, or signs by name."""
        if given is None:
            return None
        names = [column.name for column in columns]
        if isinstance(given, Mapping):
            for name in given.keys() - set(names):
                raise unknown_name("column in monotonic_cst", name, names)
            given = [given.get(name, 0) for name in names]
        signs = real_array(given, "monotonic_cst")
        if signs.shape != (len(columns),) or not np.isin(signs, (-1, 0, 1)).all():
            raise InputError(f"monotonic_cst needs -1, 0 or 1 for each of {len(columns)} columns")
        if len(classes) > 2:
            raise InputError(f"monotonic_cst needs two classes, not {len(classes)}")
        for sign, column in zip(signs, columns, strict=True):
            if sign and column.levels is not None and not column.ordered:
                raise InputError(f"monotonic_cst constrains {column.name!r}, which has no order")
        if len(classes) < 2 or not signs.any():
            return None
        return Monotonic(signs.astype(np.int64), classes.index(min(classes)))

    def admits(self, notes: Array, column: Array, left: Array, right: Array) -> Array:
        """Tell which cuts, of nodes with these notes, keep the constraints."""
        on_left, on_right = self._share(left), self._share(right)
        lower, higher = np.minimum(on_left, on_right), np.maximum(on_left, on_right)
        is_within, sign = (notes["low"] <= lower) & (higher <= notes["high"]), self.signs[column]
        return (sign == 0) | (is_within & ((on_left - on_right) * sign >= 0))

    def ported_stop_nodes(self, nodes: Proposals) -> Array:
        """Stop the cuts of tests and hooks that break a constraint."""
        return ~self.admits(nodes.notes, nodes.column, *nodes.child_masses.swapaxes(0, 1))

    def hand_down(self, nodes: Proposals, notes: Array) -> None:
        middle = (self._share(nodes.child_masses) / 2).sum(axis=1)
        middle = middle.clip(nodes.notes["low"], nodes.notes["high"])
        at = np.flatnonzero(self.signs[nodes.column])
        lower_side = (self.signs[nodes.column[at]] > 0).astype(np.int64)
        notes["high"][at, lower_side] = notes["low"][at, 1 - lower_side] = middle[at]

    def probabilities(self, tree: Tree) -> Array:
        """Return the classes' shares, held within each node's bounds."""
        share = self._share(tree.masses).clip(tree.notes["low"], tree.notes["high"])
        return np.column_stack([1 - share, share] if self.negative else [share, 1 - share])

    def _share(self, masses: Array) -> Array:
        return masses[..., self.negative] / (masses[..., 0] + masses[..., 1])


class LeafBudget:
    """Keeps the splits that growing the best leaf first would make.

    That order is by priority, the least gain on the way from the root. So the tree can grow a depth
    at a time, leaving out the nodes below a split that enough others already outrank.
    """

    def __init__(self, risk: Risk, leaves: int) -> None:
        self._risk, self._splits = risk, leaves - 1
        self._best = np.empty(0)

    def hand_down(self, nodes: Proposals, notes: Array) -> None:
        gain = decrease(self._risk, nodes.masses, *nodes.child_masses.swapaxes(0, 1))
        priority = np.minimum(gain, nodes.notes["priority"])
        notes["priority"] = priority[:, None]
        self._best = np.sort(np.concatenate([self._best, priority]))[-self._splits :]

    def may_split(self, nodes: Frontier) -> Array:
        bar = self._best[0] if len(self._best) == self._splits else -np.inf
        return (nodes.notes["priority"] >= bar) & (nodes.depth < self._splits)

    def ported_prune(self, tree: Tree) -> Array:
        gain = decrease(self._risk, tree.masses, tree.masses[tree.left], tree.masses[tree.right])
        collapse, waiting = np.ones(len(tree), bool), [] if tree.is_leaf[0] else [(0.0, 0)]
        for _ in range(min(self._splits, len(tree) // 2)):
            _, node = heappop(waiting)
            collapse[node] = False
            for child in (node + 1, tree.right[node]):
                if not tree.is_leaf[child]:
                    heappush(waiting, (-gain[child], child))
        return collapse


def inheritance(*given: Monotonic | LeafBudget | None) -> tuple[Array | None, HandDown | None]:
    """Return the root's notes and what hands them down, if any constraint is in use."""
    constraints = [each for each in given if each is not None]

    def hand_down(nodes: Proposals) -> Array:
        notes = nodes.notes[:, None].repeat(2, axis=1)
        for constraint in constraints if len(notes) else ():
            constraint.hand_down(nodes, notes)
        return notes

    return (_ROOT_NOTES, hand_down) if constraints else (None, None)
