"""Naming the usual slips of a port, from the entries that differ."""

import math
from collections.abc import Collection

import numpy as np

from ported._base.checks import Array
from ported.verify.tolerance import distance, magnitude
from ported.verify.typed import TypedArray

_FACTORS = {
    100: "per cent against a share",
    180 / math.pi: "degrees against radians",
    math.log(2): "the base of a logarithm, e against 2",
    math.log(10): "the base of a logarithm, e against 10",
}
_ROUGHLY = 1e-6


def _alike(first: Array, second: Array) -> bool:
    if first.shape != second.shape:
        return False
    if first.dtype.kind not in "iufc":
        return bool((first == second).all())
    return bool((distance(first, second) <= 1e-9 * magnitude(first)).all())


def rearrangement(expected: TypedArray, actual: TypedArray) -> str | None:
    """Name the slip if the port has the right entries in the wrong places."""
    wanted, found = expected.entries, actual.entries
    if expected.kind != actual.kind or expected.kind == "list" or not wanted.size:
        return None
    if expected.missing.sum() != actual.missing.sum():  # What fills a hole means nothing.
        return None
    if wanted.ndim > 1 and _alike(wanted, found.T):
        return "transposed"
    if abs(wanted.size - found.size) == 1 and max(wanted.ndim, found.ndim) == 1:
        short, long = sorted((wanted.ravel(), found.ravel()), key=len)
        for end, rest in (("last", long[:-1]), ("first", long[1:])):
            if _alike(short, rest):
                who = "port" if found.size < wanted.size else "original"
                return f"off by one: the {who} lacks the {end} entry"
    if wanted.size != found.size:
        return None
    if wanted.shape != found.shape and _alike(wanted.ravel(), found.ravel()):
        return "shape: the same entries, row by row, in another shape"
    if _alike(wanted.ravel(), found.ravel()[::-1]):
        return "order: reversed"
    if _by_columns(wanted, found) or _by_columns(found, wanted):
        return "order: R and MATLAB go down the columns, NumPy along the rows (order='F')"
    if expected.kind == "text":
        wanted, found = wanted.astype(str), found.astype(str)
    if _alike(np.sort(wanted, axis=None), np.sort(found, axis=None)):
        return "order: the same entries in another order"
    return None


def miscounted_outputs(keys: Collection[str], returned: object) -> str | None:
    """Name the slip if a port's tuple does not line up with MATLAB's outputs."""
    if isinstance(returned, tuple) and list(keys) == ["value"]:
        return "the original was asked for one output; name several with --outputs"
    if len(keys) > 1 and isinstance(returned, list | np.ndarray | int | float | str):
        return f"the original returns {', '.join(keys)}: return a tuple, or choose with --outputs"
    return None


def _by_columns(first: Array, second: Array) -> bool:
    return first.ndim > 1 and _alike(first.ravel("F"), second.ravel())


def miscalculation(
    expected: Array, actual: Array, wrong: Array, sizes: Collection[int]
) -> str | None:
    """Name the slip behind the `wrong` numbers. `sizes` are the lengths of the arguments."""
    largest = magnitude(expected).max()
    wanted, found = expected[wrong] * np.float64(1), actual[wrong] * np.float64(1)
    if not (np.isfinite(wanted).all() and np.isfinite(found).all()):
        return None
    error = np.abs(found - wanted)
    is_whole = all((each == np.round(each)).all() for each in (wanted, found))
    if is_whole and wrong.all() and _alike(wanted - 1, found):
        return "off by one: the original counts from 1"
    is_tiny = error.max() <= 1e-13 * max(largest, 1)
    is_integer = actual.dtype.kind in "iu" and np.isrealobj(wanted)
    if is_integer and not is_tiny and _alike(np.trunc(wanted), found):
        return "cut to integers: the argument [1, 2] is an array of integers, unlike [1.0, 2.0]"
    if _alike(wanted, -found):
        return "sign" if wrong.all() else "sign, of some entries"
    if np.iscomplexobj(wanted) and _alike(wanted, found.conj()):
        return "sign of the imaginary part: MATLAB's ' also conjugates"
    if is_whole and _alike(np.ones(error.shape), error):
        return "off by one"
    if not is_whole and (error <= _ROUGHLY * np.abs(wanted)).all():
        return "rounding, or single precision: if that is good enough, set a relative tolerance"
    if is_tiny:
        return "tiny values: the port loses them; or they are noise, so set an absolute tolerance"
    if wanted.all() and found.all() and np.isrealobj(wanted) and np.isrealobj(found):
        ratios = found / wanted
        if _alike(np.full(ratios.shape, ratios[0]), ratios) and (
            named := _factor(float(ratios[0]), sizes, len(ratios) > 1)
        ):
            return named
    if len(wanted) > 1 and _alike(np.full(error.shape, found[0] - wanted[0]), found - wanted):
        return "a constant offset"
    return None


def _factor(ratio: float, sizes: Collection[int], is_repeated: bool) -> str | None:
    def is_either_way(factor: float) -> bool:
        return math.isclose(ratio, factor) or math.isclose(ratio, 1 / factor)

    if any(is_either_way((n / (n - 1)) ** power) for n in sizes if n > 1 for power in (1, 0.5)):
        return "n against n - 1: R and MATLAB divide a variance by n - 1, NumPy by n (ddof=1)"
    for factor, name in _FACTORS.items():
        if is_either_way(factor):
            return name
    return f"a constant factor of {ratio:.6g}" if is_repeated else None
