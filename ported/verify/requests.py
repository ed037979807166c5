"""Requests to a driver as little-endian doubles, which every interpreter reads exactly.

Each item is its kind, two sizes, and its content:

    0  nothing              t  text, as bytes of UTF-8
    n  numbers, b booleans  their count and, if a matrix, its columns; row by row
    l  a list, m a map      the count of items; a map alternates keys and values
    v  a typed value        a map that describes it, and then this many children
"""

from typing import Any

import numpy as np

from ported.verify.notation import value_of
from ported.verify.typed import INTEGERS, NA, Table, TypedArray, Value


def encode(value: Any) -> bytes:
    """Return plain data, which may hold typed values, as a request."""
    if isinstance(value, TypedArray | Table):
        return _typed(value)
    if value is None:
        return _numbers("0", [])
    if isinstance(value, str):
        return _numbers("t", list(value.encode()))
    if not isinstance(value, dict):
        cells = np.array(value, dtype=object)
        kinds = set(map(type, cells.flat))
        if cells.ndim <= 2 and (kinds == {bool} or kinds <= {int, float}):
            columns = cells.shape[1] if cells.ndim == 2 else 0
            return _numbers("b" if kinds == {bool} else "n", cells, columns)
    kind = "m" if isinstance(value, dict) else "l"
    items = [part for pair in value.items() for part in pair] if kind == "m" else value
    return _head(kind, len(items)) + b"".join(map(encode, items))


def _head(kind: str, count: int, columns: int = 0) -> bytes:
    return np.array([ord(kind), count, columns], "<f8").tobytes()


def _numbers(kind: str, content: Any, columns: int = 0) -> bytes:
    flat = np.asarray(content, "<f8").ravel()
    return _head(kind, flat.size, columns) + flat.tobytes()


def _typed(value: Value) -> bytes:
    if value is None:
        return encode(None)
    if isinstance(value, dict):
        return _node({"type": "struct", "keys": _texts(list(value))}, list(value.values()))
    if isinstance(value, Table):
        about = {"type": "table", "keys": _texts(list(value.columns)), "rows": _texts(value.rows)}
        return _node(about, list(value.columns.values()))
    about = {"type": value.type, "shape": list(value.shape), "column": value.is_column}
    about |= {f"names{axis}": _texts(names) for axis, names in enumerate(value.names, 1)}
    # Down the columns, as R and MATLAB store arrays.
    entries, missing = value.entries.ravel("F"), value.missing.ravel("F")
    if value.kind == "list":
        return _node(about, list(entries))
    texts: list[Any] = []
    if value.kind == "text":
        texts = value.levels or list(dict.fromkeys(entries[~missing]))
        codes = {text: code for code, text in enumerate(texts, 1)}
        entries = np.array([codes.get(text, 0) for text in entries])
    elif value.kind == "time":
        entries = (entries - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    elif value.type == "complex":
        about["imaginary"], entries = entries.imag, entries.real
    elif value.type in INTEGERS and value.type.endswith("64"):  # Too wide for a double.
        about["halves"] = np.ascontiguousarray(entries).view(np.uint32)
    return _node(about | {"numbers": np.where(missing, NA, entries.astype(float))}, texts)


def _texts(texts: list[str] | None) -> Any:
    return None if texts is None else value_of({"$text": texts}, "names")


def _node(about: dict[str, Any], children: list[Any]) -> bytes:
    parts = [
        encode(key) + (_numbers("n", item) if isinstance(item, np.ndarray) else encode(item))
        for key, item in about.items()
    ]
    parts += [encode(each) if isinstance(each, str) else _typed(each) for each in children]
    return _head("v", len(children)) + _head("m", 2 * len(about)) + b"".join(parts)
