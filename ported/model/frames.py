"""From data frames to the engine's matrix, for training and for prediction."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.model.columns import Column
from ported.model.model import Model
from ported.model.series import encode, typed


def _frame(given: Any, argument: str) -> pd.DataFrame:
    if not isinstance(given, pd.DataFrame):
        raise InputError(f"{argument} must be a pandas DataFrame, not {type(given).__name__}")
    return given


def with_text_names(frame: Any, argument: str) -> pd.DataFrame:
    """Return a data frame whose columns are named as a model's are: the column 2 is "2"."""
    is_ready = all(isinstance(name, str) for name in _frame(frame, argument).columns.tolist())
    return frame if is_ready else frame.rename(columns=str)


def columns_by_name(frame: Any, names: Iterable[Any], argument: str) -> list[pd.Series]:
    """Return these columns of a data frame."""
    return [frame[frame.columns[place]] for place in column_places(frame, names, argument)]


def column_places(frame: Any, names: Iterable[Any], argument: str) -> list[int]:
    """Return where these columns are in a data frame, naming any that are absent or there twice."""
    places: dict[str, list[int]] = {}
    for place, name in enumerate(_frame(frame, argument).columns.tolist()):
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


def training_matrix(
    frame: pd.DataFrame, text_order: Any = None, text_as_labels: bool = False
) -> tuple[Array, tuple[Column, ...]]:
    """Return a frame as floats, and its columns. The floats may be the frame's own.

    Text is read as the numbers or dates that it spells, unless `text_as_labels`.
    """
    names = list(map(str, frame.columns))
    if is_plain_floats(frame):
        return frame.to_numpy(), tuple(map(Column, names))
    X, columns = np.empty(frame.shape, order="F"), []
    for place, (_, values) in enumerate(frame.items()):
        column, X[:, place] = typed(values, names[place], text_order, text_as_labels)
        columns.append(column)
    return X, tuple(columns)


def is_plain_floats(frame: pd.DataFrame) -> bool:
    """Tell whether the frame is a matrix of floats already, which then need not be copied."""
    return set(frame.dtypes.tolist()) in ({np.dtype(np.float64)}, {np.dtype(np.float32)})


def matrix_for(model: Model, frame: Any, argument: str) -> Array:
    """Return new data as the model's tree reads it. Only the columns that it tests are needed."""
    names = [column.name for column in model.columns]
    if (
        isinstance(frame, pd.DataFrame)
        and frame.columns.tolist() == names
        and all(column.is_number for column in model.columns)
        and is_plain_floats(frame)
    ):
        return frame.to_numpy()
    used = model.tested_columns()
    found = columns_by_name(frame, [names[place] for place in used], argument)
    X = np.empty((len(frame), len(names)), order="F")
    for place, values in zip(used, found, strict=True):
        column = model.columns[place]
        if column.is_number and values.dtype.kind == "M" and "instants" in frame.attrs:
            # A tree from R, or from an earlier release, knows R's dates by R's numbers alone.
            is_instant = column.name in frame.attrs["instants"]
            column = replace(
                column,
                time="datetime" if is_instant else "date",
                zone="UTC" if is_instant else None,
            )
        X[:, place] = encode(values, column)
    return X
