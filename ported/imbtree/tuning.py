"""`class_th="tuned"`: R's search for thresholds whose labels cost little in training."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from ported._base.arithmetic import extended_sum
from ported._base.checks import Array
from ported.imbtree.annealing import anneal
from ported.imbtree.problem import Problem, over_thresholds
from ported.imbtree.threshold_cost import Labellings, labellings
from ported.model.arrays import Tree
from ported.model.routing import find_leaves

_GOLDEN = (3 - math.sqrt(5)) / 2


def tuned_labels(problem: Problem, tree: Tree, probabilities: Array) -> Array:
    """Return the leaves' labels."""
    cost, sample, p = problem.cost, problem.sample, probabilities[tree.is_leaf]
    assert cost is not None
    row_leaves = np.empty(0, np.int64)
    if (cost * 1024 % 1).any() or cost.max() >= 2**16:  # Sums then depend on the rows' order.
        row_leaves = (np.cumsum(tree.is_leaf) - 1)[find_leaves(tree, sample.X)]
    task = labellings(p, tree.masses[tree.is_leaf] @ cost, cost, sample.classes, row_leaves)
    return over_thresholds(p, tuned_thresholds(task)).argmax(axis=1)


def tuned_thresholds(task: Labellings) -> Array:
    """Return the thresholds that R finds, which add up to 1."""
    if len(task.cost) == 2:
        return _two_classes(task)
    found = anneal(task)
    return found / extended_sum(found)


def _two_classes(task: Labellings) -> Array:
    p, row_count = task.probabilities, len(task.row_classes)

    @cache
    def mean_cost(packed_labels: bytes) -> float:
        labels = np.frombuffer(packed_labels, np.int8)
        if not len(task.row_leaves):
            return task.label_costs[np.arange(len(p)), labels].sum() / row_count
        # Row by row, as R's rounding decides between labellings that cost the same on paper.
        return float(extended_sum(task.cost[task.row_classes, labels[task.row_leaves]])) / row_count

    def objective(u: float) -> float:
        labels = over_thresholds(p, np.array([u, 1 - u])).argmax(axis=1)
        return mean_cost(labels.astype(np.int8).tobytes())

    intervals = [(0.0, 1.0)] + [(0.02 * j, 0.02 * (j + 1)) for j in range(50)]
    best = min((_minimise(objective, *each) for each in intervals), key=objective)
    return np.array([best, 1 - best])


def _minimise(f: Callable[[float], float], low: float, high: float) -> float:
    """Brent's (1973) minimiser, with the tolerances of R's `optimize`.

    SciPy's has other constants, and on a step function every trial point matters.
    """
    best = second = third = low + _GOLDEN * (high - low)
    f_best = f_second = f_third = f(best)
    step = earlier_step = 0.0
    while True:
        middle, tolerance = (low + high) / 2, 2.0**-26 * abs(best) + 2.0**-13 / 3
        if abs(best - middle) <= 2 * tolerance - (high - low) / 2:
            return best
        p = q = r = 0.0
        if abs(earlier_step) > tolerance:  # Fit a parabola through the three best points.
            r, q = (best - second) * (f_best - f_third), (best - third) * (f_best - f_second)
            p, q = (best - third) * q - (best - second) * r, (q - r) * 2
            p, q = (-p, q) if q > 0 else (p, -q)
            r, earlier_step = earlier_step, step
        if abs(p) < abs(q * 0.5 * r) and q * (low - best) < p < q * (high - best):
            step = p / q
            if min(best + step - low, high - (best + step)) < 2 * tolerance:
                step = tolerance if best < middle else -tolerance
        else:
            earlier_step = (high if best < middle else low) - best
            step = _GOLDEN * earlier_step
        trial = best + (step if abs(step) >= tolerance else tolerance if step > 0 else -tolerance)
        f_trial = f(trial)
        if f_trial <= f_best:
            low, high = (low, best) if trial < best else (best, high)
            third, second, best = second, best, trial
            f_third, f_second, f_best = f_second, f_best, f_trial
        else:
            low, high = (trial, high) if trial < best else (low, trial)
            if f_trial <= f_second or second == best:
                third, second, f_third, f_second = second, trial, f_second, f_trial
            elif f_trial <= f_third or third in (best, second):
                third, f_third = trial, f_trial
