"""The measures of a confusion matrix, or of a stack of them along leading axes.

Rows are the true classes and columns the predicted ones. One more column may count the rows that
got no class; these are errors. A measure whose denominator is 0 is NaN.
"""

import numpy as np

from ported._base.arithmetic import extended_sum
from ported._base.checks import Array
from ported._base.errors import InputError


def confusion_matrix(
    actual: Array, predicted: Array, class_count: int, weights: Array | None = None
) -> Array:
    """Count rows by class codes. The last of the `class_count + 1` columns is for -1, no class.

    Leading axes of `predicted` give a stack of matrices.
    """
    actual, predicted = _codes(actual, "actual", 0, class_count), np.asarray(predicted)
    if actual.ndim != 1 or predicted.shape[-1:] != actual.shape:
        raise InputError(f"actual has shape {actual.shape}, but predicted has {predicted.shape}")
    predicted, columns = _codes(predicted, "predicted", -1, class_count), class_count + 1
    stack = predicted.shape[:-1]
    starts = np.arange(np.prod(stack, dtype=int)).reshape(*stack, 1) * (class_count * columns)
    cells = predicted + (actual * columns + 1) + starts
    each = None if weights is None else np.broadcast_to(weights, cells.shape).ravel()
    counts = np.bincount(cells.ravel(), each, starts.size * class_count * columns)
    return np.roll(counts.reshape(*stack, class_count, columns), -1, axis=-1)


def accuracy(confusion: Array) -> Array:
    """Return the share of rows that got their own class."""
    hits, actual, _ = margins(confusion)
    return _ratio(hits.sum(axis=-1), actual.sum(axis=-1))


def balanced_accuracy(confusion: Array) -> Array:
    """Return the mean sensitivity of the classes that have rows."""
    return mean_of_defined(sensitivity(confusion), axis=-1)


def kappa(confusion: Array) -> Array:
    """Return Cohen's kappa, unweighted."""
    _, actual, predicted = margins(confusion)
    total = actual.sum(axis=-1, keepdims=True)
    by_chance = extended_sum(_ratio(predicted, total) * _ratio(actual, total))
    return _ratio(accuracy(confusion) - by_chance, 1 - by_chance)


def sensitivity(confusion: Array) -> Array:
    """Return, for each class, the share of its rows that were given it (the recall)."""
    hits, actual, _ = margins(confusion)
    return _ratio(hits, actual)


def specificity(confusion: Array) -> Array:
    """Return, for each class, the share of the other classes' rows that were not given it."""
    hits, actual, predicted = margins(confusion)
    others = actual.sum(axis=-1, keepdims=True) - actual
    return _ratio(others - (predicted - hits), others)


def precision(confusion: Array) -> Array:
    """Return, for each class, the share of the rows given it that belong to it."""
    hits, _, predicted = margins(confusion)
    return _ratio(hits, predicted)


def total_cost(confusion: Array, cost: Array | None = None) -> Array:
    """Return what the predictions cost. Without a cost matrix, each error costs 1.

    A row that got no class costs as much as the dearest label for it.
    """
    confusion = _checked(confusion)
    count, columns = confusion.shape[-2:]
    prices = 1 - np.eye(count, columns)
    if cost is not None:
        if np.shape(cost) != (count, count):
            raise InputError(f"cost has shape {np.shape(cost)}, but there are {count} classes")
        prices = np.column_stack([cost, np.max(cost, axis=1)])[:, :columns]
    return (confusion * prices).sum(axis=(-2, -1))


def mean_cost(confusion: Array, cost: Array | None = None) -> Array:
    """Return `total_cost` per row."""
    return _ratio(total_cost(confusion, cost), np.sum(confusion, axis=(-2, -1)))


def margins(confusion: Array) -> tuple[Array, Array, Array]:
    """Return, for each class, its correct rows, all its rows, and the rows that were given it."""
    confusion = _checked(confusion)
    predicted = confusion.sum(axis=-2)[..., : confusion.shape[-2]]
    return confusion.diagonal(axis1=-2, axis2=-1), confusion.sum(axis=-1), predicted


def mean_of_defined(values: Array, axis: int = 0) -> Array:
    """Average over an axis, leaving out NaN."""
    return _ratio(np.nansum(values, axis=axis), np.isfinite(values).sum(axis=axis))


def _checked(given: Array) -> Array:
    confusion = np.asarray(given)
    if confusion.ndim < 2 or confusion.shape[-1] - confusion.shape[-2] not in (0, 1):
        raise InputError(
            f"confusion needs a row and a column per class, but has shape {confusion.shape}"
        )
    return confusion


def _codes(given: Array, name: str, least: int, class_count: int) -> Array:
    codes = np.asarray(given)
    if codes.size and (
        codes.dtype.kind not in "biu" or codes.min() < least or codes.max() >= class_count
    ):
        raise InputError(f"{name} must hold whole class codes from {least} to {class_count - 1}")
    return codes.astype(np.int64, copy=False)


def _ratio(part: Array, whole: Array) -> Array:
    with np.errstate(all="ignore"):
        return part / whole
