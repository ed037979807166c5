"""A tree as tables: its rules, and the importance of its columns."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.text import label_text, quoted_if_unclear
from ported.model.arrays import LEFT, RIGHT
from ported.model.columns import Column
from ported.model.model import Model, as_model
from ported.views.measures import rule_measures
from ported.views.wording import level_set, level_sides, subject


class _Demand(NamedTuple):
    """What all the splits on a path ask of one column."""

    values: Any
    """A mask of the levels, or the bounds (above, at most), of which None is no bound."""
    or_missing: bool = True
    text: str = ""


def rules_table(model: Any) -> pd.DataFrame:
    """Return a row per leaf, indexed by its node: its rule, class, rows and measures.

    A rule's conditions are merged per column, and its thresholds are exact. `OrMissing` names the
    columns whose conditions a missing value meets too.
    """
    model = as_model(model)
    leaves, rules, or_missing = np.flatnonzero(model.tree.is_leaf), [], []
    names = [quoted_if_unclear(column.name, ',"') for column in model.columns]
    for demands in _demands_by_leaf(model):
        rules.append(" and ".join([each.text for each in demands.values()]) or "every row")
        or_missing.append(", ".join([names[j] for j, each in demands.items() if each.or_missing]))
    classes = dict(enumerate(model.classes))
    return pd.DataFrame(
        {
            "Rule": rules,
            "OrMissing": or_missing,
            "Class": list(map(classes.get, model.labels[leaves].tolist())),
            "Rows": model.tree.count[leaves],
            **rule_measures(model),
        },
        pd.Index(leaves, name="Node"),
    )


def importance_table(model: Any) -> pd.DataFrame:
    """Return each column's share of the impurity that the splits remove, the greatest first."""
    model = as_model(model)
    tested = model.tree.rules.column[~model.tree.is_leaf]
    table = {
        "Column": [column.name for column in model.columns],
        "Importance": model.importances(),
        "Splits": np.bincount(tested, minlength=len(model.columns)),
    }
    return pd.DataFrame(table).sort_values("Importance", ascending=False, kind="stable")


def _demands_by_leaf(model: Model) -> Iterator[dict[int, _Demand]]:
    rules, subjects = model.tree.rules, list(map(subject, model.columns))
    waiting: list[dict[int, _Demand]] = [{}]
    splits = zip(
        rules.column.tolist(), rules.threshold.tolist(), rules.missing.tolist(), strict=True
    )
    for node, (place, threshold, missing) in enumerate(splits):
        demands = waiting.pop()
        if place < 0:
            yield demands
            continue
        column, so_far = model.columns[place], demands.get(place, _Demand(None))
        sides: Any
        if column.levels is None:
            sides, write = _divided_bounds(so_far.values, threshold), _bounds_tests
        else:
            sides, write = _divided_levels(so_far.values, model, node), _level_tests
        for side in (RIGHT, LEFT):
            text = " and ".join(
                [f"{subjects[place]} {test}" for test in write(sides[side], column)]
            )
            demand = _Demand(sides[side], so_far.or_missing and missing == side, text)
            waiting.append(demands | {place: demand})


def _divided_bounds(bounds: Any, threshold: float) -> list[tuple[float | None, float]]:
    low, high = bounds or (None, math.inf)
    return [(low, min(high, threshold)), (threshold if low is None else max(low, threshold), high)]


def _divided_levels(mask: Array | None, model: Model, node: int) -> Array:
    rules = model.tree.rules
    sides = np.full(len(model.columns[rules.column[node]].levels or ()), rules.missing[node])
    for side, codes in enumerate(level_sides(model, node)):
        sides[codes] = side
    return (sides == [[LEFT], [RIGHT]]) & (True if mask is None else mask)


def _bounds_tests(bounds: Any, column: Column, /) -> list[str]:
    low, high = bounds
    if low is not None and low >= high:
        return ["is missing"]
    above = [] if low is None else [f"> {column.threshold_text(low)}"]
    return above + ([f"<= {column.threshold_text(high)}"] if high < math.inf else []) or [
        "is present"
    ]


def _level_tests(mask: Any, column: Column, /) -> list[str]:
    levels, codes = column.levels or (), np.flatnonzero(mask).tolist()
    if len(codes) in (0, len(levels)):
        return ["is present" if codes else "is missing"]
    if column.ordered and 1 < len(codes) == codes[-1] - codes[0] + 1:
        first, last = (quoted_if_unclear(label_text(levels[codes[i]])) for i in (0, -1))
        return [f">= {first}"] * (not mask[0]) + [f"<= {last}"] * (not mask[-1])
    if len(codes) > max(4, len(levels) / 2):
        return [f"not in {level_set(levels, np.flatnonzero(~mask).tolist())}"]
    return [f"in {level_set(levels, codes)}"]
