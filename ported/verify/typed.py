"""Values as all three languages can hold them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.r_numbers import NA_PAYLOAD

NA = float(np.uint64(0x7FF8_0000_0000_0000 + NA_PAYLOAD).view(np.float64))
"""R's missing number: a NaN with a mark, which arithmetic hands on in NumPy as it does in R."""

INTEGERS = tuple(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64))
DTYPES = {
    "double": "float64",
    "single": "float32",
    **{name: name for name in INTEGERS},
    "complex": "complex128",
    "logical": "bool",
    **dict.fromkeys(("text", "char", "factor", "ordered", "list", "structs"), "object"),
    "date": "datetime64[D]",
    "time": "datetime64[us]",
}
KINDS = {
    **dict.fromkeys(("double", "single", "complex", *INTEGERS), "number"),
    **dict.fromkeys(("text", "char", "factor", "ordered"), "text"),
    **dict.fromkeys(("list", "structs"), "list"),
    **dict.fromkeys(("date", "time"), "time"),
    "logical": "logical",
}


@dataclass(frozen=True, eq=False)
class TypedArray:
    """An array of one type. A scalar has no axes, and the entries of a list are values."""

    type: str
    entries: Array
    missing: Array
    names: tuple[list[str] | None, ...] = ()
    """For each axis, if any has them."""
    levels: list[str] = field(default_factory=list)
    is_column: bool = False
    """A vector that MATLAB holds upright."""
    from_pandas: bool = False
    """Its missing numbers may as well be NaN, since pandas does not tell the two apart."""

    @property
    def kind(self) -> str:
        return KINDS[self.type]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.entries.shape

    def arranged(self, how: Callable[[Array], Any]) -> TypedArray:
        """Return the entries picked or moved by `how`, without their names."""
        entries, missing = np.asarray(how(self.entries)), np.asarray(how(self.missing))
        return replace(self, entries=entries, missing=missing, names=(), is_column=False)


@dataclass(frozen=True, eq=False)
class Table:
    """A data frame."""

    columns: dict[str, TypedArray]
    rows: list[str] | None = None


Value = TypedArray | Table | dict[str, Any] | None


def typed_array(type: str, entries: Array) -> TypedArray:
    """Return an array in which only `NA` and NaT are missing."""
    missing = np.zeros(entries.shape, bool)
    if entries.dtype == np.float64:
        missing = np.isnan(entries) & (entries.view(np.uint64).astype(np.uint32) == NA_PAYLOAD)
    elif entries.dtype.kind == "M":
        missing = np.isnat(entries)
    return TypedArray(type, entries, np.asarray(missing))


def typed_list(items: Iterable[Value]) -> TypedArray:
    """Return an R list, or a MATLAB cell."""
    return typed_array("list", np.fromiter(items, object))
