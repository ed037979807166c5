"""The cheapest labelling of leaves that some class thresholds produce, for three or more classes.

With a bias s = -log t per class, a leaf takes the class with the greatest log p + s. Annealing
finds good biases; branch and bound then proves them best or improves on them. Both do a fixed
amount of work at most, so the result is deterministic, and exact unless that limit is reached.
"""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel

_CLEARANCE = 1e-9  # By which a label must win, so that real thresholds would reproduce it.
_ANNEALING_WORK = 40_000_000
_BRANCHING_WORK = 400_000_000
_DEEPEST_STACK = 1 << 24


def cheapest_labels(p: Array, label_costs: Array, untuned: Array) -> Array:
    """Return a label per leaf. `label_costs` is each label's cost in each leaf."""
    labels = np.where(p.any(axis=1), p.argmax(axis=1), untuned)
    mixed, present = np.count_nonzero(p, axis=1) > 1, (p > 0).any(axis=0)
    if mixed.any():
        with np.errstate(divide="ignore"):
            logs = np.ascontiguousarray(np.log(p[mixed][:, present]))
        costs = np.ascontiguousarray(label_costs[mixed][:, present])
        found = _search(logs, costs)
        labels[mixed] = np.flatnonzero(present)[found]
    leaves = np.arange(len(p))
    return min(untuned, labels, key=lambda each: label_costs[leaves, each].sum())


def _search(logs: Array, costs: Array) -> Array:
    leaf_count, class_count = logs.shape
    steps = max(class_count, min(3000 * class_count, _ANNEALING_WORK // logs.size))
    chance = np.random.RandomState(0)  # The one generator whose stream NumPy will never change.
    moved = chance.rand(steps, class_count) < chance.rand(steps, 1) ** 3
    moved[np.arange(steps), chance.randint(class_count, size=steps)] = True
    scale = np.median(np.ptp(costs, axis=1)) or 1.0
    heats = scale * np.tile(np.geomspace(1, 0.003, -(-steps // 4)), 4)[:steps]
    labels = _anneal(logs, costs, moved, heats, chance.rand(steps, 2))
    if (leaf_count + 1) * class_count * (class_count + 2) <= _DEEPEST_STACK:
        _branch(logs, costs, labels)
    return labels


@kernel
def _anneal(logs: Array, costs: Array, moved: Array, heats: Array, draws: Array) -> Array:
    """Shift some classes' biases together, to a place drawn by its cost; return the best labels."""
    leaf_count, class_count = logs.shape
    bias, best_labels, least = np.zeros(class_count), np.zeros(leaf_count, np.int64), np.inf
    turns, tops = np.empty(leaf_count), np.empty(2)
    rivals, odds = np.zeros((leaf_count, 2), np.int64), np.empty(leaf_count + 1)
    edges, totals = np.empty(leaf_count + 2), np.empty(leaf_count + 1)
    for step in range(len(heats)):
        # Beyond its turning point, a leaf takes its best moved class instead of its best other.
        total = 0.0
        for leaf in range(leaf_count):
            tops[0] = tops[1] = -np.inf
            for j in range(class_count):
                group = int(moved[step, j])
                if logs[leaf, j] + bias[j] > tops[group]:
                    tops[group], rivals[leaf, group] = logs[leaf, j] + bias[j], j
            turns[leaf] = tops[0] - tops[1]
            if np.isinf(turns[leaf]):
                rivals[leaf, 0] = rivals[leaf, 1] = rivals[leaf, int(turns[leaf] < 0)]
                turns[leaf] = 0.0
            total += costs[leaf, rivals[leaf, 0]]
        order = np.argsort(turns)
        edges[0], edges[-1], totals[0] = turns[order[0]] - 1, turns[order[-1]] + 1, total
        for i in range(leaf_count):
            leaf = order[i]
            total += costs[leaf, rivals[leaf, 1]] - costs[leaf, rivals[leaf, 0]]
            edges[i + 1], totals[i + 1] = turns[leaf], total
        lowest = 0
        for i in range(leaf_count + 1):
            if edges[i + 1] - edges[i] < 100 * _CLEARANCE:
                totals[i] = np.inf
            lowest = i if totals[i] < totals[lowest] else lowest
        if totals[lowest] < least and step > class_count // 2:
            least = totals[lowest]
            for leaf in range(leaf_count):
                best_labels[leaf] = rivals[leaf, int(turns[leaf] <= edges[lowest])]
        running = 0.0
        for i in range(leaf_count + 1):
            excess = (totals[i] - totals[lowest]) / heats[step]
            odds[i] = running = running + (np.exp(-excess) if excess < 30 else 0.0)
        drawn = 0
        while drawn < leaf_count and odds[drawn] <= draws[step, 0] * running:
            drawn += 1
        shift = edges[drawn] + (edges[drawn + 1] - edges[drawn]) * (0.1 + 0.8 * draws[step, 1])
        for j in range(class_count):
            bias[j] += shift * moved[step, j]
    return best_labels


@kernel
def _branch(logs: Array, costs: Array, labels: Array) -> None:
    """Replace `labels` by cheaper ones, if there are any and the work allowed finds them.

    A state bounds each difference of biases from above. Its cost is at least the sum of each
    leaf's cheapest possible label; the search fixes the label of the leaf with most to lose.
    """
    leaf_count, class_count = logs.shape
    least = 0.0
    for leaf in range(leaf_count):
        least += costs[leaf, labels[leaf]]
    bounds = np.full((leaf_count + 1, class_count, class_count), np.inf)
    for j in range(class_count):
        bounds[0, j, j] = 0.0
    untried = np.zeros((leaf_count + 1, class_count), np.bool_)
    fixed, spare = np.zeros(leaf_count + 1, np.int64), np.zeros(leaf_count + 1)
    cheapest, possible = np.zeros(leaf_count, np.int64), np.zeros(class_count, np.bool_)
    reach, settled = np.empty(class_count), np.full(leaf_count, leaf_count + 1)
    depth, work, fresh = 0, 0, True
    while depth >= 0 and work < _BRANCHING_WORK:
        if fresh:
            floor, most, fresh = 0.0, -1.0, False
            for leaf in range(leaf_count):
                if settled[leaf] < depth:
                    floor += costs[leaf, cheapest[leaf]]
                    continue
                first = second = np.inf
                for a in range(class_count):
                    possible[a] = logs[leaf, a] > -np.inf
                    for b in range(class_count if possible[a] else 0):
                        work += 1
                        if (
                            b != a
                            and logs[leaf, b] - logs[leaf, a] + _CLEARANCE / 2 > bounds[depth, a, b]
                        ):
                            possible[a] = False
                            break
                    if possible[a]:
                        second = min(second, max(first, costs[leaf, a]))
                        if costs[leaf, a] < first:
                            first, cheapest[leaf] = costs[leaf, a], a
                work += 4 * class_count
                floor += first
                settled[leaf] = depth if second == np.inf else leaf_count + 1
                if most < second - first < np.inf:
                    most, fixed[depth], spare[depth] = second - first, leaf, first
                    for a in range(class_count):
                        untried[depth, a] = possible[a]
            if most < 0 and floor < least:
                least = floor
                for leaf in range(leaf_count):
                    labels[leaf] = cheapest[leaf]
            if floor >= least * (1 - 1e-13):
                depth -= 1
                continue
            spare[depth] = floor - spare[depth]

        leaf, label = fixed[depth], -1
        for a in range(class_count):
            if untried[depth, a] and (label < 0 or costs[leaf, a] < costs[leaf, label]):
                label = a
        if label < 0 or spare[depth] + costs[leaf, label] >= least * (1 - 1e-13):
            depth -= 1
            continue
        untried[depth, label] = False
        for a in range(class_count):  # The tightest new bound on a's bias over the label's.
            reach[a] = np.inf
            for b in range(class_count):
                if b != label:
                    allowed = logs[leaf, label] - logs[leaf, b] - _CLEARANCE
                    reach[a] = min(reach[a], bounds[depth, a, b] + allowed)
        for a in range(class_count):
            for b in range(class_count):
                bounds[depth + 1, a, b] = min(
                    bounds[depth, a, b], reach[a] + bounds[depth, label, b]
                )
        work += 2 * class_count * class_count
        settled[leaf], cheapest[leaf] = depth, label
        depth, fresh = depth + 1, True
