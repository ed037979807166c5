"""What a fit can tell a criterion or a hook about its data, beside the rows of a node."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import label_text

_MOST_SIDE_LEVELS = 100


@dataclass(frozen=True, eq=False)
class Context:
    """One fit's names, costs and side columns. Arrays of rows are in the engine's order."""

    labels: Sequence[Any] = ()
    column_names: Sequence[str] = ()
    cost: Array | None = None
    """True classes in rows."""
    side: Mapping[Any, Array] | None = None
    """Columns of numbers that are not split on, by name."""
    rows: Array | None = None
    """The caller's number of each row; None if they are the same."""

    def take(self, rows: Array) -> Context:
        """Return the context of these rows alone."""
        return replace(self, side=self.side_of(rows), rows=self.callers_rows(rows))

    def callers_rows(self, rows: Array) -> Array:
        return rows if self.rows is None else self.rows[rows]

    def side_of(self, rows: Array) -> Side | None:
        return Side({name: each[rows] for name, each in self.side.items()}) if self.side else None


class Side(dict[Any, Array]):
    """Arrays by the name of their side column."""

    def __missing__(self, name: Any) -> Array:
        raise InputError(f"there is no side column {name!r}; there are {list(self)!r:.200}")


def side_columns(given: Any, row_count: int) -> Side:
    """Read `side`. A column of labels becomes a column `NAME=LEVEL` of 0 and 1 for each level."""
    if given is None:
        return Side()
    import pandas as pd

    try:
        if isinstance(given, Mapping):  # By place, where pandas would align series by index.
            given = {name: pd.Series(each).array for name, each in given.items()}
        frame = pd.DataFrame(given).infer_objects()
    except (TypeError, ValueError) as error:
        raise InputError(f"side must be a table with a row for each row of X: {error}") from None
    if len(frame) != row_count:
        raise InputError(f"side has {len(frame)} rows, for {row_count} rows of data")
    side = Side()
    for name, column in frame.items():
        is_number = pd.api.types.is_numeric_dtype(column)
        if column.isna().any() or (is_number and np.isinf(column.to_numpy(np.float64)).any()):
            raise InputError(f"side column {name!r} has a missing or infinite value")
        if is_number:
            side[name] = column.to_numpy(np.float64)
            continue
        factor = column.astype("category").array
        if len(factor.categories) > _MOST_SIDE_LEVELS:
            raise InputError(f"side column {name!r} has more than {_MOST_SIDE_LEVELS} levels")
        for code, level in enumerate(factor.categories):
            side[f"{name}={label_text(level)}"] = (factor.codes == code).astype(np.float64)
    return side
