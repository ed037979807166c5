"""What one column of a frame holds, and its values as the doubles that a tree reads."""

from contextlib import suppress
from datetime import time
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.plain import plain
from ported._base.text import label_text
from ported.model import text_values
from ported.model.columns import Column
from ported.model.labels import level_codes
from ported.model.text_values import Rule, Spelling

_NUMBERS = ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty")
_MOMENTS = ("date", "datetime", "datetime64")
_SECOND = np.timedelta64(1, "s")


def is_numeric(values: pd.Series) -> bool:
    """Tell whether a column holds numbers or logicals."""
    if values.dtype == object:
        return infer_dtype(values, skipna=True) in _NUMBERS
    return values.dtype.kind in "biuf"


def as_labels(values: pd.Series) -> pd.Series:
    """Return a column as a categorical one. Times are written out, so that they can be saved."""
    values = _native(values)
    return (values.astype("string") if values.dtype.kind in "Mm" else values).astype("category")


def as_factor(labels: Any, name: str) -> pd.Categorical:
    """Return an argument that must be a vector of labels."""
    if pd.api.types.is_list_like(labels, allow_sets=False) and getattr(labels, "ndim", 1) == 1:
        with suppress(TypeError):  # Lists within the list.
            return pd.Categorical(labels)
    raise InputError(f"{name} must be a vector of labels, not {labels!r:.60}")


def typed(
    values: pd.Series, name: str, text_order: Any = None, text_as_labels: bool = False
) -> tuple[Column, Array]:
    """Say what kind of column this is, and return it as doubles.

    Text that holds labels becomes levels, sorted by the key `text_order`.
    """
    values, date_order = _native(values), None
    if _is_text(values) and not text_as_labels:
        values, date_order = _from_text(values, Column(name), text_values.values_of)
    if isinstance(values.dtype, pd.CategoricalDtype):
        column = Column(name, tuple(plain(values.dtype.categories)), bool(values.dtype.ordered))
    elif values.dtype.kind in "Mm":
        column = Column(name, time=_time_kind(values), date_order=date_order, zone=_zone(values))
    elif is_numeric(values):
        column = Column(name)
    elif (kind := infer_dtype(values, skipna=True)) == "string":
        column = Column(
            name, tuple(sorted(map(str, values.dropna().unique().tolist()), key=text_order))
        )
    else:
        raise InputError(
            f"column {name!r} holds {kind} values; each column of the argument must be all "
            "numbers, all strings, all dates or times, or categorical"
        )
    return column, encode(values, column)


def encode(values: pd.Series, column: Column) -> Array:
    """Return a column as doubles. Missing values and unknown levels become NaN."""
    values = _native(values)
    if column.levels is not None:
        return _level_numbers(values, column.name, column.levels)
    if isinstance(values.dtype, pd.CategoricalDtype) and not is_numeric(values.dtype.categories):
        values = _native(values.astype(object))
    if _is_text(values):
        rule = text_values.times_of if column.time else text_values.numbers_of
        values, _ = _from_text(values, column, rule)
    if column.time and values.dtype.kind == ("m" if column.time == "time" else "M"):
        return _time_numbers(values, column)
    if column.time or not is_numeric(values):
        if values.isna().all():
            return np.full(len(values), np.nan)
        held = {None: "numbers", "time": "times"}.get(column.time, "dates")
        raise InputError(f"column {column.name!r} held {held} in training, but not here")
    if isinstance(values.dtype, np.dtype) and values.dtype != object:
        return values.to_numpy(np.float64)
    return values.astype("Float64").to_numpy(np.float64, na_value=np.nan)


def _level_numbers(values: pd.Series, name: str, levels: tuple[Any, ...]) -> Array:
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    if is_categorical:
        own_codes, labels = values.array.codes, values.dtype.categories
    else:
        own_codes, labels = pd.factorize(values)
    given = (labels.astype(str) if labels.dtype.kind in "Mm" else labels).tolist()
    codes = level_codes(labels.tolist(), levels)
    if labels.dtype.kind in "Mm" and (codes < 0).all():  # Dates that were trained as labels.
        codes = level_codes(given, levels)
    if len(codes) and len(levels) and (codes < 0).all() and _are_codes(given, levels):
        raise InputError(
            f"column {name!r} held labels such as {levels[0]!r} in training, but here it holds "
            f"{given[0]!r}; give the labels, not their codes"
        )
    codes = np.append(codes, -1)
    return np.where(codes < 0, np.nan, codes)[own_codes]


def _are_codes(unknown: list[Any], levels: tuple[Any, ...]) -> bool:
    """Tell numbers that stand for the levels from labels that training happened not to see."""
    if not all(isinstance(each, bool) or _is_number(each) for each in unknown):
        return False
    if not any(map(_is_number, levels)):
        return True
    places = set(map(str, range(len(levels))))
    is_apart = places.isdisjoint(map(label_text, levels))
    return len(unknown) > 1 and is_apart and places.issuperset(map(label_text, unknown))


def _is_number(label: Any) -> bool:
    return text_values.is_number(label_text(label))


def _native(values: pd.Series) -> pd.Series:
    """Return times of any type as datetime64 or timedelta64, and Arrow's as NumPy's."""
    if isinstance(values.dtype, pd.ArrowDtype):
        values = values.array.__arrow_array__().to_pandas()
    kind = infer_dtype(values, skipna=True) if values.dtype == object else None
    try:
        if kind == "period" or isinstance(values.dtype, pd.PeriodDtype):
            return pd.Series(pd.PeriodIndex(values).to_timestamp())
        if kind in _MOMENTS:
            zones = {getattr(cell, "tzinfo", None) for cell in values.dropna()}
            return pd.to_datetime(values, utc=len(zones) > 1)
        if kind == "time":
            return pd.to_timedelta(values.map(time.isoformat, na_action="ignore"))
        return pd.to_timedelta(values) if kind in ("timedelta", "timedelta64") else values
    except (ValueError, TypeError) as error:
        raise InputError(
            f"column {values.name!r} has a time that cannot be read: {error}"
        ) from None


def _is_text(values: pd.Series) -> bool:
    """Tell whether a column is strings, or has some among its numbers or dates."""
    if values.dtype != object:
        return isinstance(values.dtype, pd.StringDtype)
    return not is_numeric(values) and any(isinstance(cell, str) for cell in values.to_numpy())


def _from_text(values: pd.Series, column: Column, rule: Rule) -> tuple[pd.Series, str | None]:
    """Return what the text holds, and its order of day and month. Labels come back as they are."""
    if not column.time and (fractions := _fractions(values)) is not None:
        return pd.Series(fractions), None
    try:
        codes, cells = pd.factorize(values, use_na_sentinel=False)
    except TypeError:  # A list among the cells.
        return values, None
    texts = list(map(str.strip, map(label_text, cells.tolist())))
    try:
        found = rule(codes, texts, Spelling(date_order=column.date_order))
    except text_values.UnreadableCell as error:
        fix = "correct it, or make it None if it is missing; for labels, use astype('category')"
        if isinstance(error, text_values.AmbiguousDate):
            fix = "convert the column with pandas.to_datetime, and give it the format"
        raise InputError(f"column {column.name!r}, row {error.row}: {error}; {fix}") from None
    return (values, None) if found is None else (pd.Series(found.array), found.date_order)


def _fractions(values: pd.Series) -> Array | None:
    """Convert text at once if it is plainly measurements, which seldom recur."""
    with suppress(ValueError, TypeError):
        if (values.iloc[:100].to_numpy(object).astype(np.float64) % 1 > 0).any():
            cells = values.to_numpy(object)
            numbers = cells.astype(np.float64)
            return None if "_" in "".join(map(str, cells.tolist())) else numbers  # Python's 1_000.
    return None


def _zone(values: pd.Series) -> str | None:
    zone = getattr(values.dtype, "tz", None)
    return zone and getattr(zone, "key", getattr(zone, "zone", "UTC"))


def _time_kind(values: pd.Series) -> str:
    if values.dtype.kind == "m":
        return "time"
    return "datetime" if _zone(values) or (values > values.dt.normalize()).any() else "date"


def _time_numbers(values: pd.Series, column: Column) -> Array:
    if column.time == "time":
        return values.to_numpy() / _SECOND
    if column.zone and not _zone(values):
        try:
            summer = np.ones(len(values), bool)  # For the hour that comes twice.
            values = values.dt.tz_localize(column.zone, summer, "shift_forward")
        except (KeyError, ValueError, OSError):
            raise InputError(f"the time zone {column.zone!r:.60} is unknown here") from None
    moments = (
        values.dt.tz_convert(None) if column.zone else values.dt.tz_localize(None)
    ).to_numpy()
    if column.time == "date":  # The whole of a day falls on one side of a threshold.
        return (moments.astype("M8[D]") - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    return (moments.astype("M8[us]") - np.datetime64(0, "s")) / _SECOND
