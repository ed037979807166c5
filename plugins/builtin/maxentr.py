"""IRootLab's `fsgt_maxentr`: cut at the edge of a class, as evenly as possible."""

import numpy as np

from ported.plugin import Array, NoSplit, RowTest, kernel


def fsgt_maxentr(X: Array, classes: Array) -> tuple[float, int, float]:
    if classes.max() < 1:  # maxentr-skips-class-0
        raise NoSplit("fsgt_maxentr needs a class above 0 in classes")
    grade, column, is_high, edge = _best_edge(X, classes, 1, None)
    if grade == 0:  # maxentr-phantom-split: the first cut wins, which may be an absent class's.
        column, is_high = 0, False
        edge = X[classes == 1, 0].min() if (classes == 1).any() else 0.0
    return grade, column + 1, (edge + _nearest_beyond(X[:, column], edge, is_high)) / 2


def class_edges(X: Array, classes: Array, weights: Array | None = None) -> tuple[float, int, float]:
    """The same idea for every class, with weights."""
    grade, column, is_high, edge = _best_edge(X, classes, 0, weights)
    below, above = sorted((edge, _nearest_beyond(X[:, column], edge, is_high)))
    middle = below / 2 + above / 2
    return grade, column + 1, middle if below <= middle < above else below


def _nearest_beyond(values: Array, edge: float, is_high: bool) -> float:
    beyond = values[values > edge if is_high else values < edge]
    if not len(beyond):  # maxentr-refuses
        raise NoSplit("fsgt_maxentr finds no cut: no value of X lies beyond the range of a class")
    return beyond.min() if is_high else beyond.max()


def _best_edge(
    X: Array, classes: Array, first_class: int, weights: Array | None
) -> tuple[float, int, bool, float]:
    """Return the first best cut's score, column, whether it is a high edge, and that edge."""
    offering = np.bincount(np.maximum(classes, 0)) > 0
    offering[:first_class] = False
    slots = np.where(offering, offering.cumsum() - 1, -1)[np.maximum(classes, 0)]
    edges = np.empty((np.count_nonzero(offering), 2, X.shape[1]))
    edges[:, 0], edges[:, 1] = np.inf, -np.inf
    beyond = np.zeros_like(edges)
    _weigh_beyond_edges(X, slots, weights, edges, beyond)
    total = len(X) if weights is None else weights.cumsum()[-1]
    scores = (beyond * (total - beyond)).transpose(2, 0, 1)
    column, slot, side = np.unravel_index(scores.argmax(), scores.shape)
    return float(scores[column, slot, side]), int(column), side == 1, edges[slot, side, column]


@kernel
def _weigh_beyond_edges(
    X: Array, slots: Array, weights: Array | None, edges: Array, beyond: Array
) -> None:
    for row in range(len(X)):
        if slots[row] >= 0:
            values, low, high = X[row], edges[slots[row], 0], edges[slots[row], 1]
            for column in range(len(values)):
                low[column] = values[column] if values[column] < low[column] else low[column]
                high[column] = values[column] if values[column] > high[column] else high[column]
    for row in range(len(X)):
        values, weight = X[row], 1.0 if weights is None else weights[row]
        for slot in range(len(edges)):
            if slot != slots[row]:
                low, high = edges[slot, 0], edges[slot, 1]
                below, above = beyond[slot, 0], beyond[slot, 1]
                for column in range(len(values)):
                    below[column] += weight if values[column] < low[column] else 0.0
                    above[column] += weight if values[column] > high[column] else 0.0


TEST = RowTest("fsgt_maxentr", fsgt_maxentr, without_quirks=RowTest("fsgt_maxentr", class_edges))
