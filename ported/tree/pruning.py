"""The statistics and tree walks that stops and pruners are made of."""

from heapq import heappop, heappush
from statistics import NormalDist

import numpy as np

from ported._base.arithmetic import ordered_sum
from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.model.arrays import Tree


def chi_square(left: Array, right: Array, total: Array) -> Array:
    """Return Pearson's statistic for each pair of rows of counts. Empty classes add nothing."""
    both = left + right
    with np.errstate(invalid="ignore"):
        expected = [both * ordered_sum(side)[:, None] / total[:, None] for side in (left, right)]
        terms = (left - expected[0]) ** 2 / expected[0] + (right - expected[1]) ** 2 / expected[1]
    return ordered_sum(np.where(both > 0, terms, 0))


def error_ceiling(rate: Array, count: Array, confidence: float) -> Array:
    """Return C4.5's pessimistic error rate: the upper end of Wilson's interval."""
    z, n = -NormalDist().inv_cdf(confidence), count.astype(np.float64)
    with np.errstate(invalid="ignore"):
        spread = np.sqrt(rate / n - rate * rate / n + z * z / (4 * (n * n)))
    return (rate + z * z / (2 * n) + z * spread) / (1 + z * z / n)


class Pruner:
    """A hook that can also prune several cuts of one tree at once."""

    def cut(self, tree: Tree, leaves: Array) -> Array:
        """Take and return a line per cut, which marks the nodes that it has as leaves."""
        raise NotImplementedError

    def ported_prune(self, tree: Tree) -> Array:
        return self.cut(tree, tree.is_leaf[None])[0]


def from_the_leaves(tree: Tree, leaves: Array, dispensable: Array) -> Array:
    """In each cut, remove dispensable splits between two leaves, repeatedly."""
    return _from_the_leaves(tree.right.copy(), leaves.copy(), dispensable)


@kernel
def _from_the_leaves(right: Array, leaves: Array, dispensable: Array) -> Array:
    for own in leaves:
        for node in range(len(right) - 1, -1, -1):
            if not own[node]:
                own[node] = dispensable[node] and own[node + 1] and own[right[node]]
    return leaves


def cheaper_as_leaves(tree: Tree, leaves: Array, leaf_cost: Array) -> Array:
    """In each cut, mark the nodes that cost no more as a leaf than their subtree's best pruning."""
    least = np.empty(leaves.shape)
    least[:] = leaf_cost
    return _cheaper_as_leaves(tree.right.copy(), leaves.copy(), least)


@kernel
def _cheaper_as_leaves(right: Array, leaves: Array, costs: Array) -> Array:
    for cut in range(len(leaves)):
        own, least = leaves[cut], costs[cut]
        for node in range(len(right) - 1, -1, -1):
            if not own[node]:
                below = least[node + 1] + least[right[node]]
                own[node] = least[node] <= below + 1e-12 * abs(below)
                least[node] = np.minimum(least[node], below)
    return leaves


def weakest_links(tree: Tree, leaf_cost: Array) -> tuple[Array, Array]:
    """Return the prices per leaf at which the best pruning changes, and its cost from each on."""
    costs, right = leaf_cost.tolist(), tree.right.tolist()
    # Per finished subtree, a heap of its links: minus the price, cost saved, leaves added.
    finished: list[list[tuple[float, float, int]]] = []
    for node in reversed(range(len(tree))):
        links: list[tuple[float, float, int]] = []
        if right[node] >= 0:
            fewer, links = sorted((finished.pop(), finished.pop()), key=len)
            for link in fewer:
                heappush(links, link)
            saved, leaves = costs[node] - costs[node + 1] - costs[right[node]], 1
            while links and -links[0][0] >= saved / leaves:  # Those go when this node does.
                _, their_saving, their_leaves = heappop(links)
                saved, leaves = saved + their_saving, leaves + their_leaves
            heappush(links, (-saved / leaves, saved, leaves))
        finished.append(links)
    steps = np.array([(0, leaf_cost[tree.is_leaf].sum(), 0), *sorted(finished[0], reverse=True)])
    return np.maximum(-steps[:, 0], 0) + 0.0, np.cumsum(steps[:, 1])
