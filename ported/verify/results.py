"""Matching what a port returns to the keys of the original's results."""

from collections.abc import Collection
from typing import Any

from ported.verify.notation import value_of
from ported.verify.typed import Value


def spelled_as(expected: Collection[str], actual: dict[str, Any]) -> dict[str, Any]:
    """Return the port's fields under R's names: `p_value` stands for `p.value`."""
    names = {name.replace(".", "_"): name for name in expected if name not in actual}
    return {name if name in expected else names.get(name, name): v for name, v in actual.items()}


def results_by_key(
    keys: Collection[str], results: dict[str, Any], is_matlab: bool
) -> dict[str, Value]:
    """Return the port's results that the fixture has keys for.

    A function's lone `value` is taken apart if the original gave several results.
    """
    if list(results) == ["value"]:
        whole = results["value"]
        if isinstance(whole, dict) and list(keys) != ["value"]:
            results = {str(name): item for name, item in whole.items()}
        elif list(keys) != ["value"]:
            results = _taken_apart(list(keys), whole, is_matlab)
        elif isinstance(whole, dict) and "value" in whole:
            results = whole
    return {k: value_of(v, k) for k, v in spelled_as(keys, results).items() if k in keys}


def _taken_apart(keys: list[str], whole: Any, is_matlab: bool) -> dict[str, Any]:
    # By attribute, which serves named tuples, dataclasses and SciPy's results alike.
    names = [key.replace(".", "_") for key in keys]
    if all(hasattr(whole, name) and not callable(getattr(whole, name)) for name in names):
        return {key: getattr(whole, name) for key, name in zip(keys, names, strict=True)}
    if isinstance(whole, tuple) or (isinstance(whole, list) and len(whole) == len(keys) > 1):
        return dict(zip(keys, whole, strict=False))
    if hasattr(whole, "items"):
        return dict(whole.items())
    return {keys[0]: whole} if is_matlab else {}
