"""Quick forms: what a score may declare of itself, so that the engine can screen cuts."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ported._base.checks import Array


@dataclass(frozen=True)
class ShannonForm:
    """Says that a score is Shannon's entropy in bits, or with `ratio` the gain ratio on it."""

    ratio: bool = False


@dataclass(frozen=True)
class TwoingForm:
    """Says that a split score is CART's twoing rule."""


@dataclass(frozen=True)
class HellingerForm:
    """Says that a split score is Hellinger's distance, as the root mean square over class pairs."""


@dataclass(frozen=True)
class PowerForm:
    """Says that an impurity is `combine(S1, ...)`, where S = sum(p ** exponent).

    `combine` takes one array per exponent. On paper it must be a sum of one convex or concave
    function of each.
    """

    exponents: tuple[float, ...]
    combine: Callable[..., Array]

    def curve(self, part: int, sums: Array) -> Array:
        """Return what one power sum adds to the impurity."""
        count = len(self.exponents)
        ones = [np.ones(len(sums))] * count
        with np.errstate(all="ignore"):
            shared = self.combine(*ones) * ((count - 1) / count) if count > 1 else 0
            return self.combine(*ones[:part], sums, *ones[part + 1 :]) - shared


QuickForm = ShannonForm | PowerForm | TwoingForm | HellingerForm
