"""Checks on the arguments that VLFeat's functions have in common."""

from typing import Any

from ported._base.checks import Array, vector, whole_array
from ported._base.errors import InputError, unknown_name


def option(value: Any, what: str, *choices: str) -> str:
    """Return the choice that `value` names. As in VLFeat, case does not matter."""
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    raise unknown_name(what, value, choices)


def numbers_between(value: Any, name: str, least: int, most: int) -> Array:
    """Return whole numbers within the bounds, ends included, in the shape they came in."""
    numbers = whole_array(value, name)
    outside = (numbers < least) | (numbers > most)
    if outside.any():
        raise InputError(
            f"{name} must hold numbers from {least} to {most}, but holds {numbers[outside].flat[0]}"
        )
    return numbers


def node_vector(value: Any, name: str) -> Array:
    """Return a vector with an entry for each node of a tree, such as `parents` or `map`."""
    numbers = vector(whole_array(value, name), name)
    if numbers.size == 0:
        raise InputError(f"{name} is empty")
    if numbers.min() < 0:
        raise InputError(f"{name} must not hold negative numbers, but holds {numbers.min()}")
    return numbers
