"""Array arithmetic that rounds as the originals do, since their ties depend on the last bit.

NumPy sums in pairs, and on some processors has its own `log` and `pow`.
"""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel

_LOG, _LOG2, _POWER = range(3)


def ordered_sum(terms: Array) -> Array:
    """Sum over the last axis, one term at a time from the left."""
    if terms.size < 64 * terms.shape[-1] ** 2:
        return terms.cumsum(axis=-1)[..., -1]
    total = terms[..., 0].copy()
    for j in range(1, terms.shape[-1]):
        total += terms[..., j]
    return total


def extended_sum(terms: Array) -> Array:
    """Sum over the last axis in the platform's long double, as R's `sum` does."""
    return ordered_sum(terms.astype(np.longdouble)).astype(np.float64)


def c_log(values: Array) -> Array:
    """The C library's `log` of each value."""
    return _each(values, _LOG)


def c_log2(values: Array) -> Array:
    """The C library's `log2` of each value."""
    return _each(values, _LOG2)


def c_pow(values: Array, exponent: float) -> Array:
    """The C library's `pow` of each value."""
    return _each(values, _POWER, float(exponent))


def _each(values: Array, operation: int, exponent: float = 0.0) -> Array:
    result = np.array(values, np.float64)
    _apply_in_place(result.ravel("K"), operation, exponent)
    return result


@kernel
def _apply_in_place(values: Array, operation: int, exponent: float) -> None:
    for i in range(len(values)):
        if operation == _POWER:
            values[i] = values[i] ** exponent
        elif values[i] == 0:  # Common, and slow in the library, which reports it as an error.
            values[i] = -np.inf
        else:
            values[i] = np.log(values[i]) if operation == _LOG else np.log2(values[i])
