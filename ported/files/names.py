"""The names of a table's columns and rows, in any format."""

from collections.abc import Container, Iterable

import numpy as np
import pandas as pd

from ported._base.errors import InputError


def with_stand_ins(names: Iterable[str | None]) -> list[str]:
    """Put V1, V2, ... in the places that have no name."""
    return [name or f"V{place}" for place, name in enumerate(names, 1)]


def stand_ins(count: int) -> list[str]:
    """The names of columns that have none."""
    return with_stand_ins([None] * count)


def check_new(name: str, earlier: Container[str]) -> None:
    """Refuse a column that has the name of an earlier one."""
    if name in earlier:
        raise InputError(f"two columns are called {name!r}; rename one")


def are_row_numbers(index: pd.Index, headings: Iterable[str] = ()) -> bool:
    """Whether these row names only count the rows, from 0 or 1, and name no classes."""
    if not len(index) or str(index[0]) not in ("0", "1"):
        return False
    counted = np.arange(int(index[0]), int(index[0]) + len(index))
    if index.dtype.kind in "iu":
        return np.array_equal(index, counted)
    return not set(index) <= set(headings) and index.tolist() == list(map(str, counted.tolist()))
