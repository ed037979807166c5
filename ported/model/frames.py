"""From data frames to the engine's matrix, for training and for prediction."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import label_text
from ported.model.columns import Column
from ported.model.model import Model

_NUMBERS = ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty")


def plain(values: Iterable[Any]) -> tuple[Any, ...]:
    """Return labels as Python's own numbers and strings."""
    return tuple(each.item() if isinstance(each, np.generic) else each for each in values)


def columns_by_name(frame: Any, names: Iterable[Any], argument: str) -> list[pd.Series]:
    """Return these columns of a data frame."""
    return [frame[frame.columns[place]] for place in column_places(frame, names, argument)]


def column_places(frame: Any, names: Iterable[Any], argument: str) -> list[int]:
    """Return where these columns are in a data frame, naming any that are absent or there twice."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{argument} must be a pandas DataFrame, not {type(frame).__name__}")
    places: dict[str, list[int]] = {}
    for place, name in enumerate(frame.columns.tolist()):
        places.setdefault(str(name), []).append(place)
    wanted = [str(name) for name in names]
    if absent := [name for name in wanted if name not in places]:
        more = f" and {len(absent) - 10} more" if len(absent) > 10 else ""
        by_case = {name.casefold(): name for name in places}
        if alike := by_case.get(absent[0].casefold()):
            more += f"; it has {alike!r}, but case matters"
        raise InputError(f"{argument} has no column {', '.join(map(repr, absent[:10]))}{more}")
    if repeated := [name for name in wanted if len(places[name]) > 1]:
        raise InputError(f"{argument} has more than one column {repeated[0]!r}")
    return [places[name][0] for name in wanted]


def is_numeric(values: pd.Series) -> bool:
    """Tell whether a column holds numbers or logicals."""
    if values.dtype == object:
        return infer_dtype(values, skipna=True) in _NUMBERS
    return values.dtype.kind in "biuf"


def describe(values: pd.Series, name: str, text_order: Any = None) -> Column:
    """Say what kind of column this is. Text becomes levels, sorted by the key `text_order`."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return Column(name, plain(values.dtype.categories.tolist()), bool(values.dtype.ordered))
    if is_numeric(values):
        return Column(name)
    if (kind := infer_dtype(values, skipna=True)) != "string":
        raise InputError(
            f"column {name!r} holds {kind} values; each column of the argument must be all "
            "numbers, all strings, or categorical"
        )
    return Column(name, tuple(sorted(plain(values.dropna().unique()), key=text_order)))


def level_codes(labels: Sequence[Any] | pd.Index, levels: Sequence[Any]) -> Array:
    """Return each label's place among the levels, or -1. The label 2 also finds the level "2"."""
    by_value = {level: code for code, level in enumerate(levels)}
    by_text = {label_text(level): code for code, level in enumerate(levels)}
    codes = (by_value.get(label, by_text.get(label_text(label), -1)) for label in labels)
    return np.fromiter(codes, np.int64, len(labels))


def encode(values: pd.Series, column: Column) -> Array:
    """Return a column as doubles. Missing values and unknown levels become NaN."""
    if column.levels is None:
        if not (is_numeric(values) or values.isna().all()):
            raise InputError(f"column {column.name!r} held numbers in training, but not here")
        if isinstance(values.dtype, np.dtype) and values.dtype != object:
            return values.to_numpy(np.float64)
        return values.astype("Float64").to_numpy(np.float64, na_value=np.nan)
    if isinstance(values.dtype, pd.CategoricalDtype):
        own_codes, labels = values.array.codes, values.dtype.categories
    else:
        own_codes, labels = pd.factorize(values)
    codes = np.append(level_codes(labels.tolist(), column.levels), -1)
    return np.where(codes < 0, np.nan, codes)[own_codes]


def training_matrix(
    frame: pd.DataFrame, text_order: Any = None
) -> tuple[Array, tuple[Column, ...]]:
    """Return a frame as floats, and its columns. The floats may be the frame's own."""
    names = list(map(str, frame.columns))
    if is_plain_floats(frame):
        return frame.to_numpy(), tuple(map(Column, names))
    series = [values for _, values in frame.items()]
    columns = tuple(describe(*each, text_order) for each in zip(series, names, strict=True))
    X = np.empty(frame.shape, order="F")
    for place, (values, column) in enumerate(zip(series, columns, strict=True)):
        X[:, place] = encode(values, column)
    return X, columns


def is_plain_floats(frame: pd.DataFrame) -> bool:
    """Tell whether the frame is a matrix of floats already, which then need not be copied."""
    return set(frame.dtypes.tolist()) in ({np.dtype(np.float64)}, {np.dtype(np.float32)})


def matrix_for(model: Model, frame: Any, argument: str) -> Array:
    """Return new data as the model's tree reads it. Only the columns that it tests are needed."""
    names = [column.name for column in model.columns]
    if (
        isinstance(frame, pd.DataFrame)
        and frame.columns.tolist() == names
        and all(column.levels is None for column in model.columns)
        and is_plain_floats(frame)
    ):
        return frame.to_numpy()
    used = model.tested_columns()
    found = columns_by_name(frame, [names[place] for place in used], argument)
    X = np.empty((len(frame), len(names)), order="F")
    for place, values in zip(used, found, strict=True):
        X[:, place] = encode(values, model.columns[place])
    return X


def cost_matrix(cost: Any, classes: Sequence[Any], argument: str = "cost") -> Array:
    """Return a labelled cost matrix in the order of `classes`. Rows are the true classes."""
    if not isinstance(cost, pd.DataFrame):
        raise InputError(f"{argument} must be a DataFrame labelled by class on both axes")
    orders = []
    for axis, labels in (("rows", cost.index), ("columns", cost.columns)):
        order = level_codes(classes, plain(labels.tolist()))
        if (order < 0).any() or labels.has_duplicates:
            raise InputError(
                f"the {axis} of {argument} must name each of the classes "
                f"{', '.join(map(label_text, classes))} once; they are {labels.tolist()!r:.200}"
            )
        orders.append(order)
    try:
        values = cost.iloc[orders[0], orders[1]].to_numpy(np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{argument} must hold numbers") from None
    for row, column in np.argwhere(~(np.isfinite(values) & (values >= 0))):
        where = f"row {classes[row]!r}, column {classes[column]!r}"
        raise InputError(f"{argument} is negative, missing or infinite in {where}")
    return values
