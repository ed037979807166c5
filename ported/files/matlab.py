"""Finding the table among the variables of a MATLAB or Octave file."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import real_array, vector
from ported._base.errors import InputError
from ported.files.dataset import Dataset, counts_from_one, feature_table, number_name
from ported.files.names import stand_ins
from ported.files.options import choose
from ported.files.typed_table import check_cells, nested_column, typed_table
from ported.files.workspace import Wanted, vector_tables, with_classes

Variables = dict[str, Any]
Reader = Callable[[], Dataset | pd.DataFrame]

# IRootLab's fields, and the names that they have had. A later name wins.
_FIELD_NAMES = {
    "X": ["X"],
    "classes": ["classes"],
    "classlabels": ["classlabels", "class_labels"],
    "fea_x": ["fea_x", "x"],
    "groupcodes": ["groupcodes", "colony_codes", "group_codes"],
    "obsnames": ["obsnames", "file_names"],
}


def find_table(variables: Variables, variable: str | None) -> Dataset | pd.DataFrame:
    """Return the table that `variable` names ("X", "ds.X" or "X,y"), or the only one."""
    wanted = Wanted.of(variable)
    name, tables = wanted.table, dict(_tables(variables, "", wanted))
    if name is None and "DATA" in tables:
        name = "DATA"
    if name is not None and name not in tables:
        # A struct stands for the one table in it, and a data set's X for the data set.
        inside = [key for key in tables if key.startswith(f"{name}.") or name == f"{key}.X"]
        name = inside[0] if len(inside) == 1 else name
    return choose("variable", tables, name)()


def _tables(scope: Variables, path: str, wanted: Wanted) -> Iterator[tuple[str, Reader]]:
    """Yield the name of each possible table, and a function that reads it."""
    prefix = f"{path}." if path else ""
    is_dataset = _is_dataset(scope)

    def reader(key: str) -> Reader:
        if key == "X" and is_dataset and wanted.classes is None:
            return partial(_dataset, scope)
        return partial(_table, prefix + key, key, scope, wanted)

    if path and is_dataset:
        yield path, reader("X")
        return
    found = [key for key, value in scope.items() if _is_table(value)] or ["X"] * is_dataset
    tables = {prefix + key: reader(key) for key in found}
    for key, value in scope.items():
        if isinstance(value, dict):
            tables.update(_tables(value, prefix + key, wanted))
    vectors = _vectors(scope)
    lengths = {key: len(values) for key, values in vectors.items()}
    largest = max((max(scope[key].shape) for key in found), default=0)
    if found or not tables:
        for label, keys in vector_tables(lengths, path or "all", largest).items():
            tables[label] = partial(typed_table, [(key, vectors[key]) for key in keys])
    if not tables and not any(isinstance(value, dict) for value in scope.values()):
        # One observation, or one feature.
        tables = {prefix + k: reader(k) for k, v in scope.items() if _is_matrix(v) and v.size > 1}
    yield from tables.items()


def _is_table(value: Any) -> bool:
    if isinstance(value, np.ndarray) and value.dtype == object and value.ndim == 2:
        return min(value.shape) >= 2 and all(_cell(cell) is not None for cell in value[-1])
    return isinstance(value, pd.DataFrame) or _is_matrix(value, least=2)


def _is_matrix(value: Any, least: int = 1) -> bool:
    is_array = isinstance(value, np.ndarray) or hasattr(value, "toarray")
    return is_array and value.dtype.kind in "biuf" and value.ndim == 2 and min(value.shape) >= least


def _full(value: Any) -> Any:
    if not hasattr(value, "toarray"):
        return value
    check_cells(value.shape[0] * value.shape[1])
    return value.toarray()


def _vectors(scope: Variables) -> Variables:
    return {name: each for name, value in scope.items() if (each := _labels(value)) is not None}


def _labels(value: Any) -> Any:
    """Return a row or column as numbers, times, a list of text or a Categorical; else None."""
    if _is_matrix(value) and min(value.shape) == 1:
        value = _full(value)
    is_array = isinstance(value, np.ndarray | pd.Categorical)
    if not is_array or not value.size or max(value.shape, default=0) != value.size:
        return None
    value = value.ravel()
    if isinstance(value, pd.Categorical):
        return value.rename_categories(list(map(str, value.categories)))
    if value.dtype.kind in "iuf":
        return value if value.itemsize == 8 else value.astype(np.float64)
    if value.dtype.kind in "bmM":
        return value
    cells = list(map(_cell, value.tolist()))
    if None in cells:
        return None
    if value.dtype.kind == "U":  # Spaces pad the rows of a character matrix.
        cells = [str(cell).rstrip() for cell in cells]
    if any(isinstance(cell, float) for cell in cells) and not any(
        isinstance(cell, str) and cell for cell in cells
    ):
        return np.array([np.nan if cell == "" else cell for cell in cells])
    return [_text(cell) or None for cell in cells]


def _cell(cell: Any) -> float | str | None:
    """Return a cell's number or text, "" if it is empty, and None if it holds more."""
    if isinstance(cell, np.ndarray) and cell.size <= 1:
        return _cell(cell.item()) if cell.size else ""
    if isinstance(cell, int | float):
        return float(cell) if cell == cell else ""
    return "" if cell is pd.NA else cell if isinstance(cell, str) else None


def _text(cell: Any) -> str | None:
    cell = _cell(cell)
    return number_name(cell) if isinstance(cell, float) else cell


def _irootlab_fields(scope: Variables) -> Variables:
    return {
        field: scope[name]
        for field, names in _FIELD_NAMES.items()
        for name in names
        if getattr(scope.get(name), "size", 0)
    }


def _is_dataset(scope: Variables) -> bool:
    fields = _irootlab_fields(scope)
    if not _is_matrix(fields.get("X")):
        return False
    if "classes" in fields:
        classes = fields["classes"]
        # Classes for the columns, several of each, mean that X needs transposing.
        is_across = classes.size == fields["X"].shape[1] != fields["X"].shape[0]
        is_across = is_across and _is_matrix(classes) and len(np.unique(classes)) < classes.size
        return _is_matrix(classes) and not np.isnan(_full(classes)).any() and not is_across
    return any(name in fields for name in ("groupcodes", "obsnames")) or (
        "fea_x" in fields and fields["fea_x"].size == fields["X"].shape[1]
    )


def _dataset(scope: Variables) -> Dataset:
    fields = _irootlab_fields(scope)
    values: Variables = {"X": real_array(_full(fields.pop("X")), "X")}
    for name, value in fields.items():
        if name in ("classes", "fea_x"):
            values[name] = vector(real_array(_full(value), name), name)
        elif (texts := _labels(value)) is None:
            raise InputError(f"{name} must be a row or a column of text")
        else:
            values[name] = [_text(each) or "" for each in np.asarray(texts, object)]
    return Dataset(**values)


def _table(name: str, key: str, scope: Variables, wanted: Wanted) -> pd.DataFrame:
    value = scope[key]
    if isinstance(value, pd.DataFrame):
        frame = _from_table(value)
    elif value.dtype == object:
        frame = _from_cells(value)
    else:
        frame = feature_table(_full(value))
    if wanted.classes is None and not _is_matrix(value):
        return frame
    others = {name for field, names in _FIELD_NAMES.items() if field != "classes" for name in names}
    vectors = {k: each for k, each in _vectors(scope).items() if k != key and k not in others}
    labels = _labels(_irootlab_fields(scope).get("classlabels"))
    frame = with_classes(frame, name, vectors, wanted)
    if isinstance(labels, list) and (target := frame.attrs.get("target")):
        frame[target] = _named_classes(vectors[target], labels, frame[target])
    return frame


def _named_classes(numbers: Any, labels: list[str | None], classes: pd.Series) -> Any:
    """Give class numbers the names in `classlabels`, if they fit."""
    if classes.dtype != "category" or not isinstance(numbers, np.ndarray) or classes.isna().all():
        return classes
    known = numbers[classes.notna()].astype(np.float64)
    first = int(counts_from_one(known, list(map(str, labels))))
    is_fit = first <= known.min() and known.max() - first < len(labels)
    if not is_fit or None in labels or len(set(labels)) < len(labels):
        return classes
    codes = np.nan_to_num(numbers.astype(np.float64) - first, nan=-1).astype(int)
    return pd.Categorical.from_codes(codes, labels)


def _from_cells(cells: Any) -> pd.DataFrame:
    """A first row of text is the heading, if it stands above any column of numbers."""
    first = list(map(_cell, cells[0]))
    columns = [_column(each) for each in cells[1:].T]
    has_numbers = any(isinstance(each, np.ndarray) for each in columns)
    if has_numbers and all(isinstance(cell, str) and cell for cell in first):
        return typed_table(zip(map(str, first), columns, strict=True))
    return typed_table(zip(stand_ins(len(first)), map(_column, cells.T), strict=True))


def _from_table(table: pd.DataFrame) -> pd.DataFrame:
    if table.index.dtype.kind in "mM":  # A timetable.
        table = table.reset_index()
    frame = typed_table(
        (str(name), _column(each.array if each.dtype == "category" else each.to_numpy()))
        for name, each in table.items()
    )
    frame.index = table.index
    return frame


def _column(cells: Any) -> Any:
    values = _labels(cells)
    return nested_column(len(cells)) if values is None else values
