"""`check_criterion`: the contract that every criterion keeps, as named checks."""

import inspect
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError, PluginError
from ported.criteria.context import Context, Side
from ported.criteria.criterion import Criterion
from ported.criteria.forms import PowerForm
from ported.criteria.shapes import (
    Impurity,
    NoSplit,
    RowTest,
    Score,
    SplitScore,
    as_criterion,
)
from ported.model.model import shannon_bits

_Inputs = tuple[Array, ...]

_WIDTH = 3
_ROUNDING = 1e-9


class _Failed(Exception):
    pass


def check_criterion(
    criterion: Any, params: Any = None, labels: Sequence[Any] | None = None
) -> list[str]:
    """Run the contract checks on a name, function or criterion, and return their names.

    `labels` are the classes to try, for a criterion that looks for certain ones. Raises
    `PluginError`, naming the criterion and every check that it fails.
    """
    bound, failures = as_criterion(criterion).bind(params, "params"), []
    if labels is not None and len(labels) < 2:
        raise InputError("labels must name at least two classes")
    tried = [range(count) for count in bound.class_counts or (2, 3, 7)]
    trials = [_Trial.of(bound, each) for each in (tried if labels is None else [labels])]
    for name, check in _CHECKS.items():
        try:
            check(trials)
        except (_Failed, PluginError) as error:
            failures.append(f"{name}: {str(error).removeprefix(str(bound.broke('')))}")
            if name == "shape":  # The others would only repeat it.
                failures[-1] += _forgotten_default(bound)
                break
    if failures:
        raise bound.broke("fails " + "; ".join(failures))
    return list(_CHECKS)


class _AnySide(Side):
    """Has a side column of any name: for each, a share of these masses."""

    def __init__(self, masses: Array, of_rows: bool = False) -> None:
        self._masses, self._of_rows = masses, of_rows
        self["side"] = self.__missing__("side")

    def __missing__(self, name: Any) -> Array:
        phase = self._masses + zlib.crc32(str(name).encode()) % 100
        shares = 0.5 + 0.4 * np.sin(phase)
        return shares.round() if self._of_rows else self._masses * shares


@dataclass(frozen=True)
class _Trial:
    """A criterion in a made-up fit."""

    criterion: Any
    class_count: int

    @staticmethod
    def of(criterion: Criterion, labels: Sequence[Any]) -> "_Trial":
        places = np.arange(len(labels), dtype=float)
        cost = np.abs(places - places[:, None]) + (places < places[:, None])
        names = [f"x{i}" for i in range(_WIDTH)]
        return _Trial(criterion.within(Context(labels, names, cost, _AnySide(places))), len(labels))

    def examples(self, with_empty_classes: bool) -> Iterator[_Inputs]:
        chance, count = np.random.RandomState(self.class_count), self.class_count
        for size in (1, 11):
            if isinstance(self.criterion, RowTest):
                classes = np.arange(3 * count + size) % count
                X = chance.normal(size=(len(classes), min(size, _WIDTH))) + classes[:, None]
                yield X, np.where(with_empty_classes & (classes == 2) & (count > 3), 0, classes)
                continue
            left, right = chance.randint(1, 30, (2, size, count)).astype(float)
            if with_empty_classes:
                left[:, 0] = left[0, :-1] = right[::2, 1] = 0
                if count > 2:
                    right[:, 0] = 0
            shares = left / left.sum(axis=1, keepdims=True)
            yield (shares,) if isinstance(self.criterion, Impurity) else (left, right)

    def call(self, *inputs: Array) -> Any:
        if isinstance(self.criterion, RowTest):
            rows = np.arange(len(inputs[0]))
            return self.criterion(*inputs, rows=rows, side=_AnySide(rows, of_rows=True))
        left_sums, right_sums = _AnySide(inputs[0].copy()), _AnySide(inputs[-1].copy())
        column = np.zeros(len(inputs[0]), np.int64)
        return self.criterion(*inputs, column=column, left_sums=left_sums, right_sums=right_sums)

    def answer(self, *inputs: Array) -> Array:
        """Return a score's values, or a test's column and threshold, for copies of the inputs."""
        try:
            result = self.call(*(each.copy() for each in inputs))
        except NoSplit:
            return np.empty(0)
        return np.array(result[1:] if isinstance(self.criterion, RowTest) else result)


def _examples(
    trials: list[_Trial], with_empty_classes: bool = False, shape: type = Criterion
) -> Iterator[tuple[_Trial, _Inputs]]:
    for trial in trials:
        if isinstance(trial.criterion, shape):
            yield from product([trial], trial.examples(with_empty_classes))


def _shape(trials: list[_Trial]) -> None:
    if not sum(trial.answer(*inputs).size for trial, inputs in _examples(trials)):
        raise _Failed("found no split in any example")


def _finite(trials: list[_Trial], with_empty_classes: bool = False) -> None:
    for trial, inputs in _examples(trials, with_empty_classes):
        answer, may_veto = trial.answer(*inputs), isinstance(trial.criterion, SplitScore)
        vetoed, is_declared = (answer == -np.inf) & may_veto, may_veto and trial.criterion.vetoes
        for row in np.flatnonzero(~np.isfinite(answer) & ~(vetoed & is_declared)):
            given = [each[row].tolist() for each in inputs if isinstance(trial.criterion, Score)]
            advice = ", which is a veto only with SplitScore(..., vetoes=True)" * int(vetoed[row])
            raise _Failed(f"returned {answer[row]}" + (f" for {given}" if given else "") + advice)


def _empty_classes(trials: list[_Trial]) -> None:
    _finite(trials, with_empty_classes=True)


def _determinism(trials: list[_Trial]) -> None:
    for trial, inputs in _examples(trials):
        if not np.array_equal(trial.answer(*inputs), trial.answer(*inputs), equal_nan=True):
            raise _Failed("gave two answers for the same input")


def _inputs_untouched(trials: list[_Trial]) -> None:
    for trial, inputs in (*_examples(trials), *_examples(trials, with_empty_classes=True)):
        kept = [each.copy() for each in inputs]
        with suppress(NoSplit):
            trial.call(*inputs)
        if not all(map(np.array_equal, inputs, kept)):
            raise _Failed("changed its input")


def _independent_rows(trials: list[_Trial]) -> None:
    for trial, inputs in _examples(trials, shape=Score):
        alone = trial.answer(*(each[-1:] for each in inputs))
        if not np.allclose(trial.answer(*inputs)[-1], alone, 1e-10, 1e-12, equal_nan=True):
            raise _Failed("gave a row another value in the company of other rows")


def _forgotten_default(criterion: Criterion) -> str:
    """Return a hint, if a score of two inputs may be an impurity with a parameter."""
    first, second, *_ = [*inspect.signature(criterion.function).parameters, "", ""]
    if not isinstance(criterion, SplitScore) or "left" in first.lower() or first in ("l", "L"):
        return ""
    return f" (it is taken for a split score; if {second} is a parameter, give it a default)"


def _two_sides(trials: list[_Trial]) -> None:
    for trial, (left, right) in _examples(trials, shape=SplitScore):
        if hint := _forgotten_default(trial.criterion):
            answers = trial.answer(left, right), trial.answer(right, left)
            if not np.allclose(*answers, _ROUNDING, 0, equal_nan=True):
                raise _Failed("treats its two inputs differently" + hint)


def _direction(trials: list[_Trial]) -> None:
    """A score must not always prefer mixed classes to pure ones."""
    preferences = []
    for trial in trials:
        pure = np.eye(trial.class_count)
        mixed = np.full_like(pure, 1 / trial.class_count)
        if isinstance(trial.criterion, Impurity):
            preferences += [*(trial.answer(mixed) - trial.answer(pure))]
        elif isinstance(trial.criterion, SplitScore) and not trial.criterion.asks_for_sums:
            parted, unparted = (trial.answer(99 * p, 99 * (1 - p)) for p in (pure, mixed))
            with np.errstate(invalid="ignore"):
                preferences += [*(parted - unparted)]
    known = [each for each in preferences if np.isfinite(each)]
    if known and max(known) < -_ROUNDING:
        rule = "lower is purer" if isinstance(trials[0].criterion, Impurity) else "higher is better"
        raise _Failed(f"is upside down, as it prefers mixed classes to pure ones ({rule})")


def _concavity(trials: list[_Trial]) -> None:
    for trial in trials:
        if not (isinstance(trial.criterion, Impurity) and trial.criterion.concave):
            return
        chance, count = np.random.RandomState(0), trial.class_count
        # Chords of every length, also near and on the faces, where a class is rare or absent.
        ends = chance.rand(2, 4000, count) ** chance.choice([1, 3, 9], (2, 4000, 1))
        ends[:, :1000] *= (chance.rand(1000, count) < 0.6) | (np.arange(count) == 0)
        first, far = ends / ends.sum(axis=2, keepdims=True)
        second = first + (far - first) * chance.choice([1, 0.3, 0.03], (4000, 1))
        chord = (trial.answer(first) + trial.answer(second)) / 2
        sag = chord - trial.answer((first + second) / 2)
        for row in np.flatnonzero(sag > _ROUNDING * np.abs(chord).max()):
            between = " and ".join(str(each[row].round(4).tolist()) for each in (first, second))
            raise _Failed(f"is declared concave, but lies below its chord between {between}")


def _quick_form(trials: list[_Trial]) -> None:
    for trial, (p,) in _examples(trials, with_empty_classes=True, shape=Impurity):
        if (form := trial.criterion.screen_form()) is None:
            return
        claimed = shannon_bits(p)
        if isinstance(form, PowerForm):
            if min(form.exponents) <= 0:  # The engine does not screen with such a form.
                return
            sums = [(p**exponent).sum(axis=1) for exponent in form.exponents]
            claimed = np.sum([form.curve(part, each) for part, each in enumerate(sums)], axis=0)
        if not np.allclose(claimed, trial.answer(p), 1e-9, 1e-11, equal_nan=True):
            raise _Failed("the quick form and the function disagree")


_CHECKS: dict[str, Callable[[list[_Trial]], None]] = {
    "shape": _shape,
    "finite values": _finite,
    "determinism": _determinism,
    "inputs untouched": _inputs_untouched,
    "empty classes": _empty_classes,
    "independent rows": _independent_rows,
    "two sides": _two_sides,
    "direction": _direction,
    "concavity": _concavity,
    "quick form": _quick_form,
}
