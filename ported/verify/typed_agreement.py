"""The rule by which a port's results agree with a version 2 fixture's."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.text import clipped
from ported.verify import slips
from ported.verify.parts import as_fields, described, entry_at, items_of, with_nan_missing
from ported.verify.plain_agreement import Difference
from ported.verify.results import spelled_as
from ported.verify.tolerance import Tolerance, distance, last_places, magnitude
from ported.verify.typed import Table, TypedArray, Value, typed_list

_NA_SLIP = "NA against NaN: return None or ported.verify.NA for NA, or set na_is_nan"


@dataclass(frozen=True)
class Mismatch(Difference):
    """Where one key differs most."""

    key: str = ""
    slip: str | None = None
    """The usual mistake that would account for it."""


@dataclass(frozen=True)
class WorstErrors:
    """The worst errors among the numbers of one key."""

    absolute: float = 0.0
    relative: float = 0.0
    ulps: float = 0.0

    def worst(self, other: WorstErrors) -> WorstErrors:
        return WorstErrors(*map(max, vars(self).values(), vars(other).values()))


@dataclass(frozen=True)
class _Place:
    """Where we are in the results. The `key` is the `text` without positions."""

    text: str
    key: str
    tolerance: Tolerance

    def field(self, name: str) -> _Place:
        key = f"{self.key}.{name}" if self.key else name
        return _Place(f"{self.text}.{name}" if self.text else name, key, self.tolerance.at(key))

    def entry(self, index: Collection[Any]) -> _Place:
        positions = ",".join(str(each + 1) for each in index)
        return replace(self, text=f"{self.text}({positions})") if positions else self


@dataclass
class Agreement:
    """Compares results, and gathers for each key a mismatch and the worst errors."""

    is_matlab: bool
    sizes: Collection[int]
    """The lengths of the arguments, by which n against n - 1 is recognised."""
    mismatches: dict[str, Mismatch] = field(default_factory=dict)
    errors: dict[str, WorstErrors] = field(default_factory=dict)

    def add(self, expected: dict[str, Value], actual: dict[str, Value], within: Tolerance) -> None:
        """Compare two sets of results by key."""
        self._fields(expected, actual, _Place("", "", within))

    def _differ(self, place: _Place, expected: str, actual: str, slip: str | None = None) -> None:
        found = Mismatch(place.text, clipped(expected), clipped(actual), place.key, slip)
        self.mismatches.setdefault(place.key, found)

    def _values(self, expected: Value, actual: Value, place: _Place) -> None:
        if expected is None or actual is None:
            other = expected if actual is None else actual
            if not self._is_nothing(other):
                is_nan = described(other) == "nan"
                if not (is_nan and actual is None and self._takes_nan_for_na(place)):
                    self._differ(place, described(expected), described(actual))
        elif isinstance(expected, TypedArray) and (entries := _as_array(actual, expected)):
            self._arrays(expected, entries, place)
        elif (wanted := as_fields(expected)) is not None and (
            found := as_fields(actual, list(wanted))
        ) is not None:
            self._fields(wanted, found, place)
            if isinstance(expected, Table) and isinstance(actual, Table):
                self._order(list(wanted), list(found), place)
                self._row_names(expected.rows, actual.rows, place)
        else:
            self._differ(place, described(expected), described(actual))

    def _takes_nan_for_na(self, place: _Place) -> bool:
        return self.is_matlab or bool(place.tolerance.na_is_nan)

    def _is_nothing(self, value: Value) -> bool:
        """Tell whether None may stand for a value: a lone NA, or MATLAB's []."""
        if not isinstance(value, TypedArray):
            return value is None
        is_empty = self.is_matlab and value.kind == "number" and value.shape in ((0,), (0, 0))
        return is_empty or (value.entries.size == 1 and bool(value.missing.all()))

    def _fields(self, expected: dict[str, Any], actual: dict[str, Any], place: _Place) -> None:
        actual = spelled_as(expected, actual)
        for name in expected | actual:
            if name in expected and name in actual:
                self._values(expected[name], actual[name], place.field(name))
            else:
                shown = [
                    described(x[name]) if name in x else "no such key" for x in (expected, actual)
                ]
                self._differ(place.field(name), shown[0], shown[1])

    def _order(self, expected: list[str], actual: list[str], place: _Place) -> None:
        if expected != actual and sorted(expected) == sorted(actual):
            self._labels("columns", expected, actual, place)

    def _row_names(self, expected: Any, actual: Any, place: _Place) -> None:
        # Row numbers that are left over from a selection count from 1 in R and from 0 in pandas.
        if expected and not all(name.isdigit() for name in expected):
            self._labels("row names", expected, actual, place)

    def _labels(self, what: str, expected: Any, actual: Any, place: _Place) -> None:
        """Compare names or levels, if both sides have them."""
        if expected and actual and expected != actual:
            slip = f"order of the {what}" if sorted(expected) == sorted(actual) else None
            self._differ(place, f"{what} {expected}", f"{what} {actual}", slip)

    def _arrays(self, expected: TypedArray, actual: TypedArray, place: _Place) -> None:
        if "list" in (expected.kind, actual.kind) and expected.entries.size:
            self._lists(expected, actual, place)
        elif not self._fits(expected, actual):
            slip = slips.rearrangement(self._upright(expected), actual)
            self._differ(place, described(self._upright(expected)), described(actual), slip)
        elif expected.entries.size:
            self._entries(expected, actual.arranged(lambda x: x.reshape(expected.shape)), place)
        if len(expected.names) == len(actual.names):
            for wanted, found in zip(expected.names, actual.names, strict=True):
                self._labels("names", wanted, found, place)
        self._labels("levels", expected.levels, actual.levels, place)
        if {expected.type, actual.type} == {"factor", "ordered"}:
            self._differ(place, described(expected), described(actual))

    def _upright(self, expected: TypedArray) -> TypedArray:
        """Return a MATLAB vector as the row or column that it is."""
        if not self.is_matlab or len(expected.shape) != 1 or expected.type == "char":
            return expected
        return expected.arranged(lambda x: x[:, None] if expected.is_column else x[None])

    def _fits(self, expected: TypedArray, actual: TypedArray) -> bool:
        """A flat array fits a row or a column, and a scalar any array of one entry."""
        size = expected.entries.size
        if size != actual.entries.size:
            return False
        if size == 1 or (len(actual.shape) == 1 and (size == 0 or size in expected.shape)):
            return True
        wanted, found = self._upright(expected).shape, actual.shape
        if not self.is_matlab:
            return wanted == found
        # MATLAB drops further axes of length 1, and writes [] for any empty result.
        return wanted == (0, 0) or wanted + (1,) * (len(found) - len(wanted)) == found

    def _lists(self, expected: TypedArray, actual: TypedArray, place: _Place) -> None:
        if expected.kind == "list" and actual.kind != "list" and self._fits(expected, actual):
            actual = actual.arranged(np.ravel)
            expected = expected.arranged(np.ravel)
        elif expected.entries.size == 1 and not expected.shape and actual.shape == (1,):
            self._values(expected, actual.entries[0], place)
            return
        elif expected.kind == "list" and len(expected.shape) > 1 and self._fits(expected, actual):
            expected = expected.arranged(np.ravel)
        wanted, found = list(items_of(expected)), list(items_of(actual))
        if len(wanted) != len(found) or not actual.shape:
            self._differ(place, described(expected), described(actual))
            return
        for position, pair in enumerate(zip(wanted, found, strict=True)):
            self._values(*pair, place.entry([position]))

    def _entries(self, expected: TypedArray, actual: TypedArray, place: _Place) -> None:
        """Compare two arrays of one shape."""
        as_given = expected, actual
        if self._takes_nan_for_na(place) or actual.from_pandas:
            expected, actual = with_nan_missing(expected), with_nan_missing(actual)
        known = ~(expected.missing | actual.missing)
        wrong = np.array(expected.missing != actual.missing)
        slip, worst = None, None
        if expected.kind != actual.kind:
            wrong |= known
            slip = f"type: {expected.kind} against {actual.kind}" if known.any() else None
        elif expected.kind != "number":
            wrong[known] = expected.entries[known] != actual.entries[known]
        elif known.any():
            wanted, found = expected.entries[known], actual.entries[known]
            beyond = ~place.tolerance.accepts(wanted, found)
            wrong[known] = beyond
            relative = self._measure(wanted, found, place.key)
            if beyond.any():
                worst = np.flatnonzero(known)[np.argmax(np.where(beyond, relative, -1))]
                slip = slips.miscalculation(wanted, found, beyond, self.sizes)
        if not wrong.any():
            return
        if (with_nan_missing(expected).missing & with_nan_missing(actual).missing)[wrong].all():
            slip = _NA_SLIP
        elif not str(slip).startswith(("rounding", "tiny")):
            slip = slips.rearrangement(expected, actual) or slip
        index = np.unravel_index(np.argmax(wrong) if worst is None else worst, wrong.shape)
        shown = [described(entry_at(each, index)) for each in as_given]
        self._differ(place.entry(index), shown[0], shown[1], slip)

    def _measure(self, expected: Array, actual: Array, key: str) -> Array:
        """Note the worst errors, and return each relative one."""
        error = distance(expected, actual)
        with np.errstate(all="ignore"):
            relative = np.where(error == 0, 0, error / magnitude(expected))
        # Against an exact zero, only the absolute error means anything.
        scaled = expected != 0
        worst = (error, relative[scaled], last_places(expected, actual)[scaled])
        found = WorstErrors(*(float(each.max(initial=0)) for each in worst))
        self.errors[key] = found.worst(self.errors.get(key, found))
        return relative


def _as_array(actual: Value, expected: TypedArray) -> TypedArray | None:
    """Return the port's value as an array, if it can stand for the expected one."""
    if isinstance(actual, Table) and actual.columns:
        columns = list(actual.columns.values())
        if expected.kind == "list":  # One record for each row.
            rows = zip(*map(items_of, columns), strict=True)
            return typed_list(dict(zip(actual.columns, row, strict=True)) for row in rows)
        filled = [column for column in columns if not column.missing.all()] or columns
        if len(expected.shape) == 2 and len({column.kind for column in filled}) == 1:
            entries = np.column_stack([column.entries for column in columns])
            missing = np.column_stack([column.missing for column in columns])
            names = list(actual.columns)
            is_count = names == list(map(str, range(len(names))))
            labels = (actual.rows, None if is_count else names)
            return replace(
                filled[0], entries=entries, missing=missing, names=labels, from_pandas=True
            )
    return actual if isinstance(actual, TypedArray) else None
