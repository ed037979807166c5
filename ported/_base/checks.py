"""Argument checks shared by every entry point. Each raises `InputError` naming the argument."""

import math
from collections.abc import Collection
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ported._base.errors import InputError, unknown_name

Array = NDArray[Any]

_REALS = (float, int, np.bool_, Real)  # The abstract class is slow to ask, so it comes last.


def read_only(array: Array) -> Array:
    """Return a plain view that cannot be written through."""
    view = array.view(np.ndarray)
    view.flags.writeable = False
    return view


def real_array(value: Any, name: str) -> Array:
    """Return `value` as doubles. The result may share memory with it, so never write to it."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and not any(isinstance(x, str | bytes) for x in array.flat):
            array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be a rectangular array of real numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} must hold real numbers, not values of type {array.dtype}")
    if np.ma.is_masked(value):
        return np.where(value.mask, np.nan, array.astype(np.float64))
    return array.astype(np.float64, copy=False)


def whole_array(value: Any, name: str) -> Array:
    """Return `value` as 64-bit integers, refusing fractions, NaN and infinities."""
    array = real_array(value, name)
    whole = (np.abs(array) <= 2.0**53) & (array == np.floor(array))
    if not whole.all():
        raise InputError(f"{name} must hold whole numbers, but holds {array[~whole].flat[0]}")
    return array.astype(np.int64)


def non_negative_array(value: Any, name: str) -> Array:
    """Return counts or weights as `real_array` does, refusing NaN, infinities and negatives."""
    array = real_array(value, name)
    if not (finite := np.isfinite(array)).all():
        raise InputError(f"{name} must be finite, but holds {array[~finite][0]}")
    if array.min(initial=0) < 0:
        raise InputError(f"{name} must not be negative, but holds {array.min()}")
    return array


def vector(array: Array, name: str) -> Array:
    """Flatten a scalar, a row or a column; refuse a matrix."""
    if sum(length > 1 for length in array.shape) > 1:
        raise InputError(f"{name} must be a vector, but has shape {array.shape}")
    return array.reshape(-1)


def number(value: Any, name: str, least: float = -math.inf, most: float = math.inf) -> float:
    """Return one real number within the bounds, ends included."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    if not isinstance(value, _REALS) or value != value:
        raise InputError(f"{name} must be a number, not {value!r}")
    try:
        result = float(value)
    except OverflowError:
        raise InputError(f"{name} is too large") from None
    if not least <= result <= most:
        bounds = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise InputError(f"{name} must be {bounds}, not {value!r}")
    return result


def whole_number(value: Any, name: str, least: float = -math.inf, most: float = math.inf) -> int:
    """Return one whole number within the bounds, ends included."""
    result = number(value, name, least, most)
    if not result.is_integer():
        raise InputError(f"{name} must be a whole number, not {value!r}")
    return int(result)


def one_of(value: Any, name: str, choices: Collection[str]) -> str:
    """Return `value` if it is one of the choices."""
    if not isinstance(value, str) or value not in choices:
        raise unknown_name(name, value, choices)
    return value
