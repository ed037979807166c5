"""The statistics and tree walks that stops and pruners are made of."""

from heapq import heappop, heappush
from statistics import NormalDist

import numpy as np

from ported._base.arithmetic import ordered_sum
from ported._base.checks import Array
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


def from_the_leaves(tree: Tree, dispensable: Array) -> Array:
    """Mark the nodes that go if dispensable splits between two leaves are removed, repeatedly."""
    needed_before = np.concatenate([[0], np.cumsum(~(dispensable | tree.is_leaf))])
    return needed_before[tree.end] == needed_before[:-1]


def cheaper_as_leaves(tree: Tree, leaf_cost: Array) -> Array:
    """Mark the nodes that cost no more as a leaf than the best pruning of their subtree does."""
    least, collapse = leaf_cost.copy(), np.zeros(len(tree), bool)
    for tier in reversed(tree.tiers()):
        below = least[tier + 1] + least[tree.right[tier]]
        collapse[tier] = leaf_cost[tier] <= below + 1e-12 * np.abs(below)
        least[tier] = np.minimum(leaf_cost[tier], below)
    return collapse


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
