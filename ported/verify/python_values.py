"""NumPy's and pandas' objects as typed values, and typed values as a port expects them."""

from __future__ import annotations

import dataclasses
import numbers
from collections.abc import Mapping, Sequence
from decimal import Decimal
from types import SimpleNamespace
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.text import label_text
from ported.verify.call import FixtureError
from ported.verify.notation import fields_of, table, value_of
from ported.verify.typed import DTYPES, NA, Table, TypedArray, Value, typed_array, typed_list

# NumPy's default integer stands for a plain number, which R and MATLAB hold as a double.
_TYPES = {dtype: name for name, dtype in DTYPES.items()} | {"int64": "double"}
_WIDEST = {"f": "float64", "c": "complex128", "M": "datetime64[us]"}


def from_object(data: Any, place: str) -> Value:
    """Read whatever is not a fixture's plain data."""
    if type(data).__module__.startswith("pandas") or hasattr(data, "iloc"):
        return _from_pandas(data, place)
    if data is np.ma.masked:
        return None
    if isinstance(data, np.ndarray | np.generic):
        return _from_array(np.asanyarray(data), place)
    if isinstance(data, Mapping):
        return fields_of(data, place)
    if hasattr(data, "_asdict"):
        return fields_of(data._asdict(), place)
    if dataclasses.is_dataclass(data):
        return fields_of({f.name: getattr(data, f.name) for f in dataclasses.fields(data)}, place)
    if isinstance(data, SimpleNamespace):
        return fields_of(vars(data), place)
    if isinstance(data, bytes):
        return _from_array(np.frombuffer(data, np.uint8), place)
    if isinstance(data, str):
        return value_of(str.__str__(data), place)
    if isinstance(data, numbers.Real | Decimal):
        return value_of(float(data), place)
    if isinstance(data, Sequence):
        return value_of(list(data), place)
    if hasattr(data, "toarray"):  # A sparse matrix.
        return _from_array(data.toarray(), place)
    if hasattr(data, "__array__"):
        return _from_array(np.asarray(data), place)
    raise _cannot_cross(data, place)


def _cannot_cross(data: Any, place: str) -> FixtureError:
    return FixtureError(f"{place} is a Python {type(data).__name__}, which cannot cross")


def _from_array(array: Array, place: str) -> Value:
    if array.dtype.names:
        return fields_of({name: array[name] for name in array.dtype.names}, place)
    if array.dtype.kind in "OUT":
        if not array.size:
            return typed_array("text", np.empty(array.shape, object))
        return value_of(array.tolist(), place)
    entries = np.asarray(array)
    if entries.dtype.name not in _TYPES and entries.dtype.kind in _WIDEST:
        entries = entries.astype(_WIDEST[entries.dtype.kind])
    if entries.dtype.name not in _TYPES:
        raise FixtureError(f"{place} is an array of {array.dtype}, which cannot cross")
    found = typed_array(_TYPES[entries.dtype.name], entries.astype(entries.dtype.name, copy=False))
    return dataclasses.replace(found, missing=np.asarray(found.missing | np.ma.getmask(array)))


def _from_pandas(data: Any, place: str) -> Value:
    import pandas as pd

    if data is pd.NA or data is pd.NaT:
        return None
    if isinstance(data, pd.Timestamp):
        return value_of(data.to_datetime64(), place)
    if isinstance(data, pd.DataFrame):
        if not data.columns.is_unique:
            return _as_matrix(data, place)
        columns = {name: column.array for name, column in data.items()}
        return table(fields_of(columns, place), _index_labels(data.index), place)
    if not isinstance(data, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        raise _cannot_cross(data, place)
    series = pd.Series(data)
    found = dataclasses.replace(_from_series(series, place), missing=series.isna().to_numpy())
    names = _index_labels(series.index)
    is_numpy_float = isinstance(series.dtype, np.dtype) and series.dtype.kind == "f"
    return dataclasses.replace(found, names=(names,) if names else (), from_pandas=is_numpy_float)


def _as_matrix(frame: Any, place: str) -> TypedArray:
    found = _from_array(frame.to_numpy(), place)
    if not isinstance(found, TypedArray) or found.shape != frame.shape:
        raise FixtureError(f"{place} has a column name twice")
    names = _index_labels(frame.index), _index_labels(frame.columns)
    return dataclasses.replace(found, names=names, from_pandas=True)


def _from_series(series: Any, place: str) -> TypedArray:
    if series.dtype == "category":
        levels = list(map(label_text, series.cat.categories))
        entries = np.array([*levels, None], object)[series.cat.codes]
        found = typed_array("ordered" if series.cat.ordered else "factor", entries)
        return dataclasses.replace(found, levels=levels)
    if getattr(series.dtype, "tz", None):
        series = series.dt.tz_convert(None)
    is_numpy = isinstance(series.dtype, np.dtype) and series.dtype != object
    entries = series.to_numpy() if is_numpy else series.to_numpy(object, na_value=None)
    value = _from_array(entries, place)
    if isinstance(value, TypedArray) and value.shape == entries.shape:
        is_days = value.type == "time" and series.dropna().dt.normalize().equals(series.dropna())
        return typed_array("date", value.entries.astype(DTYPES["date"])) if is_days else value
    return typed_list(value_of(item, place) for item in entries)


def _index_labels(index: Any) -> list[str] | None:
    """Return an index as names, unless it only counts the rows."""
    is_count = index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index)))
    return None if is_count or not len(index) else list(map(label_text, index))


def to_python(value: Value) -> Any:
    """Return a value as a port gets it: scalars, arrays, lists, dicts and pandas' objects."""
    if value is None:
        return None
    if isinstance(value, dict):
        return {name: to_python(item) for name, item in value.items()}
    if (
        isinstance(value, TypedArray)
        and not value.names
        and value.type not in ("factor", "ordered")
    ):
        entries = _entries(value)
        return entries.tolist() if value.kind == "list" or not value.shape else entries
    import pandas as pd

    if isinstance(value, Table):
        columns = {
            name: pd.Series(to_python(column)).array for name, column in value.columns.items()
        }
        return pd.DataFrame(columns, value.rows)
    entries = _entries(value)
    if value.type in ("factor", "ordered"):
        entries = pd.Categorical(entries.ravel(), value.levels, value.type == "ordered")
    if value.names and len(value.shape) <= 2:
        labelled = pd.Series if len(value.shape) == 1 else pd.DataFrame
        return labelled(entries, *value.names, dtype=object if entries.dtype == object else None)
    return entries


def _entries(value: TypedArray) -> Any:
    if value.kind == "list":
        return np.fromiter(map(to_python, value.entries.flat), object).reshape(value.shape)
    if value.kind == "time" or not value.missing.any():
        return value.entries.copy()
    return np.where(value.missing, np.array(NA if value.kind == "number" else None), value.entries)
