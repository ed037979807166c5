"""The shapes that a criterion can have, and how a name or a function becomes one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError, PluginError
from ported.criteria.criterion import Criterion, named_arguments
from ported.criteria.forms import QuickForm
from ported.registry import registry

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier

Given = TypeVar("Given")

_OF_THE_FIT = ("labels", "column_names", "cost")
_OF_A_CUT = ("column", "left_sums", "right_sums")
_OF_ROWS = ("weights", "rows", "side")


class NoSplit(InputError):
    """Raised by a test that finds no cut. In a tree, the node becomes a leaf."""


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
        required = [each.name for each in named_arguments(given) if each.default is each.empty]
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
