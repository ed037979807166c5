"""IRootLab's `fsgt_fisher`: the column that best separates class means, cut between them."""

import sys

import numpy as np

from ported.plugin import Array, NoSplit, RowTest, kernel


def fsgt_fisher(X: Array, classes: Array) -> tuple[Array, int, float]:
    counts, (mean0, mean1), squares = _moments(X, classes, 2, None)  # fisher-two-classes
    spread0, spread1 = np.sqrt(squares / np.maximum(counts - 1, 1)[:, None])
    grades = (mean0 - mean1) ** 2 / ((spread0 * spread0 + spread1 * spread1) + sys.float_info.min)
    column = int(np.fmax(grades, -1).argmax())
    first, second = mean0[column], mean1[column]
    if abs(first - second) < sys.float_info.epsilon:  # fisher-equal-means
        values = X[:, column]
        return grades, column + 1, (values[classes == 0].max() + values[classes == 1].min()) / 2
    # fisher-threshold-formula
    return grades, column + 1, ((first * first - second * second) / 2) / (first - second)


def separate_means(
    X: Array, classes: Array, weights: Array | None = None
) -> tuple[Array, int, float]:
    """The same idea for any number of classes, with weights, at any scale and offset.

    The grade sums the squared distances of all pairs of class means, over the sum of the class
    variances. The cut is in the middle of the widest gap between means.
    """
    present = np.bincount(classes) > 0
    origin = X[0]
    unit = np.ldexp(1.0, np.frexp(np.abs(X - origin).max(axis=0))[1] - 1)
    slots = (present.cumsum() - 1)[classes]
    masses, means, squares = _moments((X - origin) / unit, slots, int(present.sum()), weights)
    between = len(means) * ((means - means.mean(axis=0)) ** 2).sum(axis=0)
    grades = between / (squares / masses[:, None]).sum(axis=0)
    column = int(np.fmax(grades, -1).argmax())
    if not grades[column] > 0:
        raise NoSplit("the class means are equal in every column of X")
    centres = np.sort(means[:, column])
    gap = np.diff(centres).argmax()
    middle = origin[column] + unit[column] * (centres[gap] + centres[gap + 1]) / 2
    return grades, column + 1, min(middle, np.nextafter(X[:, column].max(), -np.inf))


def _moments(
    X: Array, classes: Array, class_count: int, weights: Array | None
) -> tuple[Array, Array, Array]:
    """Return each class's mass, means, and sums of squared deviations, added in row order."""
    masses, (means, squares) = np.zeros(class_count), np.zeros((2, class_count, X.shape[1]))
    _accumulate(X, classes, weights, masses, None, means)
    means /= masses[:, None]
    _accumulate(X, classes, weights, np.zeros(class_count), means, squares)
    return masses, means, squares


@kernel
def _accumulate(
    X: Array, classes: Array, weights: Array | None, masses: Array, means: Array | None, sums: Array
) -> None:
    for row in range(len(X)):
        j, weight = classes[row], 1.0 if weights is None else weights[row]
        if 0 <= j < len(masses):
            masses[j] += weight
            values, totals = X[row], sums[j]
            for column in range(len(values)):
                value = values[column]
                if means is not None:
                    value = (value - means[j, column]) * (value - means[j, column])
                totals[column] += weight * value


TEST = RowTest("fsgt_fisher", fsgt_fisher, without_quirks=RowTest("fsgt_fisher", separate_means))
