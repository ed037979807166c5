"""The mean training cost of class thresholds, which annealing lowers."""

from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, subroutine

_MOST_SEEN = 4096
_ROUNDING = 1e-11
_EXPONENT_BITS = 0x7FF << 52


class Labellings(NamedTuple):
    """A tree's leaves and costs, and the labellings that thresholds have given them so far."""

    probabilities: Array
    """Leaves by classes."""
    label_costs: Array
    """What each label costs in each leaf."""
    cost: Array
    row_classes: Array
    row_leaves: Array
    """Empty if the costs add up without rounding, in whatever order."""
    labels: Array
    """Room for a label per leaf."""
    evaluations: Array
    """One count."""
    seen_count: Array
    seen_fingerprints: Array
    seen_means: Array
    seen_thresholds: Array


def labellings(
    probabilities: Array, label_costs: Array, cost: Array, row_classes: Array, row_leaves: Array
) -> Labellings:
    """Start a search's record."""
    return Labellings(
        probabilities=np.array(probabilities, order="C"),
        label_costs=np.array(label_costs, order="C"),
        cost=np.array(cost, order="C"),
        row_classes=row_classes.astype(np.int64),
        row_leaves=row_leaves.astype(np.int64),
        labels=np.empty(len(probabilities), np.int64),
        evaluations=np.zeros(1, np.int64),
        seen_count=np.zeros(1, np.int64),
        seen_fingerprints=np.empty(_MOST_SEEN, np.int64),
        seen_means=np.empty(_MOST_SEEN),
        seen_thresholds=np.empty((_MOST_SEEN, len(cost))),
    )


@bare_kernel
def mean_cost(task: Labellings, thresholds: Array) -> float:
    """Return the cost per row, and count the evaluation.

    Costs are added by leaf. Between labellings that cost the same on paper, R's rounding decides,
    so only for those is the difference taken row by row.
    """
    task.evaluations[0] += 1
    total, fingerprint = 0.0, 0
    for leaf in range(len(task.probabilities)):
        label = _label(task.probabilities, leaf, thresholds)
        total += task.label_costs[leaf, label]
        fingerprint = fingerprint * 6364136223846793005 + label
    mean, count, twin = total / len(task.row_classes), task.seen_count[0], -1
    if not len(task.row_leaves):
        return mean
    for i in range(count):
        if abs(task.seen_means[i] - mean) <= _ROUNDING * mean:
            if task.seen_fingerprints[i] == fingerprint:
                return task.seen_means[i]
            twin = i
    if twin >= 0:
        excess = _by_rows(task, thresholds) - _by_rows(task, task.seen_thresholds[twin])
        mean = task.seen_means[twin] + excess
    if count < _MOST_SEEN:
        task.seen_count[0] += 1
        task.seen_fingerprints[count], task.seen_means[count] = fingerprint, mean
        assign(task.seen_thresholds[count], thresholds)
    return mean


@subroutine
def _label(probabilities: Array, leaf: int, thresholds: Array) -> int:
    label, most = 0, -1.0
    for j in range(len(thresholds)):
        ratio = probabilities[leaf, j] / thresholds[j]
        if ratio > most:
            label, most = j, ratio
    return label


@subroutine
def _by_rows(task: Labellings, thresholds: Array) -> float:
    labels = task.labels
    for leaf in range(len(labels)):
        labels[leaf] = _label(task.probabilities, leaf, thresholds)
    total = rest = 0.0
    for row in range(len(task.row_leaves)):
        price = task.cost[task.row_classes[row], labels[task.row_leaves[row]]]
        if price > 0:
            total, rest = extended_add(total, rest, price)
    return (total + rest) / len(task.row_leaves)


@subroutine
def extended_add(total: float, rest: float, term: float) -> tuple[float, float]:
    """Add to `total + rest` with the 64 bits of R's `sum`. Kernels have no long double."""
    rounded = total + term
    part = rounded - total
    rest += (total - (rounded - part)) + (term - part)
    power = np.int64(np.float64(rounded).view(np.int64) & _EXPONENT_BITS).view(np.float64)
    grid = float(power) * 1.5 * 2.0**-11  # Its last bit is the 64th of the sum.
    return rounded, (rest + grid) - grid


@subroutine
def assign(target: Array, source: Array) -> None:
    """Copy a vector. Numba takes seconds to compile an assignment to a slice."""
    for j in range(len(target)):
        target[j] = source[j]
