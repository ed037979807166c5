"""R's vectors, matrices and data frames as pandas columns and tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from tzlocal import get_localzone_name

from ported._base.errors import InputError
from ported.files.names import are_row_numbers, with_stand_ins
from ported.files.r_objects import RValue
from ported.files.typed_table import check_cells, labelled, level_names, nested_column, typed_table

_SECONDS_IN = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


def is_table(value: RValue) -> bool:
    """Whether it is a data frame or a matrix, full or sparse."""
    if value.is_atomic:
        return len(value.attribute("dim", ())) == 2
    return _is_frame(value) or "dgCMatrix" in value.classes


def table(value: RValue) -> pd.DataFrame:
    """Convert a data frame or a matrix."""
    frame = typed_table(_columns(value))
    if _is_frame(value):
        frame.attrs["instants"] = [k for k, each in value.members() if "POSIXct" in each.classes]
    row_names = value.attribute("row.names") if _is_frame(value) else _dimnames(value)[0]
    # Automatic row names are stored as NA and a count.
    if row_names is not None and not np.ma.is_masked(row_names):
        index = pd.Index(np.asarray(row_names).tolist())
        if not are_row_numbers(index, frame.columns):
            frame.index = index
    return frame


def shape(value: RValue) -> tuple[int, int]:
    """The rows and columns of a data frame or a matrix."""
    if not _is_frame(value):
        rows, columns = value.attribute("dim" if value.is_atomic else "Dim")
        return int(rows), int(columns)
    names = value.attribute("row.names", ())
    rows = abs(names[1]) if np.ma.is_masked(names) else len(names)
    return int(rows), len(value.values())


def column(value: RValue) -> Any:
    """Convert an atomic vector, by its class. Plain text is a list."""
    values, classes = value.values(), value.classes
    if value.kind != "character":
        missing, values = np.ma.getmaskarray(values), np.ma.getdata(values)
        if "factor" in classes:
            codes, levels = np.where(missing, 0, values) - 1, level_names(value.attribute("levels"))
            return pd.Categorical.from_codes(codes, levels, ordered="ordered" in classes)
        if "integer64" in classes:  # bit64 keeps its integers in the bits of doubles.
            values = values.view(np.int64)
            missing = values == np.iinfo(np.int64).min
        if values.dtype.kind == "b":
            return pd.arrays.BooleanArray(values, missing) if missing.any() else values
        if values.dtype.kind == "i" and not missing.any():
            values = values.astype(np.int64)
        else:
            values = np.where(missing | np.isnan(values), np.nan, values)
    if "Date" in classes:
        return _times(values * _SECONDS_IN["days"], "datetime64")
    if "POSIXct" in classes:
        zone = value.attribute("tzone", [""])[0] or get_localzone_name() or "UTC"
        return _times(values, "datetime64").tz_localize("UTC").tz_convert(zone)
    if "difftime" in classes or "ITime" in classes:
        return _times(values * _SECONDS_IN[value.attribute("units", ["secs"])[0]], "timedelta64")
    if "haven_labelled" in classes or "labelled" in classes:
        return _labelled(value, values)
    return values


def _is_frame(value: RValue) -> bool:
    return value.kind == "list" and "data.frame" in value.classes


def _columns(value: RValue) -> Iterator[tuple[str, Any]]:
    rows, count = shape(value)
    check_cells(rows * count)
    if not _is_frame(value):
        values = column(value) if value.is_atomic else _full(value)
        if rows * count != len(values) or not rows:
            raise InputError("it holds an empty or damaged matrix")
        names = with_stand_ins(_dimnames(value)[1] or [None] * count)
        for i in range(count):
            yield names[i], values[i * rows : (i + 1) * rows]
        return
    for name, member in value.members():
        if is_table(member):
            inner = list(_columns(member))
            yield from ((f"{name}.{key}" if len(inner) > 1 else name, each) for key, each in inner)
        elif "POSIXlt" in member.classes:
            yield name, _clock_times(member)
        elif member.is_atomic and len(member.attribute("dim", ())) < 2:
            yield name, column(member)
        else:
            yield name, nested_column(rows)


def _dimnames(value: RValue) -> list[Any]:
    names = value.attribute("dimnames" if value.is_atomic else "Dimnames")
    return [each.values() for each in names] if names else [None, None]


def _full(sparse: RValue) -> Any:
    from scipy.sparse import csc_array

    matrix = csc_array(tuple(map(sparse.attribute, "xip")), shape(sparse))
    matrix.check_format()
    return matrix.toarray(order="F").ravel(order="F")


def _times(seconds: Any, kind: str) -> Any:
    # Beyond this lie only R's Inf and damage.
    seconds = np.where(np.abs(seconds) < 9e12, seconds, np.nan)
    return pd.array(np.round(seconds * 1e6).astype(f"{kind}[us]"))


def _clock_times(value: RValue) -> Any:
    second, minute, hour, day, month, year = (
        np.ma.filled(part.values().astype(float), np.nan) for part in value.values()[:6]
    )
    days = (12 * (year - 70) + month).astype("datetime64[M]").astype("datetime64[D]")
    clock = _times(((day - 1) * 24 + hour) * 3600 + minute * 60 + second, "timedelta64")
    return clock + days


def _labelled(value: RValue, values: Any) -> Any:
    """Apply the value labels and declared missing values that haven kept from SPSS or Stata."""

    def valid(codes: Any) -> pd.Series:
        codes = pd.Series(codes)
        missing = codes.isin(list(value.attribute("na_values", ())))
        if "na_range" in value.attributes:
            missing |= codes.between(*value.attribute("na_range"))
        return codes.mask(missing)

    codes, labels = valid(values), {}
    if (given := value.attributes.get("labels")) is not None:
        labels = dict(zip(valid(given.values()), given.attribute("names"), strict=True))
    named = labelled(codes, {code: name for code, name in labels.items() if pd.notna(code)})
    if named is not None:
        return named
    return codes.tolist() if isinstance(values, list) else codes.to_numpy()
