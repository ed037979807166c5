"""The shapes that a criterion can have, and how a name or a function becomes one."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np

from ported._base.checks import Array, number, real_array
from ported._base.errors import InputError, PluginError, unknown_name
from ported._base.plain import plain
from ported.criteria.context import Context, read_only
from ported.criteria.forms import QuickForm
from ported.registry import registry

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier

Given = TypeVar("Given")

_OF_THE_FIT = ("labels", "column_names", "cost")
_OF_A_CUT = ("column", "left_sums", "right_sums")
_OF_ROWS = ("weights", "rows", "side")
_SOURCES = {"cost": "cost", "left_sums": "side", "right_sums": "side", "side": "side"}
"""The argument of a fit that each of these comes from."""


class NoSplit(InputError):
    """Raised by a test that finds no cut. In a tree, the node becomes a leaf."""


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
        rest = _named_arguments(self.function)[self.input_count :]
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

    quick_form: Callable[..., QuickForm | None] | None = field(default=None, kw_only=True)
    """Takes the parameters, and says what the engine may screen candidates with."""

    def screen_form(self) -> QuickForm | None:
        """Return the quick form for the bound parameters, if there is one."""
        return self.call(self.quick_form) if self.quick_form else None

    def __call__(self, *inputs: Array, **of_cuts: Any) -> Array:
        return self._one_number_each(self._evaluate(*inputs, **of_cuts), inputs[0])

    def _one_number_each(self, answer: Any, given: Array) -> Array:
        result = np.asarray(answer)
        if result.shape != given.shape[:1] or result.dtype.kind not in "biuf":
            raise self.broke(
                f"returned {result.dtype} of shape {result.shape} for input of shape "
                f"{given.shape}; it must return one real number per row, as sum(axis=1) does"
            )
        return result.astype(np.float64, copy=False)


@dataclass(frozen=True, eq=False)
class Impurity(Score):
    """`function(p)`: p has a row of class proportions per node. Lower is purer."""

    shape = "impurity"
    input_count = 1
    may_ask = _OF_THE_FIT

    concave: bool = field(default=False, kw_only=True)
    """Declares the function concave in p, which lets the engine skip most cuts."""
    root_form: Callable[..., Array] | None = field(default=None, kw_only=True)
    """The same formula as an original rounds it outside its split search, if that differs."""

    def at_root(self, p: Array) -> Array:
        """Evaluate the root form."""
        return self._one_number_each(self.call(self.root_form, p), p) if self.root_form else self(p)


@dataclass(frozen=True, eq=False)
class SplitScore(Score):
    """`function(left, right)`: each has a row of class masses per cut. Higher is better."""

    shape = "split score"
    input_count = 2
    may_ask = (*_OF_THE_FIT, *_OF_A_CUT)

    vetoes: bool = field(default=False, kw_only=True)
    """Says that it returns -inf for a cut that must not be made."""

    @property
    def asks_for_sums(self) -> bool:
        return not self.asks.isdisjoint(("left_sums", "right_sums")) and bool(self.context.side)


@dataclass(frozen=True, eq=False)
class RowTest(Criterion):
    """`function(X, classes)` on one node's rows returns `(grades, idx, threshold)`.

    As in IRootLab, `idx` counts from 1.
    """

    shape = "test"
    input_count = 2
    may_ask = (*_OF_THE_FIT, *_OF_ROWS)

    on_frontier: Callable[[Frontier], tuple[Array, Array]] | None = field(
        default=None, kw_only=True
    )
    """The same test for many nodes at once, on sorted columns: columns from 0, and thresholds."""

    @property
    def takes_weights(self) -> bool:
        return "weights" in self.asks

    def __call__(self, X: Array, classes: Array, **of_rows: Any) -> tuple[Any, int, float]:
        result = self._evaluate(X, classes, **of_rows)
        try:
            grades, idx, threshold = result
            idx, threshold = np.asarray(idx).item(), float(np.asarray(threshold).item())
            known = 1 <= idx <= X.shape[1] and idx == int(idx)
        except (TypeError, ValueError):
            raise self.broke(f"must return (grades, idx, threshold), not {result!r:.60}") from None
        if not known:
            raise self.broke(f"returned idx {idx}; it must be a column from 1 to {X.shape[1]}")
        return grades, int(idx), threshold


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
    return _shape_of(name, required)(name, given)


def _shape_of(name: str, required: list[str]) -> type[Criterion]:
    """Tell a function's shape from its arguments that have no default."""
    context = (*_OF_THE_FIT, *_OF_A_CUT, *_OF_ROWS)
    shape: type[Criterion] = SplitScore
    if len(required) > 1 and required[0] in ("X", "x"):
        shape = RowTest
    elif len(required) < 2 or required[1] in context or (required[0] == "p" and required[1] != "q"):
        shape = Impurity
    if not required:
        raise PluginError(f"criterion {name!r} must take (p), (left, right) or (X, classes)")
    for further in required[shape.input_count :]:
        if further not in context:
            raise PluginError(f"criterion {name!r} needs a default for its parameter {further}")
        if further not in shape.may_ask:
            raise PluginError(
                f"criterion {name!r} cannot ask for `{further}`; "
                f"its shape, {shape.shape}, may ask for {', '.join(shape.may_ask)}"
            )
    return shape


def register(criterion: Given, name: str | None = None) -> Given:
    """Make a criterion known by name in this process. It also works as a decorator."""
    made = as_criterion(criterion)
    registry().add("criterion", name or made.name, made)
    return criterion
