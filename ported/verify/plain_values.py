"""A fixture's plain values as arrays, labels and data frames."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ported._base.checks import Array
from ported.verify.call import FixtureError
from ported.verify.typed import INTEGERS

if TYPE_CHECKING:
    import pandas as pd

_DTYPES = {
    "single": "float32",
    "double": "float64",
    "logical": "bool",
    **{name: name for name in ("float32", "float64", "bool", *INTEGERS)},
}


def numbers(value: Any, dtype: str = "float64") -> Array:
    """Return a number, a list or a list of rows as an array of a NumPy or MATLAB type."""
    if str(dtype) not in _DTYPES:
        raise FixtureError(f"dtype must be one of {', '.join(_DTYPES)}, not {dtype!r}")
    cells = np.array(value, dtype=object)
    for cell in {type(cell): cell for cell in cells.flat}.values():
        if isinstance(cell, list):
            raise FixtureError("the rows of a matrix must have one length")
        if not isinstance(cell, int | float):
            raise FixtureError(f"{cell!r} is no number (NaN is .nan, and infinity .inf)")
    return cells.astype(np.float64).astype(_DTYPES[dtype])


def labels(values: Any) -> list[Any]:
    """Return labels as text, keeping None. A lone label is a list of one, as in R."""
    listed = values if isinstance(values, list) else [values]
    for value in listed:
        if value is not None and type(value) not in (str, int):
            raise FixtureError(f"the label {value!r} must be written in quotes")
    return [value if value is None else str(value) for value in listed]


def data_frame(table: Any) -> pd.DataFrame:
    """Return `{columns: [{name, type, levels, values}, ...]}` as a data frame."""
    import pandas as pd

    from ported.verify.fixtures import validate

    validate(table, "fixture", "table")
    columns = table["columns"]
    if len({len(column["values"]) for column in columns}) > 1:
        raise FixtureError("the columns of a table must have one length")
    frame = pd.DataFrame(dict(enumerate(map(_column, columns))), copy=False)
    frame.columns = labels([column["name"] for column in columns])
    return frame


def factor(values: list[Any], levels: list[Any], name: str, ordered: bool = False) -> Any:
    """Return labels as a `Categorical`, unless one is no level."""
    import pandas as pd

    if stray := set(values) - {None, *levels}:
        raise FixtureError(f"{name} holds {min(stray)!r}, which is no level")
    return pd.Categorical(values, levels, ordered)


def _column(column: dict[str, Any]) -> Any:
    kind, values = column["type"], column["values"]
    if kind == "character":
        return np.array(labels(values), dtype=object)
    if kind in ("factor", "ordered"):
        levels, values = labels(column["levels"]), labels(values)
        if None in levels:  # R's addNA().
            levels, values = (["<NA>" if x is None else x for x in xs] for xs in (levels, values))
        return factor(values, levels, f"column {column['name']!r}", kind == "ordered")
    doubles = numbers([np.nan if value is None else value for value in values])
    if kind == "numeric" or None in values:
        return doubles
    typed = doubles.astype(bool if kind == "logical" else np.int64)
    if (typed != doubles).any():
        raise FixtureError(f"column {column['name']!r} holds a value that is not {kind}")
    return typed


def labelled_matrix(matrix: Any) -> pd.DataFrame:
    """Return `{rows, columns, values}` as a data frame labelled on both axes."""
    import pandas as pd

    if not isinstance(matrix, dict) or matrix.keys() != {"rows", "columns", "values"}:
        raise FixtureError("a cost must be written as {rows, columns, values}")
    return pd.DataFrame(
        numbers(matrix["values"]), labels(matrix["rows"]), labels(matrix["columns"])
    )
