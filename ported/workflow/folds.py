"""Dividing rows into folds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array, whole_number
from ported._base.errors import InputError
from ported._base.text import shown
from ported.learning.learner import Learner
from ported.learning.search import Fold, folds_of
from ported.workflow.roles import Roles, complete


@dataclass(frozen=True, eq=False)
class Folds:
    """A table's rows in folds, and how they came there."""

    parts: list[Fold]
    group: str | None = None
    origin: str | None = None
    """What gives the same folds in the learner's original."""

    def summary(self) -> dict[str, Any]:
        """Describe the folds in plain values."""
        return {"folds": len(self.parts), "group": self.group, "folds_by": self.origin}

    def title(self) -> str:
        """Name the cross-validation."""
        grouped = "" if self.group is None else f", keeping each {shown(self.group)} together"
        origin = "" if self.origin is None else f", by {self.origin}"
        return f"{len(self.parts)}-fold cross-validation{grouped}{origin}"


def divide(data: Roles, learner: Learner, folds: int | Array | Folds, seed: int = 0) -> Folds:
    """Make so many folds, the learner's own if it has any; or take each row's fold as given."""
    if isinstance(folds, Folds):
        return folds
    group = None if data.groups is None else complete(data.groups, "group").name
    if np.ndim(folds):
        numbers = pd.factorize(np.ravel(folds), sort=True)[0]
        if np.shape(folds) != data.target.shape or numbers.min() < 0 or numbers.max() < 1:
            raise InputError("folds must be a number, or each row's fold, with two folds or more")
        if data.groups is not None and _divides(numbers, data.groups):
            raise InputError(f"the folds divide a group of {group!r}")
        return Folds(folds_of(numbers), group)
    count = whole_number(folds, "folds", 2)
    numbers, origin = assign_folds(data, count, seed), None
    if group is None and (own := learner.own_folds(data.target, count, seed)):
        numbers, origin = own
    if len(parts := folds_of(numbers)) < 2:
        raise InputError(f"{origin} puts all rows in one fold; try another seed")
    return Folds(parts, group, origin)


def _divides(numbers: Array, groups: pd.Series) -> bool:
    return bool((pd.Series(numbers).groupby(groups.factorize()[0]).nunique() > 1).any())


def divide_again(data: Roles, learner: Learner, rows: Array, count: int, seed: int) -> Folds:
    """Divide some of the rows, which are numbered anew."""
    groups = None if data.groups is None else data.groups.iloc[rows]
    return divide(replace(data, target=data.target.iloc[rows], groups=groups), learner, count, seed)


def assign_folds(rows: Roles, fold_count: int, seed: int = 0) -> Array:
    """Return each row's fold. Classes are spread evenly, and no group is divided."""
    fold_count, seed = whole_number(fold_count, "folds", 2), whole_number(seed, "seed", 0)
    codes, chance = rows.target.array.codes, np.random.default_rng(seed)
    if rows.groups is None:
        if fold_count > len(codes):
            raise InputError(f"{fold_count} folds are more than the {len(codes)} rows")
        folds = np.empty(len(codes), np.int64)
        folds[np.lexsort((chance.random(len(codes)), codes))] = np.arange(len(codes)) % fold_count
        return folds

    groups, names = pd.factorize(complete(rows.groups, "group"))
    if fold_count > len(names):
        raise InputError(
            f"{fold_count} folds are more than the {len(names)} groups in {rows.groups.name!r}"
        )
    shares = np.zeros((len(names), codes.max() + 1))
    np.add.at(shares, (groups, codes), 1 / np.bincount(codes)[codes])
    held, folds = np.zeros((fold_count, shares.shape[1])), np.empty(len(names), np.int64)
    order = np.lexsort((chance.random(len(names)), -shares.sum(axis=1).round(12)))
    for turn, group in enumerate(order):
        # Largest first; once no fold is empty, to the one that has least of this group's classes.
        folds[group] = turn if turn < fold_count else (held @ shares[group]).argmin()
        held[folds[group]] += shares[group]
    return folds[groups]
