"""How far a port's numbers may be from the original's, in version 2 fixtures."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError

_DOUBLE, _SINGLE = 1e-11, 1e-5
"""The default relative limits."""
_CANCELLED = 0.01
"""Where sums may have cancelled, an entry counts as at least this share of the largest."""
_LIMITS = ("relative", "absolute", "ulps")


@dataclass(frozen=True)
class Tolerance:
    """A number agrees if it is within any limit that is set. With none, the default applies."""

    relative: float | None = None
    absolute: float | None = None
    ulps: float | None = None
    """Units in the last place of the original's number."""
    na_is_nan: bool | None = None
    """Whether NaN may stand for R's NA, and NA for NaN."""
    keys: Mapping[str, Tolerance] = field(default_factory=dict)
    """Tolerances for single results and all that they hold."""

    def __post_init__(self) -> None:
        for name, limit in self._limits().items():
            if not isinstance(limit, int | float) or not 0 <= limit < math.inf:
                raise InputError(f"the tolerance `{name}` must be 0 or more, not {limit!r}")

    def _limits(self) -> dict[str, float]:
        return {name: limit for name in _LIMITS if (limit := getattr(self, name)) is not None}

    @classmethod
    def read(cls, data: Mapping[str, Any]) -> Tolerance:
        """Return the tolerance that a fixture writes as `data`."""
        keys = {key: cls.read(each) for key, each in data.get("keys", {}).items()}
        return cls(**{**data, "keys": keys})

    def written(self) -> dict[str, Any]:
        """Return what is set, as a fixture writes it."""
        keys = {key: each.written() for key, each in self.keys.items()}
        return {k: v for k, v in (asdict(self) | {"keys": keys}).items() if v not in (None, {})}

    def over(self, outer: Tolerance) -> Tolerance:
        """Return this tolerance, with what it leaves open taken from `outer`."""
        return replace(
            self if self._limits() else outer,
            na_is_nan=outer.na_is_nan if self.na_is_nan is None else self.na_is_nan,
            keys={**outer.keys, **self.keys},
        )

    def at(self, key: str) -> Tolerance:
        return self.keys[key].over(self) if key in self.keys else self

    def accepts(self, expected: Array, actual: Array) -> Array:
        """Tell for each pair of numbers whether they agree. NaN equals NaN."""
        error, size = distance(expected, actual), magnitude(expected)
        if self._limits():
            in_ulps = (self.ulps or 0) * _last_place(expected)
            allowed = np.maximum((self.relative or 0) * size, in_ulps)
        else:
            usual = _SINGLE if expected.dtype == np.float32 else _DOUBLE
            allowed = usual * _scale(expected, actual, size)
        allowed = np.where(_counts(expected, actual), 0, allowed)
        return error <= np.maximum(allowed, self.absolute or 0)


def _last_place(numbers: Array) -> Array:
    limits = np.finfo(np.float32 if numbers.dtype == np.float32 else np.float64)
    # The largest number has no next one to measure to.
    return np.spacing(np.minimum(magnitude(numbers), limits.max * 0.75).astype(limits.dtype))


def magnitude(numbers: Array) -> Array:
    """Return absolute values, with 0 for what is not finite."""
    return np.where(np.isfinite(numbers), np.abs(numbers * 1.0), 0).astype(np.float64)


def distance(expected: Array, actual: Array) -> Array:
    """Return the absolute errors: 0 between two NaNs, and infinite beside only one."""
    if expected.dtype.kind in "iu" and actual.dtype.kind in "iu":  # Doubles would round them.
        return np.asarray(np.abs(expected.astype(object) - actual.astype(object)), np.float64)
    with np.errstate(all="ignore"):
        error = np.abs(expected * np.float64(1) - actual)
    same = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
    return np.where(same, 0, np.where(np.isnan(error), np.inf, error))


def last_places(expected: Array, actual: Array) -> Array:
    """Return the errors in units in the last place."""
    with np.errstate(over="ignore"):
        return distance(expected, actual) / _last_place(expected)


def _scale(expected: Array, actual: Array, size: Array) -> Array:
    """Return what errors are measured against. A port's zero is held to the entry's own size."""
    has_both_signs = np.iscomplexobj(expected) or ((expected < 0).any() and (expected > 0).any())
    may_have_cancelled = (has_both_signs | (expected == 0)) & (actual != 0)
    return np.where(may_have_cancelled, np.maximum(size, _CANCELLED * size.max(initial=0)), size)


def _counts(expected: Array, actual: Array) -> Array:
    """Tell which pairs are counts or positions, in which a small relative error is an error."""
    if expected.dtype.kind in "iu" or actual.dtype.kind not in "iu":
        return np.full(expected.shape, expected.dtype.kind in "iu")
    return (expected == np.round(expected)) & (magnitude(expected) < 2**53)
