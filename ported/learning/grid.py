"""The settings that a grid of values stands for."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import product
from typing import Any

from ported._base.errors import InputError, unknown_name
from ported._base.parameters import parameter_value
from ported._base.plain import plain
from ported.criteria.criterion import Criterion
from ported.criteria.shapes import as_criterion
from ported.learning.learner import Learner
from ported.learning.parameters import Parameter
from ported.learning.search import frozen

MOST_SETTINGS = 100_000
_NUMBER = r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?\s*"
_RANGE = re.compile(rf"{_NUMBER}(:{_NUMBER}){{1,2}}")
_ITEM = re.compile(r"(?:\[\[.*?\]\]|\[.*?\]|\{.*?\}|[^,])+")


class _Unused:
    def __repr__(self) -> str:
        return ""


UNUSED = _Unused()
"""The value of a criterion's parameter in a setting whose criterion lacks it."""


def grid_values(text: str) -> list[Any]:
    """Read values and ranges between commas, as in `1:4,8,None`. A range includes both ends.

    Its step is 1, or else stands second as in MATLAB or last as in Python: `0:0.1:1`, `0:1:0.1`.
    """
    values: list[Any] = []
    for item in filter(str.strip, _ITEM.findall(text)):
        if _RANGE.fullmatch(item):
            values += _range(item.strip())
        elif re.match(r"\s*[-+.\d]+\s*(:|\.\.|-\s*\d)", item):
            raise InputError(f"{item.strip()!r} is no range; write 1:8, or with a step 0:0.01:0.1")
        elif re.match(r"0\d", item):
            raise InputError(f"{text!r:.60} has a decimal comma; write 0.01, as commas part values")
        else:
            values.append(parameter_value(item))
        _check_size(len(values))
    return values


def _range(text: str) -> list[Any]:
    start, *rest = map(Decimal, text.split(":"))
    readings = {(Decimal(1), rest[0])} if len(rest) == 1 else {(*rest,), (*rest[::-1],)}
    fitting = [(step, end) for step, end in readings if step > 0 and start + step <= end]
    if len(fitting) > 1:
        raise InputError(f"the range {text} does not tell its step from its end; list its values")
    if not fitting:
        if rest == [start]:
            return [parameter_value(text.partition(":")[0])]
        raise InputError(f"the range {text} must rise by at least one step, as 0:0.01:0.1 does")
    ((step, end),) = fitting
    _check_size(count := int((end - start) / step) + 1)
    kind = int if re.fullmatch(r"[-+\d\s:]+", text) else float
    return [kind(start + i * step) for i in range(count)]


def _check_size(count: int) -> None:
    if count > MOST_SETTINGS:
        raise InputError(f"the grid has more than {MOST_SETTINGS:,} settings, which is the limit")


@dataclass(frozen=True, eq=False)
class Grid:
    """Every combination of the values, the last parameter varying fastest."""

    names: list[str]
    points: list[tuple[Any, ...]]
    """The values of `names` in each setting."""
    settings: list[dict[str, Any]]
    """Whole and checked."""


def expand(learner: Learner, base: Mapping[str, Any], grid: Mapping[str, Any]) -> Grid:
    """Combine values, each given as a sequence or as text, with the settings in `base`.

    A name is that of a parameter of the learner, or of one of the criteria.
    """
    if not isinstance(grid, Mapping) or not grid:
        raise InputError("the grid must name at least one parameter, with its values")
    values = {name: _listed(name, given) for name, given in grid.items()}
    _check_size(math.prod(map(len, values.values())))
    base = learner.settings(base)
    for each in learner.parameters:
        if each.name in values:
            values[each.name] = [_checked(each, value) for value in values[each.name]]
    criteria = _Criteria(learner, base, values)
    settings: dict[Any, tuple[tuple[Any, ...], dict[str, Any]]] = {}
    for point in product(*values.values()):
        chosen = dict(zip(values, point, strict=True))
        whole = criteria.settings(chosen)
        shown = tuple(chosen.values())
        settings.setdefault(frozen(shown), (shown, whole))
    return Grid(list(values), *map(list, zip(*settings.values(), strict=True)))


def _checked(parameter: Parameter, value: Any) -> Any:
    """Take `none` for None, as `--pruning` does."""
    is_none = parameter.default is None and isinstance(value, str) and value == "none"
    return parameter.checked(None if is_none else value)


def _listed(name: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        given = grid_values(given)
    is_many = isinstance(given, Iterable) and not (
        isinstance(given, Mapping) or hasattr(given, "columns")
    )
    if is_many and hasattr(given, "__len__"):
        _check_size(len(given))
    values = list(plain(given) if getattr(given, "ndim", 0) == 1 else given) if is_many else [given]
    if not values:
        raise InputError(f"the grid has no value for {name}")
    return values


class _Criteria:
    """Hands each criterion the parameters that it has, in the way that the learner takes them."""

    def __init__(self, learner: Learner, base: dict[str, Any], values: Mapping[str, Any]) -> None:
        self._base, self._name = base, learner.parameter_of("criterion")
        self._holder = learner.parameter_of("criterion parameters")
        self._bound: dict[Any, Criterion] = {}
        self._tuned = [name for name in values if name not in base]
        given = values.get(self._name, [base[self._name]]) if self._name else []
        self._criteria: dict[int, Criterion] = {
            id(each): as_criterion(each, self._name or "") for each in given if each is not None
        }
        known = [*base, *(name for each in self._criteria.values() for name in each.parameters)]
        for name in self._tuned:
            if name not in known:
                raise unknown_name(f"parameter of {learner.name} or its criterion", name, known)

    def settings(self, chosen: dict[str, Any]) -> dict[str, Any]:
        """Return the whole setting. Marks in `chosen` what its criterion has no use for."""
        whole = self._base | {name: chosen[name] for name in chosen if name in self._base}
        criterion = self._criteria.get(id(whole.get(self._name or "")))
        if criterion is None or not (self._tuned or self._name in chosen):
            return whole
        fixed = whole[self._holder] if self._holder else None
        if len(self._criteria) > 1 and isinstance(fixed, Mapping):
            others = {name for each in self._criteria.values() for name in each.parameters}
            fixed = {k: v for k, v in fixed.items() if k in criterion.parameters or k not in others}
        elif fixed is not None and not isinstance(fixed, Mapping):
            fixed = criterion.bind(fixed, checked=False).arguments if criterion.parameters else {}
        chosen |= {name: UNUSED for name in self._tuned if name not in criterion.parameters}
        own = {name: chosen[name] for name in self._tuned if name in criterion.parameters}
        arguments = {**criterion.arguments, **(fixed or {}), **own}
        if self._holder:
            whole[self._holder] = arguments or None
        elif own and self._name:
            # One object for each, since settings share a growth only if they share the criterion.
            bound = criterion.bind(arguments, checked=False)
            whole[self._name] = self._bound.setdefault(frozen([criterion, own]), bound)
        return whole
