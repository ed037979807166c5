"""Parquet, SPSS and Stata files, through pandas and the libraries that it uses for them."""

from collections.abc import Iterator
from datetime import time
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ported._base.errors import InputError
from ported.files.guarded import guarded, refusing_damage
from ported.files.on_disk import on_disk
from ported.files.source import Source
from ported.files.typed_table import labelled, nested_column, typed_table

_STATA_LARGEST = 2_147_483_620  # Higher codes are Stata's missing values, .a to .z.


def read_parquet(source: Source) -> pd.DataFrame:
    """Read a Parquet file. An index that pandas stored becomes the row names."""
    _require("pyarrow", "a Parquet file")
    with refusing_damage("Parquet file"), source.open() as stream:
        stored = pd.read_parquet(stream, engine="pyarrow")
        if stored.index.nlevels > 1:
            stored = stored.reset_index()
        frame = typed_table((str(name), _column(values)) for name, values in stored.items())
    frame.index = stored.index
    return frame


def read_spss(source: Source, encoding: str | None) -> pd.DataFrame:
    """Read a .sav or .zsav file, with its value labels and declared missing values."""
    _require("pyreadstat", "an SPSS file")
    with on_disk(source) as path:
        return guarded("SPSS file", len(source.content), _spss_table, path, encoding)


def read_stata(source: Source) -> pd.DataFrame:
    """Read a .dta file, with its value labels."""
    with (
        refusing_damage("Stata file"),
        source.open() as stream,
        pd.read_stata(stream, convert_categoricals=False, iterator=True) as reader,
    ):
        stored, label_sets = reader.read(), reader.value_labels()
        # pandas' own labelling fails on a repeated label, and mixes labels with measurements.
        sets = dict(zip(stored.columns, reader._lbllist, strict=True))
        labels = {
            name: {k: label for k, label in label_sets[each].items() if k <= _STATA_LARGEST}
            for name, each in sets.items()
            if each in label_sets
        }
        return typed_table(_labelled_columns(stored, labels, set()))


def _spss_table(path: str, encoding: str | None) -> pd.DataFrame:
    import pyreadstat

    stored, about = pyreadstat.read_sav(path, encoding=encoding, dates_as_pandas_datetime=True)
    _, declared = pyreadstat.read_sav(path, encoding=encoding, metadataonly=True, user_missing=True)
    missing: Any = declared.missing_ranges
    labels = {
        name: {
            code: label
            for code, label in each.items()
            if not any(gap["lo"] <= code <= gap["hi"] for gap in missing.get(name, ()))
        }
        for name, each in about.variable_value_labels.items()
    }
    ordinal = {name for name, measure in about.variable_measure.items() if measure == "ordinal"}
    return typed_table(_labelled_columns(stored, labels, ordinal))


def _labelled_columns(
    stored: pd.DataFrame, labels: dict[str, dict[Any, str]], ordinal: set[str]
) -> Iterator[tuple[str, Any]]:
    for name, values in stored.items():
        if values.dtype.kind == "O":  # Both programs write missing text as empty.
            values = values.mask(values == "")
        named = labelled(values, labels[name], name in ordinal) if name in labels else None
        yield name, _column(values) if named is None else named


def _column(values: pd.Series) -> Any:
    """Give a column of Python objects the type that they have in common."""
    if values.dtype.kind == "f":
        return values.to_numpy(np.float64, na_value=np.nan)
    if values.dtype.kind == "i" and not values.hasnans:
        return values.to_numpy(np.int64)
    if values.dtype.kind != "O" or isinstance(values.dtype, pd.CategoricalDtype):
        return values.array
    match infer_dtype(values, skipna=True):
        case "string":
            return values.to_numpy(object, na_value=None).tolist()
        case "bytes":  # Impala and Hive do not mark their text as such.
            return _column(values.str.decode("utf-8", "backslashreplace"))
        case "boolean":
            return values.astype("boolean").array
        case "decimal" | "integer" | "floating" | "empty":
            return values.to_numpy(np.float64, na_value=np.nan)
        case "date" | "datetime":
            return values.astype("datetime64[us]").array
        case "time":
            return pd.to_timedelta(values.map(time.isoformat, na_action="ignore")).array
        case "period":
            return values.dt.start_time.array
    return nested_column(len(values))


def _require(name: str, kind: str) -> None:
    try:
        import_module(name)
    except ModuleNotFoundError:
        raise InputError(f'{kind} needs {name}: pip install "ported[formats]"') from None
