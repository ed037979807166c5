"""Misclassification costs: reading their matrix, and the class that costs least."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ported._base.checks import Array, real_array
from ported._base.errors import InputError
from ported._base.plain import plain
from ported._base.text import label_text
from ported.model.labels import level_codes


def cost_matrix(cost: Any, classes: Sequence[Any]) -> Array:
    """Return the costs in the order of `classes`. Rows are the true classes.

    `cost` is a data frame or a dict of dicts, labelled by class, or an array in that order.
    """
    if (frame := labelled_cost(cost)) is not None:
        rows, columns = (_places(frame, axis, classes) for axis in (0, 1))
        try:
            cost = frame.iloc[rows, columns].to_numpy(np.float64)
        except (TypeError, ValueError):
            raise InputError("cost must hold numbers") from None
    values = real_array(cost, "cost")
    if values.shape != (len(classes),) * 2:
        raise InputError(f"cost has shape {values.shape}, but there are {len(classes)} classes")
    for row, column in np.argwhere(~(np.isfinite(values) & (values >= 0))):
        where = f"row {classes[row]!r}, column {classes[column]!r}"
        raise InputError(f"cost is negative, missing or infinite in {where}")
    return values


def labelled_cost(cost: Any) -> Any:
    """Return costs that are labelled by class as a data frame, and None for any others."""
    if isinstance(cost, Mapping) and all(isinstance(row, Mapping) for row in cost.values()):
        import pandas as pd

        return pd.DataFrame.from_dict(dict(cost), orient="index")
    return cost if hasattr(cost, "iloc") and cost.ndim == 2 else None


def _places(cost: Any, axis: int, classes: Sequence[Any]) -> Array:
    labels = cost.axes[axis]
    places = level_codes(classes, plain(labels))
    if (places < 0).any() or labels.has_duplicates:
        raise InputError(
            f"the {('rows', 'columns')[axis]} of cost must name each of the classes "
            f"{', '.join(map(label_text, classes))} once; they are {labels.tolist()!r:.200}"
        )
    return places


def cheapest_classes(p: Array, cost: Array | None) -> Array:
    """Return the class of least expected cost for each row of probabilities; the first, if tied."""
    if cost is None:
        # NumPy is slow along short rows.
        return (p[:, 1] > p[:, 0]).astype(np.int64) if p.shape[1] == 2 else p.argmax(axis=1)
    expected = p @ cost
    return (expected <= expected.min(axis=1, keepdims=True) * (1 + 1e-14)).argmax(axis=1)
