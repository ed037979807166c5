"""`check_criterion`: the contract that every criterion keeps, as named checks."""

from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import PluginError
from ported.criteria.forms import PowerForm
from ported.criteria.shapes import Criterion, Impurity, NoSplit, RowTest, Score, as_criterion
from ported.model.model import shannon_bits

_Inputs = tuple[Array, ...]


class _Failed(Exception):
    pass


def check_criterion(criterion: Any, params: Any = None) -> list[str]:
    """Run the contract checks on a name, function or criterion, and return their names.

    Raises `PluginError`, naming the criterion and every check that it fails.
    """
    bound, failures = as_criterion(criterion).bind(params, "params"), []
    for name, check in _CHECKS.items():
        try:
            check(bound)
        except (_Failed, PluginError) as error:
            failures.append(f"{name}: {str(error).removeprefix(str(bound.broke('')))}")
            if name == "shape":  # The others would only repeat it.
                break
    if failures:
        raise bound.broke("fails " + "; ".join(failures))
    return list(_CHECKS)


def _examples(criterion: Criterion, with_empty_classes: bool = False) -> list[_Inputs]:
    chance = np.random.RandomState(0)
    examples: list[_Inputs] = []
    for class_count, size in product((2, 3, 7), (1, 11)):
        if isinstance(criterion, RowTest):
            classes = np.arange(3 * class_count + size) % class_count
            X = chance.normal(size=(len(classes), 1 + size // 4)) + classes[:, None]
            examples.append((X, classes + (classes > 1) * with_empty_classes))
            continue
        left, right = chance.randint(1, 30, (2, size, class_count)).astype(float)
        if with_empty_classes:
            left[:, 0] = left[0, :-1] = right[::2, 1] = 0
            if class_count > 2:
                right[:, 0] = 0
        shares = left / left.sum(axis=1, keepdims=True)
        examples.append((shares,) if isinstance(criterion, Impurity) else (left, right))
    return examples


def _answer(criterion: Any, inputs: _Inputs) -> Array:
    """Return a score's values, or a test's column and threshold, for copies of the inputs."""
    try:
        result = criterion(*(each.copy() for each in inputs))
    except NoSplit:
        return np.empty(0)
    return np.array(result[1:] if isinstance(criterion, RowTest) else result)


def _shape(criterion: Criterion) -> None:
    if not sum(_answer(criterion, inputs).size for inputs in _examples(criterion)):
        raise _Failed("found no split in any example")


def _finite(criterion: Criterion, with_empty_classes: bool = False) -> None:
    for inputs in _examples(criterion, with_empty_classes):
        if not np.isfinite(answer := _answer(criterion, inputs)).all():
            row = np.isfinite(answer).argmin()
            given = [each[row].tolist() for each in inputs if isinstance(criterion, Score)]
            raise _Failed(f"returned {answer[row]}" + (f" for {given}" if given else ""))


def _empty_classes(criterion: Criterion) -> None:
    _finite(criterion, with_empty_classes=True)


def _determinism(criterion: Criterion) -> None:
    for inputs in _examples(criterion):
        first, second = _answer(criterion, inputs), _answer(criterion, inputs)
        if not np.array_equal(first, second, equal_nan=True):
            raise _Failed("gave two answers for the same input")


def _inputs_untouched(criterion: Any) -> None:
    for empty in (False, True):
        for inputs, kept in zip(
            _examples(criterion, empty), _examples(criterion, empty), strict=True
        ):
            with suppress(NoSplit):
                criterion(*inputs)
            if not all(map(np.array_equal, inputs, kept)):
                raise _Failed("changed its input")


def _independent_rows(criterion: Criterion) -> None:
    for inputs in _examples(criterion) if isinstance(criterion, Score) else ():
        alone = _answer(criterion, tuple(each[-1:] for each in inputs))
        if not np.allclose(_answer(criterion, inputs)[-1], alone, 1e-10, 1e-12, equal_nan=True):
            raise _Failed("gave a row another value in the company of other rows")


def _quick_form(criterion: Criterion) -> None:
    if not isinstance(criterion, Impurity) or (form := criterion.screen_form()) is None:
        return
    for (p,) in _examples(criterion, with_empty_classes=True):
        claimed = shannon_bits(p)
        if isinstance(form, PowerForm):
            if min(form.exponents) <= 0:  # The engine does not screen with such a form.
                return
            sums = [(p**exponent).sum(axis=1) for exponent in form.exponents]
            claimed = np.sum([form.curve(part, each) for part, each in enumerate(sums)], axis=0)
        if not np.allclose(claimed, criterion(p), 1e-9, 1e-11, equal_nan=True):
            raise _Failed("the quick form and the function disagree")


_CHECKS: dict[str, Callable[[Criterion], None]] = {
    "shape": _shape,
    "finite values": _finite,
    "determinism": _determinism,
    "inputs untouched": _inputs_untouched,
    "empty classes": _empty_classes,
    "independent rows": _independent_rows,
    "quick form": _quick_form,
}
