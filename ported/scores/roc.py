"""ROC curves and the area under them."""

from dataclasses import dataclass

import numpy as np

from ported._base.checks import Array, real_array
from ported._base.errors import InputError


@dataclass(frozen=True, eq=False)
class RocCurve:
    """The rates when rows at or above each threshold are called positive, from none to all."""

    thresholds: Array
    """Descending; the first is infinite."""
    false_positive_rate: Array
    true_positive_rate: Array
    auc: float
    """The chance that a positive row outranks a negative one, ties counting half."""


def roc_curve(scores: Array, positives: Array, negatives: Array | None = None) -> RocCurve:
    """Return the curve of rows, or of groups of rows with one score, such as a tree's leaves.

    positives: whether each row is positive; or with `negatives`, how many rows of each kind have
        each score. NaN scores rank lowest. Without rows of both kinds, the AUC is NaN.
    """
    scores, positives = real_array(scores, "scores"), real_array(positives, "positives")
    negatives = 1 - positives if negatives is None else real_array(negatives, "negatives")
    if scores.ndim != 1 or not scores.shape == positives.shape == negatives.shape:
        raise InputError("scores, positives and negatives must be vectors of one length")
    if not ((positives >= 0) & (negatives >= 0)).all():
        raise InputError("positives must be 0 or 1, or counts beside the counts in negatives")
    distinct, ranks = _ranks(-np.fmax(scores, -np.inf))
    hits, alarms = (
        np.append(0.0, np.bincount(ranks, each).cumsum()) for each in (positives, negatives)
    )
    with np.errstate(all="ignore"):
        area = (np.diff(alarms) * (hits[1:] + hits[:-1])).sum() / (2 * hits[-1] * alarms[-1])
        return RocCurve(
            np.append(np.inf, 0.0 - distinct), alarms / alarms[-1], hits / hits[-1], float(area)
        )


def positive_classes(class_count: int) -> list[int]:
    """Return the classes whose curves make up the AUC: the second of two, or else each."""
    return [1] if class_count == 2 else list(range(class_count))


def _ranks(values: Array) -> tuple[Array, Array]:
    distinct = np.unique(values)
    if len(distinct) < 2**12:  # As from a tree. Looking each up is quicker than an indirect sort.
        return distinct, distinct.searchsorted(values)
    return distinct, np.unique(values, return_inverse=True)[1]
