"""Classic scores that none of the originals has."""

from functools import partial

import numpy as np
from ported_criteria.entropies import SHANNON

from ported.plugin import (
    Array,
    HellingerForm,
    Impurity,
    PowerForm,
    ShannonForm,
    SplitScore,
    TwoingForm,
)


def _proportions(masses: Array) -> Array:
    return masses / masses.sum(axis=1, keepdims=True)


def _side_shares(left: Array, right: Array) -> Array:
    return _proportions(np.stack([left.sum(axis=1), right.sum(axis=1)]).T)


def gini(p: Array) -> Array:
    """The chance that two rows drawn at random differ in class."""
    return 1 - (p * p).sum(axis=1)


def _gini_form() -> PowerForm:
    return PowerForm((2,), partial(np.subtract, 1))


def gain_ratio(left: Array, right: Array) -> Array:
    """C4.5's information gain over the entropy of the split itself."""
    shares = _side_shares(left, right)
    before, on_left, on_right = (SHANNON(_proportions(m)) for m in (left + right, left, right))
    return (before - (shares[:, 0] * on_left + shares[:, 1] * on_right)) / SHANNON(shares)


def twoing(left: Array, right: Array) -> Array:
    """CART's twoing rule."""
    distance = np.abs(_proportions(left) - _proportions(right)).sum(axis=1)
    return _side_shares(left, right).prod(axis=1) / 4 * distance**2


def hellinger(left: Array, right: Array) -> Array:
    """The Hellinger distance between the ways two classes divide, which ignores their sizes.

    For more classes, it is the root mean square over all pairs present.
    """
    both = left + right
    present = both > 0
    count = present.sum(axis=1)
    squares = np.zeros(len(both))
    for side in (left, right):
        roots = np.sqrt(side / np.where(present, both, 1))
        mean = roots.sum(axis=1) / count
        squares += (present * (roots - mean[:, None]) ** 2).sum(axis=1)
    return np.sqrt(2 * squares / np.maximum(count - 1, 1))


CRITERIA = [
    Impurity("gini", gini, quick_form=_gini_form, concave=True),
    SplitScore("gain_ratio", gain_ratio, quick_form=partial(ShannonForm, ratio=True)),
    SplitScore("twoing", twoing, quick_form=TwoingForm),
    SplitScore("hellinger", hellinger, quick_form=HellingerForm),
]
