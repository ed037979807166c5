"""The rule by which two answers agree in version 1, which ported's own calls use."""

import math
import reprlib
from dataclasses import dataclass
from typing import Any

from ported.verify.call import Answer, refused
from ported.verify.tolerance import Tolerance

RELATIVE = 1e-12
FIXED = Tolerance(RELATIVE, absolute=1e-13)

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 200
_brief.maxlist = _brief.maxdict = 12
_brief.maxlevel = 3


@dataclass(frozen=True)
class Difference:
    """The first place where two answers differ, and both values as text."""

    place: str
    expected: str
    actual: str


def close(first: float, second: float, within: Tolerance = FIXED) -> bool:
    """Tell whether two numbers agree within the fixtures' tolerance. NaN equals NaN."""
    both_nan = math.isnan(first) and math.isnan(second)
    relative, absolute = within.relative or 0, within.absolute or 0
    return both_nan or math.isclose(first, second, rel_tol=relative, abs_tol=absolute)


def compare(expected: Answer, actual: Answer, within: Tolerance | None = None) -> Difference | None:
    """Return the first difference. Results that `expected` does not mention are not compared."""
    if "raises" in expected and "raises" in actual:
        return None
    if refused(expected) or refused(actual):
        return Difference("the call", _ending(expected), _ending(actual))
    results = {key: actual[key] for key in expected if key in actual}
    return first_difference(expected, results, within=within or FIXED)


def _ending(answer: Answer) -> str:
    causes = [f"{key}: {answer[key]}" for key in ("raises", "crashes") if key in answer]
    return causes[0] if causes else "a result"


def first_difference(
    expected: Any, actual: Any, place: str = "", within: Tolerance = FIXED
) -> Difference | None:
    """Compare two values whole. Places count from 1, as the originals do."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            inner = f"{place}.{key}" if place else key
            if key not in expected or key not in actual:
                shown = (
                    _brief.repr(x[key]) if key in x else "no such key" for x in (expected, actual)
                )
                return Difference(inner, *shown)
            if difference := first_difference(expected[key], actual[key], inner, within):
                return difference
        return None
    if isinstance(expected, list) and isinstance(actual, list):
        for position, (wanted, found) in enumerate(zip(expected, actual, strict=False), 1):
            if difference := first_difference(wanted, found, f"{place}({position})", within):
                return difference
        if len(expected) != len(actual):
            return Difference(place, f"{len(expected)} entries", f"{len(actual)} entries")
        return None
    if _same(expected, actual, within):
        return None
    return Difference(place, _brief.repr(expected), _brief.repr(actual))


def _same(expected: Any, actual: Any, within: Tolerance) -> bool:
    # The port's type decides, since a writer may spell the double 2.0 as 2.
    if isinstance(actual, float) and type(expected) in (int, float):
        return close(expected, actual, within)
    return isinstance(expected, bool) == isinstance(actual, bool) and bool(expected == actual)
