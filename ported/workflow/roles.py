"""Which of a table's columns are the target, the features, the weights and the groups."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError, unknown_name
from ported._base.text import label_text
from ported.model.columns import Column
from ported.model.frames import encode, is_numeric

_ID_NAME = re.compile(r"(?i)(.*[ _.])?id|index|row")
_FEWEST_IDS = 20


@dataclass(frozen=True)
class Training:
    """The rows to learn from."""

    features: pd.DataFrame
    target: pd.Series
    """Categorical, with no missing value."""
    weights: Array | None
    groups: pd.Series | None
    text_columns: Sequence[str]
    """Columns that were plain text in the file, which therefore gives their levels no order."""

    def take(self, rows: Array) -> Training:
        """Return these rows alone, ungrouped. The classes stay the same."""
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self,
            features=self.features.iloc[rows],
            target=self.target.iloc[rows],
            weights=weights,
            groups=None,
        )


def assign_roles(
    table: pd.DataFrame,
    target: str | None,
    weights: str | None,
    group: str | None,
    ignored: Sequence[str],
    labels: Sequence[str],
) -> tuple[Training, list[str]]:
    """Return the rows, and what was decided about them. `labels` name categorical features."""
    named = [name for name in (target, weights, group, *dict.fromkeys(ignored)) if name is not None]
    for name in (*named, *labels):
        if name not in table.columns:
            raise unknown_name("column", name, table.columns)
        if named.count(name) > 1 and not (name == group and name in ignored):
            raise InputError(f"column {name!r} is named by two options; it can have only one role")
    for name in labels:
        table[name] = table[name].astype("category")
    annotations = [name for name in table.attrs["annotations"] if name not in named]
    free = [name for name in table.columns if name not in named and name not in annotations]
    why = ""
    if target is None:
        target, why = _likely_target(table, free)
    classes = _classes(table[target])
    ids = [name for name in free if name != target and name not in labels and _is_id(table[name])]
    features = [name for name in free if name != target and name not in ids]
    if not features:
        raise InputError(f"no column is left to predict {target!r} from")

    counts = classes.value_counts(sort=False)
    listed = [f"{label_text(label)} {count:,}" for label, count in counts.iloc[:10].items()]
    remarks = [f"Target: {target}{why}: {', '.join(listed + ['...'] * (len(counts) > 10))}"]
    remarks += [f"Left out {name!r}, which only tells the rows apart" for name in ids]
    remarks += [f"Left out {name!r}, which describes the rows" for name in annotations]
    group = group or next(iter(annotations), None)
    training = Training(
        table[features],
        classes,
        None if weights is None else _weights(table[weights]),
        None if group is None else table[group],
        table.attrs["text_columns"],
    )
    return training, remarks


def complete(column: pd.Series, role: str) -> pd.Series:
    """Return the column if it has no missing value."""
    if (missing := column.isna().to_numpy()).any():
        row = missing.argmax() + 1
        raise InputError(f"the {role} column {column.name!r} has a missing value in row {row}")
    return column


def _likely_target(table: pd.DataFrame, free: list[str]) -> tuple[str, str]:
    if table.attrs.get("target") in free:
        return table.attrs["target"], " (as the file says)"
    if free and _looks_like_classes(table[free[-1]]):
        return free[-1], " (the last column)"
    texts = [
        name for name in free if not is_numeric(table[name]) and _looks_like_classes(table[name])
    ]
    if len(texts) == 1:
        return texts[0], " (the only column of labels)"
    raise InputError(f"give --target; the columns are {', '.join(free):.300}")


def _looks_like_classes(column: pd.Series) -> bool:
    """Tell a likely target from measurements, ids and remarks."""
    few = 2 <= column.nunique() <= max(_FEWEST_IDS, len(column) / 5)
    return few and 2 * column.count() > len(column) and not _has_fractions(column)


def _has_fractions(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool((column.dropna() % 1).any())


def _classes(column: pd.Series) -> pd.Series:
    if _has_fractions(complete(column, "target")) and column.nunique() > _FEWEST_IDS:
        raise InputError(f"the target {column.name!r} holds measurements; a tree needs classes")
    if column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53)).all():
        column = column.astype(np.int64)
    return column.astype("category")


def _is_id(column: pd.Series) -> bool:
    if len(column) < _FEWEST_IDS or column.dtype.kind in "fb":
        return False
    return (not is_numeric(column) or bool(_ID_NAME.fullmatch(column.name))) and column.is_unique


def _weights(column: pd.Series) -> Array:
    if not is_numeric(complete(column, "weights")):
        raise InputError(f"the weights column {column.name!r} must hold numbers")
    weights = encode(column, Column(column.name))
    if (wrong := (weights < 0) | np.isinf(weights)).any():
        row = wrong.argmax() + 1
        raise InputError(f"the weight in row {row} of {column.name!r} is negative or infinite")
    return weights
