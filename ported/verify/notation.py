"""How version 2 fixtures write typed values."""

from __future__ import annotations

import datetime
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ported._base.text import label_text
from ported.verify.call import FixtureError, refuse_unknown
from ported.verify.plain_yaml import MAX_DEPTH
from ported.verify.typed import (
    DTYPES,
    INTEGERS,
    KINDS,
    NA,
    Table,
    TypedArray,
    Value,
    typed_array,
    typed_list,
)

_SCALAR_TYPES: dict[Any, str] = {
    bool: "logical",
    int: "double",
    float: "double",
    complex: "complex",
    str: "text",
    datetime.date: "date",
    datetime.datetime: "time",
}
_OPTIONS = {
    "$complex": {"imaginary"},
    "$factor": {"levels"},
    "$ordered": {"levels"},
    "$table": {"rows"},
}


# ---- Reading ----


def value_of(data: Any, place: str) -> Value:
    """Read a fixture's data or a Python object. What cannot cross is refused by its `place`."""
    if data is None:
        return None
    if type(data) is dict:
        if any(str(key).startswith("$") for key in data):
            return _tagged(data, place)
        return fields_of(data, place)
    if type(data) in _SCALAR_TYPES or type(data) in (list, tuple):
        try:
            return _uniform(*_flattened(data)) or _items(data, place)
        except OverflowError:
            raise FixtureError(f"{place} holds an integer that is too large for a double") from None
    from ported.verify.python_values import from_object

    return from_object(data, place)


def fields_of(mapping: Any, place: str) -> dict[str, Value]:
    """Read each entry of a mapping."""
    prefix = place and f"{place}."
    fields = {label_text(k): value_of(v, f"{prefix}{k}") for k, v in mapping.items()}
    if len(fields) < len(mapping):
        raise FixtureError(f"{place} has a name twice")
    return fields


def _items(items: Any, place: str) -> TypedArray:
    return typed_list(value_of(item, f"{place}({at})") for at, item in enumerate(items, 1))


class _Flat(NamedTuple):
    leaves: list[Any]
    shape: list[int]


def _flattened(data: Any) -> _Flat:
    """Return the leaves of lists that are nested evenly, and their shape."""
    leaves = [data]
    shape: list[int] = []
    while leaves and all(map(_is_row, leaves)) and len(set(map(len, leaves))) == 1:
        if len(shape) == MAX_DEPTH:
            raise FixtureError(f"a value is nested more than {MAX_DEPTH} deep")
        shape.append(len(leaves[0]))
        leaves = [leaf for row in leaves for leaf in row]
    return _Flat(leaves, shape)


def _is_row(data: Any) -> bool:
    return type(data) in (list, tuple) or (type(data) is np.ndarray and data.ndim > 0)


def _uniform(leaves: list[Any], shape: list[int]) -> TypedArray | None:
    """Return scalars of one type as an array."""
    classes = set(map(type, leaves))
    if any(issubclass(each, np.number | np.bool_ | np.str_) for each in classes):
        leaves = [leaf.item() if isinstance(leaf, np.generic) else leaf for leaf in leaves]
        classes = set(map(type, leaves))
    types = {_SCALAR_TYPES.get(each, "list") for each in classes - {type(None)}} or {"double"}
    if types == {"double", "complex"}:
        types = {"complex"}
    if len(types) > 1 or "list" in types:
        return None
    (found,) = types
    dtype = DTYPES[found]
    if classes == {int}:  # A double would round the widest integers.
        least, most = min(leaves), max(leaves)
        limits = (np.iinfo(each) for each in ("int64", "uint64"))
        dtype = next((x.dtype.name for x in limits if x.min <= least and most <= x.max), dtype)
    return _filled(found, leaves, shape, dtype)


def _filled(type: str, leaves: list[Any], shape: list[int], dtype: str) -> TypedArray:
    missing = np.array([leaf is None for leaf in leaves], bool).reshape(shape)
    if missing.any() and KINDS[type] in ("number", "logical"):
        filler = NA if dtype == "float64" else 0
        leaves = [filler if leaf is None else leaf for leaf in leaves]
    whole = typed_array(type, np.array(leaves, dtype).reshape(shape))
    return replace(whole, missing=np.asarray(missing | whole.missing))


def _tagged(data: dict[str, Any], place: str) -> Value:
    tag = next(key for key in data if str(key).startswith("$"))
    tags = [f"${name}" for name in (*DTYPES, "struct", "table", "column")]
    options = _OPTIONS.get(tag, set()) | ({"shape", "names"} if tag[1:] in DTYPES else set())
    refuse_unknown("type", [tag], tags, f"{place}: ")
    refuse_unknown(f"option of {tag}", data.keys() - {tag}, sorted(options), f"{place}: ")
    try:
        return _of_type(tag[1:], data[tag], data, place)
    except FixtureError:
        raise
    except (ValueError, TypeError, OverflowError) as error:
        raise FixtureError(f"{place} is no valid {tag}: {error}") from None


def _of_type(type: str, content: Any, options: dict[str, Any], place: str) -> Value:
    if type in ("struct", "table"):
        if not isinstance(content, dict):
            raise ValueError("it must be a map")
        fields = fields_of(content, place)
        return fields if type == "struct" else table(fields, options.get("rows"), place)
    if type == "column":
        vector = value_of(content, place)
        if not isinstance(vector, TypedArray) or len(vector.shape) != 1:
            raise ValueError("it must be a flat list")
        return replace(vector, is_column=True)
    if KINDS[type] == "list":
        if not isinstance(content, list):
            raise ValueError("it must be a list")
        found = replace(_items(content, place), type=type)
        if type == "structs" and not all(isinstance(item, dict) for item in found.entries):
            raise ValueError("it must be a list of maps")
    else:
        found = _scalars(type, content)
    if type == "complex":
        found.entries.imag = _scalars("double", options.get("imaginary", 0)).entries
    if "shape" in options:
        found = found.arranged(lambda entries: entries.reshape(options["shape"]))
    if type in ("factor", "ordered"):
        present = set(found.entries[~found.missing])
        levels = _labels(options.get("levels", sorted(present)))
        if len(set(levels)) < len(levels) or not present <= set(levels) or len(found.shape) > 1:
            raise ValueError("it must be a flat list, with each value among the levels once")
        found = replace(found, levels=levels)
    return _named(found, options["names"]) if "names" in options else found


def _scalars(type: str, content: Any) -> TypedArray:
    leaves, shape = _flattened(content)
    allowed: tuple[Any, ...] = (int,) if type in INTEGERS else (int, float)
    allowed = {"text": (str, int), "time": (str,), "logical": (bool,)}.get(KINDS[type], allowed)
    for leaf in leaves:
        if leaf is not None and leaf.__class__ not in allowed:
            raise ValueError(f"it holds {leaf!r:.40}")
    if KINDS[type] == "text":
        leaves = [leaf if leaf is None else str(leaf) for leaf in leaves]
    return _filled(type, leaves, shape, DTYPES[type])


def _labels(labels: Any) -> list[str]:
    if not isinstance(labels, list):
        raise ValueError("names and levels must be lists")
    return list(map(label_text, labels))


def _named(found: TypedArray, names: Any) -> TypedArray:
    by_axis = [names] if len(found.shape) == 1 else names
    labels = tuple(None if each is None else _labels(each) for each in by_axis)
    if len(labels) != len(found.shape) or any(
        each is not None and len(each) != size
        for each, size in zip(labels, found.shape, strict=True)
    ):
        raise ValueError("its names do not fit its shape")
    return replace(found, names=labels)


def table(fields: dict[str, Value], rows: Any, place: str) -> Table:
    """Return a data frame, after checking that the fields are columns of one length."""
    columns = {k: v for k, v in fields.items() if isinstance(v, TypedArray) and len(v.shape) == 1}
    for name in fields.keys() - columns.keys():
        raise FixtureError(f"the column {place}.{name} must be a flat list")
    labels = None if rows is None else _labels(rows)
    lengths = {len(column.entries) for column in columns.values()}
    if len(lengths if labels is None else lengths | {len(labels)}) > 1:
        raise FixtureError(f"the columns of {place} must have one length")
    return Table(columns, labels)


# ---- Writing ----


def written(value: Value) -> Any:
    """Return plain data that `value_of` reads as the same value."""
    if value is None:
        return None
    if isinstance(value, Table):
        columns = {name: written(column) for name, column in value.columns.items()}
        return {"$table": columns} | ({"rows": value.rows} if value.rows else {})
    if isinstance(value, dict):
        fields = {name: written(item) for name, item in value.items()}
        # These would be taken for a tag, a reference or a table.
        is_unclear = any(k.startswith("$") or k in ("dataset", "file", "columns") for k in fields)
        return {"$struct": fields} if is_unclear else fields
    if value.is_column:
        return {"$column": written(replace(value, is_column=False))}
    options: dict[str, Any] = {}
    if value.kind == "list":
        content = [written(item) for item in value.entries.flat]
    else:
        entries = value.entries.real if value.type == "complex" else value.entries
        entries = entries.astype(str) if value.kind == "time" else entries
        content = np.where(value.missing, np.array(None), entries.astype(object)).tolist()
    if len(value.shape) > 1 and (value.kind == "list" or not value.entries.size):
        options["shape"] = list(value.shape)
    if value.type == "complex":
        options["imaginary"] = value.entries.imag.tolist()
    if value.type in ("factor", "ordered"):
        options["levels"] = value.levels
    if value.names:
        options["names"] = value.names[0] if len(value.shape) == 1 else list(value.names)
    is_evident = value.type in ("double", "logical", "text") and not value.missing.all()
    return content if is_evident and not options else {f"${value.type}": content} | options
