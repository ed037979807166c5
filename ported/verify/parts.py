"""Looking inside typed values: their entries, fields, keys and sizes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ported.verify.typed import Table, TypedArray, Value


def with_nan_missing(value: TypedArray) -> TypedArray:
    """Return an array in which NaN counts as NA."""
    if value.kind != "number":
        return value
    return replace(value, missing=np.asarray(value.missing | np.isnan(value.entries)))


def entry_at(value: TypedArray, index: tuple[Any, ...]) -> TypedArray:
    """Return an entry, or with a shorter index all that lies there."""
    return value.arranged(lambda entries: entries[(*index, ...)])


def items_of(value: TypedArray) -> Iterator[Value]:
    """Yield what lies along the first axis."""
    if value.kind == "list" and len(value.shape) == 1:
        yield from value.entries
    elif value.shape:
        yield from (entry_at(value, (position,)) for position in range(value.shape[0]))


def as_fields(value: Value, names: list[str] | None = None) -> dict[str, Any] | None:
    """Return a value by name. An array without names gets `names`, if they are as many."""
    if not isinstance(value, TypedArray):
        return value.columns if isinstance(value, Table) else value
    if len(value.shape) == 1 and value.names:
        names = value.names[0]
    if names is None or value.shape != (len(set(names)),):
        return None
    return dict(zip(names, items_of(value), strict=True))


def described(value: Value) -> str:
    """Write a scalar, or say what a larger value is."""
    if value is None:
        return "nothing (None, NULL)"
    if not isinstance(value, TypedArray):
        what = "a table of" if isinstance(value, Table) else "the keys"
        return f"{what} {list(as_fields(value) or ())}"
    if value.shape:
        return f"{value.type} of shape {' x '.join(map(str, value.shape))}"
    if value.missing:
        return "NA"
    return str(value.entries) if value.kind == "time" else repr(value.entries.item())


def keys_of(value: Value, key: str = "") -> Iterator[str]:
    """Yield each key within a value, for which a tolerance can be set."""
    if isinstance(value, TypedArray):
        for item in value.entries.flat if value.kind == "list" else ():
            yield from keys_of(item, key)
    else:
        for name, item in (as_fields(value) or {}).items():
            inner = f"{key}.{name}" if key else name
            yield inner
            yield from keys_of(item, inner)


def sizes_of(value: Value) -> Iterator[int]:
    """Yield what n may be: the lengths of the arrays within a value, with and without holes."""
    if not isinstance(value, TypedArray):
        for item in (as_fields(value) or {}).values():
            yield from sizes_of(item)
    else:
        yield from (*value.shape, value.entries.size, (~with_nan_missing(value).missing).sum())
