"""Dividing rows into folds."""

import numpy as np
import pandas as pd

from ported._base.checks import Array, whole_number
from ported._base.errors import InputError
from ported.workflow.roles import Roles, complete


def assign_folds(rows: Roles, fold_count: int, seed: int = 0) -> Array:
    """Return each row's fold. Classes are spread evenly, and no group is divided."""
    fold_count, seed = whole_number(fold_count, "folds", 2), whole_number(seed, "seed", 0)
    codes, chance = rows.target.array.codes, np.random.default_rng(seed)
    if rows.groups is None:
        if fold_count > len(codes):
            raise InputError(f"--cv {fold_count} is more than the {len(codes)} rows")
        folds = np.empty(len(codes), np.int64)
        folds[np.lexsort((chance.random(len(codes)), codes))] = np.arange(len(codes)) % fold_count
        return folds

    groups, names = pd.factorize(complete(rows.groups, "group"))
    if fold_count > len(names):
        raise InputError(
            f"--cv {fold_count} is more than the {len(names)} groups in {rows.groups.name!r}"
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
