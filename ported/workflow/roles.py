"""Which of a table's columns are the target, the features, the weights and the groups."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal

import numpy as np
import pandas as pd

from ported._base.errors import InputError, unknown_name
from ported._base.plain import plain
from ported._base.text import counted, listed, shown
from ported.criteria.context import side_columns
from ported.files.reading import Reading
from ported.files.typed_table import Nested
from ported.learning.learner import Learner
from ported.learning.training import Target, Training
from ported.model.columns import Column
from ported.model.frames import column_places, with_text_names
from ported.model.series import as_labels, encode, is_numeric
from ported.workflow.identifiers import why_identifier

_FEW_CLASSES = 20


@dataclass(frozen=True, eq=False)
class Roles:
    """A table, and what each of its columns is for."""

    table: pd.DataFrame
    features: list[str]
    target: pd.Series
    """Categorical, with no missing value."""
    weights: pd.Series | None = None
    groups: pd.Series | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)
    """The columns that were left out unasked, and why."""
    guess: str | None = None
    """Why the target was taken, if neither the caller nor the file named it."""
    trusted: frozenset[str] = frozenset()
    order: Literal["sorted", "declared", "ordinal"] = "sorted"
    side: Sequence[str] = ()
    """Columns for a criterion that asks for them."""
    unlabelled: int = 0
    """How many rows were left out of `table`, as they have no class."""

    def training(self, learner: Learner) -> Training:
        """Return the rows as this learner takes them."""
        features, key = self.table[self.features], learner.text_order
        for name in self.table.attrs.get("text_columns", ()) if key else ():
            if name in features:  # The file gave these levels no order.
                levels = sorted(features[name].cat.categories, key=key)
                features = features.assign(**{name: features[name].cat.reorder_categories(levels)})
        classes = tuple(plain(self.target.cat.categories))
        return learner.training(
            features,
            Target(self.target.array.codes, classes, self.target.name, self.order),
            weights=None if self.weights is None else self.weights.to_numpy(),
            reading=self.table.attrs.get("reading"),
            trusted=self.trusted,
            side=side_columns(self.table[self.side] if self.side else None, len(features)),
        )

    def remarks(self) -> list[str]:
        """Say what the target is, and what was left out."""
        counts = self.target.value_counts(sort=False)
        classes = listed((f"{shown(label)} {count:,}" for label, count in counts.items()), 10)
        guess = f" (a guess: {self.guess}; --target names another)" if self.guess else ""
        columns = [
            f"Left out {name!r}, as {why}; --features keeps it"
            for name, why in self.left_out.items()
        ]
        target = f"Target: {shown(self.target.name)}{guess}: {classes}"
        return [target, *unlabelled_remarks(self.unlabelled), *columns]


def assign_roles(
    table: pd.DataFrame,
    target: str | None = None,
    *,
    features: Sequence[str] = (),
    ignore: Sequence[str] = (),
    weights: str | None = None,
    group: str | None = None,
    side: Sequence[str] = (),
    labels: Sequence[str] = (),
) -> Roles:
    """Give each column its role. The table is not changed.

    With `features`, those alone are used. Otherwise all columns without another role are, but for
    ids, row counters and labels that hardly recur. `labels` are categories, whatever they hold.
    """
    table = with_text_names(table, "table")
    column_places(table, table.columns[table.columns.duplicated()], "table")  # It refuses any.
    if not len(table):
        raise InputError("table has no rows")
    target, weights, group = (n if n is None else str(n) for n in (target, weights, group))
    features, ignore, side, labels = (_names(n, table) for n in (features, ignore, side, labels))
    named = [name for name in (target, weights, group) if name is not None] + ignore + features
    for name in (*named, *side, *labels):
        if name not in table.columns:
            raise unknown_name("column", name, table.columns)
    for name, count in Counter(named).items():
        if count > 1 and not (name == group and name in (*ignore, *features)):
            raise InputError(f"column {name!r} is named by two options; it can have only one role")
    if labels:
        table = table.assign(**{name: as_labels(table[name]) for name in labels})
    if weights is None and table.attrs.get("weights") not in named:
        named.append(weights := table.attrs.get("weights"))
    annotations = [name for name in table.attrs.get("annotations", ()) if name not in named]
    taken = {*named, *side, *annotations}
    free, guess = [name for name in table.columns if name not in taken], None
    if target is None:
        target, guess = _likely_target(table, free)
    if spelt := table.attrs.get("spellings", {}).get(target):
        written = table[target].map(lambda value: spelt.get(str(value), str(value)), "ignore")
        table = table.assign(**{target: written})
    row_count, table = len(table), with_known_classes(table, target)
    classes, trusted = _classes(table[target]), frozenset(features + labels)
    left_out = dict.fromkeys(annotations, "it describes the rows")
    if not features:
        free = [name for name in free if name != target]
        for name in free:
            if name not in trusted and (why := why_identifier(table[name], classes.array.codes)):
                left_out[name] = why
        features = [name for name in free if name not in left_out]
    for name in table.columns[table.dtypes == np.dtype(object)].intersection(features):
        if any(isinstance(cell, Nested) for cell in table[name].iloc[:1]):
            raise InputError(f"column {name!r} holds lists or records; leave it out with --ignore")
    if not features:
        reasons = "".join(
            f"; {name!r} needs --features, as {why}" for name, why in left_out.items()
        )
        raise InputError(f"no column is left to predict {target!r} from{reasons}")
    group = group or next(iter(annotations), None)
    is_text = target in table.attrs.get("text_columns", ())
    is_factor = table[target].dtype == "category" and not is_text
    return Roles(
        table,
        features,
        classes,
        None if weights is None else _weights(table[weights]),
        None if group is None else table[group],
        left_out,
        guess,
        trusted,
        ("ordinal" if classes.cat.ordered else "declared") if is_factor else "sorted",
        side,
        row_count - len(table),
    )


def checked_roles(data: Any) -> Roles:
    """Refuse a bare table in place of its roles."""
    if not isinstance(data, Roles):
        raise InputError(f"data must be what assign_roles returns, not a {type(data).__name__}")
    return data


def _names(given: Sequence[str] | str, table: pd.DataFrame) -> list[str]:
    """List names once each. One that is no column may be several, between commas."""
    names = map(str, [given] if isinstance(given, str) else given)
    parts = ([name] if name in table.columns else map(str.strip, name.split(",")) for name in names)
    return list(dict.fromkeys(chain.from_iterable(parts)))


def complete(column: pd.Series, role: str) -> pd.Series:
    """Return the column if it has no missing value."""
    if (missing := column.isna().to_numpy()).any():
        row = missing.argmax() + 1
        raise InputError(f"the {role} column {column.name!r} has a missing value in row {row}")
    return column


def with_known_classes(table: pd.DataFrame, target: str) -> pd.DataFrame:
    """Leave out a file's rows that have no class, as rpart and Weka do, if that is beyond doubt.

    In text and sheets, NA may be a class, and an empty cell may stand for the one above it.
    """
    known = table[target].notna().to_numpy()
    if known.all() or not known.any() or "reading" not in table.attrs:
        return table
    reading = Reading.from_json(table.attrs["reading"])
    if reading.heading is not None and not reading.missing:
        raise InputError(
            f"the target column {target!r} has a missing value in row {known.argmin() + 1};"
            " fill it in, or give --missing NA to leave out the rows without a class"
        )
    return table[known]


def unlabelled_remarks(count: int) -> list[str]:
    """Say how many rows `with_known_classes` left out, if any."""
    return [f"Left out {counted(count, 'further row')} without a class"] * bool(count)


def _likely_target(table: pd.DataFrame, free: list[str]) -> tuple[str, str | None]:
    if table.attrs.get("target") in free:
        return table.attrs["target"], None
    if free and _looks_like_classes(table[free[-1]]):
        return free[-1], "the last column"
    texts = [
        name for name in free if not is_numeric(table[name]) and _looks_like_classes(table[name])
    ]
    if len(texts) == 1:
        return texts[0], "the only column of labels"
    raise InputError(f"give --target; the columns are {', '.join(free):.300}")


def _looks_like_classes(column: pd.Series) -> bool:
    """Tell a likely target from measurements, ids and remarks."""
    if column.dtype.kind in "mM":
        return False
    few = 2 <= column.nunique() <= max(_FEW_CLASSES, len(column) / 5)
    return few and 2 * column.count() > len(column) and not _has_fractions(column)


def _has_fractions(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and bool((column.dropna() % 1).any())


def _classes(column: pd.Series) -> pd.Series:
    if _has_fractions(complete(column, "target")) and column.nunique() > _FEW_CLASSES:
        raise InputError(f"the target {column.name!r} holds measurements; a tree needs classes")
    if column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53)).all():
        column = column.astype(np.int64)
    return as_labels(column)


def _weights(column: pd.Series) -> pd.Series:
    if not is_numeric(complete(column, "weights")):
        raise InputError(f"the weights column {column.name!r} must hold numbers")
    weights = encode(column, Column(column.name))
    if (wrong := (weights < 0) | np.isinf(weights)).any():
        row = wrong.argmax() + 1
        raise InputError(f"the weight in row {row} of {column.name!r} is negative or infinite")
    return pd.Series(weights, name=column.name)
