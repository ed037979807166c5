"""The shapes that a criterion can have, and how a name or a function becomes one."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np

from ported._base.checks import Array, number, real_array
from ported._base.errors import InputError, PluginError, unknown_name
from ported.criteria.forms import PowerForm, ShannonForm
from ported.registry import registry

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier

Given = TypeVar("Given")


class NoSplit(InputError):
    """Raised by a test that finds no cut. In a tree, the node becomes a leaf."""


@dataclass(frozen=True, eq=False)
class Criterion:
    """A named function. Its arguments after the data are the criterion's parameters."""

    shape: ClassVar[str]
    input_count: ClassVar[int]

    name: str
    function: Callable[..., Any]
    check: Callable[..., None] | None = field(default=None, kw_only=True)
    """Takes the parameters, and raises `InputError` if they are not allowed."""
    without_quirks: Criterion | None = field(default=None, kw_only=True)
    """What `TreeClassifier` uses instead, if this one copies an original's oddities."""
    arguments: Mapping[str, Any] = field(default_factory=dict, kw_only=True, repr=False)
    """The parameters' values, once bound."""

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The parameters' defaults by name; `inspect.Parameter.empty` where there is none."""
        rest = _named_arguments(self.function)[self.input_count :]
        return {each.name: each.default for each in rest if each.name != "weights"}

    def bind(
        self, given: Any = None, argument: str = "criterion_params", checked: bool = True
    ) -> Self:
        """Return the criterion with parameter values, given by name or in order."""
        if given is None:
            given = self.arguments
        elif not isinstance(given, Mapping):
            listed = real_array(given, argument).reshape(-1).tolist()
            if len(listed) > len(self.parameters):
                takes = ", ".join(self.parameters) or "no parameter"
                raise InputError(f"{argument} has {len(listed)} values; {self.name} takes {takes}")
            given = dict(zip(self.parameters, listed, strict=False))
        for name in given.keys() - self.parameters.keys():
            raise unknown_name(f"parameter of {self.name}", name, self.parameters)
        values = self.parameters | dict(given)
        for name, value in values.items():
            if value is inspect.Parameter.empty:
                raise InputError(f"{argument} lacks {name}, a parameter of {self.name}")
            if isinstance(self.parameters[name], float):
                # NumPy's scalars give Inf and NaN where Python's would raise.
                values[name] = np.float64(number(value, f"{name} in {argument}"))
        bound = replace(self, arguments=values)
        if checked and self.check is not None:
            bound.call(self.check)
        return bound

    def plain_arguments(self) -> dict[str, float | str]:
        """Return the parameters' values as a model file can hold them."""
        return {
            name: float(value)
            if isinstance(value, int | float) and abs(value) < np.inf
            else str(value)
            for name, value in self.arguments.items()
        }

    def call(self, function: Callable[..., Any], *inputs: Any, **extra: Any) -> Any:
        """Call one of this criterion's functions; if it fails, say whose it is."""
        try:
            with np.errstate(all="ignore"):
                return function(*inputs, **self.arguments, **extra)
        except (InputError, MemoryError):
            raise
        except Exception as error:
            raise self.broke(f"raised {type(error).__name__}: {error}") from error

    def broke(self, how: str) -> PluginError:
        """Build the error for a broken contract."""
        return PluginError(f"criterion {self.name!r} {how}")


@dataclass(frozen=True, eq=False)
class Score(Criterion):
    """A criterion on class masses. The engine does the search."""

    quick_form: Callable[..., ShannonForm | PowerForm | None] | None = field(
        default=None, kw_only=True
    )
    """Takes the parameters, and says what the engine may screen candidates with."""

    def screen_form(self) -> ShannonForm | PowerForm | None:
        """Return the quick form for the bound parameters, if there is one."""
        return self.call(self.quick_form) if self.quick_form else None

    def __call__(self, *inputs: Array) -> Array:
        return self._one_number_each(self.function, *inputs)

    def _one_number_each(self, function: Callable[..., Any], *inputs: Array) -> Array:
        result = np.asarray(self.call(function, *inputs))
        if result.shape != inputs[0].shape[:1] or result.dtype.kind not in "biuf":
            raise self.broke(
                f"returned {result.dtype} of shape {result.shape} for input of shape "
                f"{inputs[0].shape}; it must return one real number per row, as sum(axis=1) does"
            )
        return result.astype(np.float64, copy=False)


@dataclass(frozen=True, eq=False)
class Impurity(Score):
    """`function(p)`: p has a row of class proportions per node. Lower is purer."""

    shape = "impurity"
    input_count = 1

    concave: bool = field(default=False, kw_only=True)
    """Declares the function concave in p, which lets the engine skip most cuts."""
    root_form: Callable[..., Array] | None = field(default=None, kw_only=True)
    """The same formula as an original rounds it outside its split search, if that differs."""

    def at_root(self, p: Array) -> Array:
        """Evaluate the root form."""
        return self._one_number_each(self.root_form or self.function, p)


@dataclass(frozen=True, eq=False)
class SplitScore(Score):
    """`function(left, right)`: each has a row of class masses per cut. Higher is better."""

    shape = "split score"
    input_count = 2


@dataclass(frozen=True, eq=False)
class RowTest(Criterion):
    """`function(X, classes)` on one node's rows returns `(grades, idx, threshold)`.

    As in IRootLab, `idx` counts from 1. A function with an argument `weights` is given the rows'.
    """

    shape = "test"
    input_count = 2

    on_frontier: Callable[[Frontier], tuple[Array, Array]] | None = field(
        default=None, kw_only=True
    )
    """The same test for many nodes at once, on sorted columns: columns from 0, and thresholds."""

    @cached_property
    def takes_weights(self) -> bool:
        return any(each.name == "weights" for each in _named_arguments(self.function))

    def __call__(self, X: Array, classes: Array, **weights: Array) -> tuple[Any, int, float]:
        result = self.call(self.function, X, classes, **weights)
        try:
            grades, idx, threshold = result
            idx, threshold = np.asarray(idx).item(), float(np.asarray(threshold).item())
            known = 1 <= idx <= X.shape[1] and idx == int(idx)
        except (TypeError, ValueError):
            raise self.broke(f"must return (grades, idx, threshold), not {result!r:.60}") from None
        if not known:
            raise self.broke(f"returned idx {idx}; it must be a column from 1 to {X.shape[1]}")
        return grades, int(idx), threshold


def _named_arguments(function: Callable[..., Any]) -> list[inspect.Parameter]:
    arguments = inspect.signature(function).parameters.values()
    return [each for each in arguments if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def as_criterion(given: Any, argument: str = "criterion") -> Criterion:
    """Turn a registered name, a function or an object with a `test` method into a criterion.

    A function's arguments tell its shape: `(p)`, `(left, right)` or `(X, classes)`.
    """
    if isinstance(given, str):
        found = as_criterion(registry().find("criterion", given), f"criterion {given!r}")
        return found if found.name == given else replace(found, name=given)
    if isinstance(given, Criterion):
        return given
    if isinstance(given, type) and hasattr(given, "test"):
        given = given()
    if callable(getattr(given, "test", None)):
        return RowTest(type(given).__name__, given.test)
    try:
        required = [each.name for each in _named_arguments(given) if each.default is each.empty]
    except (TypeError, ValueError):
        raise InputError(f"{argument} must be a name or a function, not {given!r:.60}") from None
    name = getattr(given, "__name__", type(given).__name__)
    if len(required) == 1:
        return Impurity(name, given)
    if len(required) == 2:
        return (RowTest if required[0] in ("X", "x") else SplitScore)(name, given)
    raise PluginError(
        f"criterion {name!r} must take (p), (left, right) or (X, classes), and have a default "
        f"for each further parameter; it needs ({', '.join(required)})"
    )


def register(criterion: Given, name: str | None = None) -> Given:
    """Make a criterion known by name in this process. It also works as a decorator."""
    made = as_criterion(criterion)
    registry().add("criterion", name or made.name, made)
    return criterion
