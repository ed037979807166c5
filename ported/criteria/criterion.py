"""What criteria of every shape share: their parameters, and calls that name a failure's owner."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ported._base.checks import number, read_only, real_array
from ported._base.errors import InputError, PluginError, call_plugin, unknown_name
from ported._base.plain import plain
from ported.criteria.context import Context

_SOURCES = {"cost": "cost", "left_sums": "side", "right_sums": "side", "side": "side"}
"""The argument of a fit that each of these comes from."""


@dataclass(frozen=True, eq=False)
class Criterion:
    """A named function. Its arguments after the data ask for context, or are its parameters."""

    shape: ClassVar[str]
    input_count: ClassVar[int]
    may_ask: ClassVar[tuple[str, ...]]

    name: str
    function: Callable[..., Any]
    check: Callable[..., None] | None = field(default=None, kw_only=True)
    """Takes the parameters, and raises `InputError` if they are not allowed."""
    without_quirks: Criterion | None = field(default=None, kw_only=True)
    """What `TreeClassifier` uses instead, if this one copies an original's oddities."""
    class_counts: Collection[int] | None = field(default=None, kw_only=True)
    """The numbers of classes that it is made for; None for any."""
    arguments: Mapping[str, Any] = field(default_factory=dict, kw_only=True, repr=False)
    """The parameters' values, once bound."""
    context: Context = field(default=Context(), kw_only=True, repr=False)

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        rest = named_arguments(self.function)[self.input_count :]
        return {each.name: each.default for each in rest}

    @cached_property
    def asks(self) -> frozenset[str]:
        """The context that it names. With a default other than None, a name is a parameter."""
        return frozenset(
            name
            for name, default in self._defaults.items()
            if name in self.may_ask
            and name not in self.arguments
            and (default is None or default is inspect.Parameter.empty)
        )

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The parameters' defaults by name; `inspect.Parameter.empty` where there is none."""
        return {name: each for name, each in self._defaults.items() if name not in self.asks}

    def bind(
        self, given: Any = None, argument: str = "criterion_params", checked: bool = True
    ) -> Self:
        """Return the criterion with parameter values, given by name or in order."""
        if given is None:
            given = self.arguments
        elif not isinstance(given, Mapping):
            listed = _in_order(given, argument)
            if len(listed) > len(self.parameters):
                takes = ", ".join(self.parameters) or "no parameter"
                raise InputError(f"{argument} has {len(listed)} values; {self.name} takes {takes}")
            given = dict(zip(self.parameters, listed, strict=False))
        for name in given.keys() - self._defaults.keys():
            raise unknown_name(f"parameter of {self.name}", name, self.parameters)
        values = self.parameters | dict(given)
        for name, value in values.items():
            default = self._defaults[name]
            if value is inspect.Parameter.empty:
                raise InputError(f"{argument} lacks {name}, a parameter of {self.name}")
            if isinstance(default, float):
                # NumPy's scalars give Inf and NaN where Python's would raise.
                values[name] = np.float64(number(value, f"{name} in {argument}"))
            elif isinstance(value, list) and not isinstance(default, list | tuple):
                values[name] = _as_matrix(value, isinstance(default, np.ndarray))
        bound = self._with(arguments=values)
        if checked and self.check is not None:
            bound.call(self.check)
        return bound

    def within(self, context: Context) -> Self:
        """Return the criterion for one fit, if that fit has what it needs."""
        if self.class_counts is not None and len(context.labels) not in self.class_counts:
            counts = " or ".join(map(str, self.class_counts))
            raise InputError(
                f"criterion {self.name!r} is for {counts} classes, not {len(context.labels)}"
            )
        for name in self.asks & _SOURCES.keys():
            if self._defaults[name] is not None and getattr(context, _SOURCES[name]) is None:
                raise InputError(
                    f"criterion {self.name!r} asks for `{name}`, "
                    f"but the learner was given no `{_SOURCES[name]}`"
                )
        return self._with(context=context) if self.asks else self

    def _with(self, **changes: Any) -> Self:
        twin = replace(self, **changes)
        vars(twin)["_defaults"] = self._defaults  # Reading a signature is slow.
        return twin

    def plain_arguments(self) -> dict[str, Any]:
        """Return the parameters' values as a model file can hold them."""
        return {
            name: _storable(plain(np.asarray(each) if hasattr(each, "iloc") else each))
            for name, each in self.arguments.items()
        }

    def _evaluate(self, *inputs: Any, **known: Any) -> Any:
        """Call the function, with what it asks for of the fit and of `known`."""
        if not self.asks:
            return self.call(self.function, *inputs)
        cost = self.context.cost
        known = {
            "labels": tuple(self.context.labels),
            "column_names": tuple(self.context.column_names),
            "cost": None if cost is None else read_only(cost),
        } | known
        return self.call(self.function, *inputs, **{name: known.get(name) for name in self.asks})

    def call(self, function: Callable[..., Any], *inputs: Any, **extra: Any) -> Any:
        """Call one of this criterion's functions; if it fails, say whose it is."""
        with np.errstate(all="ignore"):
            return call_plugin(self._owner, function, *inputs, **self.arguments, **extra)

    def broke(self, how: str) -> PluginError:
        """Build the error for a broken contract."""
        return PluginError(f"{self._owner} {how}")

    @property
    def _owner(self) -> str:
        return f"criterion {self.name!r}"


def _in_order(given: Any, argument: str) -> list[Any]:
    if isinstance(given, list | tuple) and any(np.asarray(each, object).ndim > 1 for each in given):
        return list(given)  # One of them is a matrix.
    return real_array(given, argument).reshape(-1).tolist()


def _as_matrix(value: list[Any], is_array: bool) -> Any:
    """Turn rows of numbers, as a model file or the command line gives them, into an array."""
    try:
        array = np.array(value)
    except ValueError:
        return value
    return array if array.dtype.kind in "biuf" and (is_array or array.ndim > 1) else value


def _storable(value: Any) -> Any:
    """Turn what JSON cannot hold into text, at any depth of a plain value."""
    if isinstance(value, list):
        return [_storable(each) for each in value]
    if isinstance(value, dict):
        return {name: _storable(each) for name, each in value.items()}
    fits = value is None or (isinstance(value, int | float) and abs(value) < np.inf)
    return value if fits else str(value)


def named_arguments(function: Callable[..., Any]) -> list[inspect.Parameter]:
    arguments = inspect.signature(function).parameters.values()
    return [each for each in arguments if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
