"""Finding the table among the variables of a MATLAB or Octave file."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array, real_array, vector
from ported._base.errors import InputError
from ported.files.dataset import Dataset, counts_from_one, feature_table, number_name
from ported.files.options import choose, listed

Variables = dict[str, Any]

# IRootLab's fields, and the names that they have had. A later name wins.
_FIELD_NAMES = {
    "X": ["X"],
    "classes": ["classes"],
    "classlabels": ["classlabels", "class_labels"],
    "fea_x": ["fea_x", "x"],
    "groupcodes": ["groupcodes", "colony_codes", "group_codes"],
    "obsnames": ["obsnames", "file_names"],
}
_CLASS_NAMES = {"y", "class", "classes", "label", "labels", "target", "targets", "species"}


def find_table(variables: Variables, variable: str | None) -> Dataset | pd.DataFrame:
    """Return the table that `variable` names ("X", "ds.X" or "X,y"), or the only one."""
    tables = dict(_tables(variables, ""))
    name, _, class_name = (part.strip() for part in (variable or "").partition(","))
    if variable is None and "DATA" in tables:
        name = "DATA"
    # A struct stands for the one table in it.
    inside = [key for key in tables if key.startswith(f"{name}.")]
    if len(inside) == 1 and name not in tables:
        name = inside[0]
    if name.removesuffix(".X") in tables:
        name = name.removesuffix(".X")
    key, scope = choose("variable", tables, name or None)
    if key is None:
        return _from_columns(scope)
    if isinstance(scope[key], pd.DataFrame):
        return _from_table(scope[key])
    fields = _irootlab_fields(scope)
    if key == "X" and not class_name and _is_dataset(fields):
        return _dataset(fields)
    return _from_matrix(key, scope, class_name.rpartition(".")[2])


def _tables(scope: Variables, path: str) -> Iterator[tuple[str, tuple[str | None, Variables]]]:
    """Yield the name of each possible table, its key, and the variables beside it."""
    prefix = f"{path}." if path else ""
    if path and _is_matrix(scope.get("X")) and _is_dataset(_irootlab_fields(scope)):
        yield path, ("X", scope)
        return
    found = [k for k, v in scope.items() if isinstance(v, pd.DataFrame) or _is_matrix(v, least=2)]
    if not found and _is_matrix(scope.get("X")) and _is_dataset(_irootlab_fields(scope)):
        found = ["X"]
    structs = {key: value for key, value in scope.items() if isinstance(value, dict)}
    if not found and not structs:
        lengths = [len(each) for each in map(_vector, scope.values()) if each is not None]
        if len(lengths) > 1 and len(set(lengths) - {1}) == 1 < lengths.count(max(lengths)):
            yield path or "all", (None, scope)
        else:  # One observation, or one feature.
            found = [key for key, value in scope.items() if _is_matrix(value) and value.size > 1]
    yield from ((prefix + key, (key, scope)) for key in found)
    for key, struct in structs.items():
        yield from _tables(struct, prefix + key)


def _is_matrix(value: Any, least: int = 1) -> bool:
    numeric = isinstance(value, np.ndarray) and value.dtype.kind in "biuf"
    return numeric and value.ndim == 2 and min(value.shape) >= least


def _vector(value: Any) -> Any:
    """Return a row or column as numbers, a list of text or a Categorical; None if it is not."""
    if (
        not isinstance(value, np.ndarray | pd.Categorical)
        or max(value.shape, default=0) != value.size
    ):
        return None
    value = value.ravel()
    if isinstance(value, pd.Categorical) or value.dtype.kind in "biuf":
        return value if value.size else None
    texts = [_text(cell) for cell in value.tolist()]
    return texts if texts and None not in texts else None


def _text(cell: Any) -> str | None:
    if isinstance(cell, np.ndarray) and cell.size <= 1:
        return _text(cell.item()) if cell.size else ""
    if isinstance(cell, int | float) and cell == cell:
        return number_name(cell)
    if cell is pd.NA or isinstance(cell, float):
        return ""
    return cell if isinstance(cell, str) else None


def _labels(value: Any) -> Any:
    """As `_vector`, but without the spaces that pad the rows of a character matrix."""
    values = _vector(value)
    padded = isinstance(values, list) and value.dtype.kind == "U"
    return [text.rstrip() for text in values] if padded else values


def _column(values: Any) -> Any:
    if isinstance(values, list):
        return pd.Categorical([text or None for text in values])
    if isinstance(values, pd.Categorical):
        return values.rename_categories(list(map(str, values.categories)))
    return values.astype(np.float64) if values.dtype.kind == "f" else values


def _irootlab_fields(scope: Variables) -> Variables:
    return {
        field: scope[name]
        for field, names in _FIELD_NAMES.items()
        for name in names
        if getattr(scope.get(name), "size", 0)
    }


def _is_dataset(fields: Variables) -> bool:
    if "classes" in fields:
        return _is_matrix(fields["classes"]) and not np.isnan(fields["classes"]).any()
    return any(name in fields for name in ("groupcodes", "obsnames")) or (
        "fea_x" in fields and fields["fea_x"].size == fields["X"].shape[1]
    )


def _dataset(fields: Variables) -> Dataset:
    values: Variables = {"X": real_array(fields.pop("X"), "X")}
    for name, value in fields.items():
        if name in ("classes", "fea_x"):
            values[name] = vector(real_array(value, name), name)
        elif (texts := _labels(value)) is None:
            raise InputError(f"{name} must be a row or a column of text")
        else:
            values[name] = [str(_text(each)) for each in np.asarray(texts, object)]
    return Dataset(**values)


def _from_matrix(key: str, scope: Variables, class_name: str) -> pd.DataFrame:
    X = scope[key]
    frame = feature_table(X)
    vectors = {name: _labels(value) for name, value in scope.items() if name != key}
    matching = {
        name: values
        for name, values in vectors.items()
        if values is not None and len(values) == len(X) and _could_be_classes(name, values)
    }
    if class_name and class_name not in matching:
        raise InputError(
            f"{class_name!r} is no vector of {len(X)} labels or whole numbers beside {key!r}"
        )
    usual = [name for name in vectors if name.lower() in _CLASS_NAMES and vectors[name] is not None]
    names = [class_name] if class_name else [n for n in usual if n in matching] or list(matching)
    if len(names) > 1:
        pairs = listed(f"{key},{name}" for name in names)
        raise InputError(f"several vectors could be the classes; set variable to one of {pairs}")
    if names:
        labels = _labels(_irootlab_fields(scope).get("classlabels"))
        frame[names[0]] = _classes(matching[names[0]], labels)
        frame.attrs["target"] = names[0]
        frame.attrs["guesses"] = [f"classes from the variable {names[0]!r}"]
    return frame


def _could_be_classes(name: str, values: Any) -> bool:
    if any(name in names for field, names in _FIELD_NAMES.items() if field != "classes"):
        return False
    if not isinstance(values, np.ndarray):
        return True
    known = values[~np.isnan(values)].astype(np.float64)
    return bool((known == np.floor(known)).all())


def _classes(values: Any, labels: Any) -> pd.Categorical:
    if not isinstance(values, np.ndarray):
        return _column(values)
    classes = pd.Categorical(values.astype(np.float64))
    numbers: Array = classes.categories.to_numpy()
    if isinstance(labels, list) and len(numbers) and len(set(labels)) == len(labels):
        first = int(counts_from_one(numbers, labels))
        if first <= numbers[0] and numbers[-1] - first < len(labels):
            named = classes.rename_categories([labels[int(n) - first] for n in numbers])
            return named.set_categories(labels)
    return classes.rename_categories(list(map(number_name, numbers)))


def _from_columns(scope: Variables) -> pd.DataFrame:
    vectors = {name: each for name, value in scope.items() if (each := _labels(value)) is not None}
    rows = max(map(len, vectors.values()))
    return pd.DataFrame(
        {name: _column(each) for name, each in vectors.items() if len(each) == rows}
    )


def _from_table(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, column in table.items():
        if column.dtype.kind in "mM":
            values = column.array
        elif column.dtype == "category":
            values = _column(column.array)
        elif (values := _labels(column.to_numpy())) is not None:
            values = _column(values)
        elif len(column):
            raise InputError(f"column {name!r} holds neither real numbers, times nor text")
        columns[str(name)] = values
    return pd.DataFrame(columns, index=table.index)
