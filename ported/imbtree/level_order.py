"""The order in which R lines up a factor's levels."""

from itertools import pairwise

import numpy as np

from ported._base.arithmetic import extended_sum, ordered_sum
from ported._base.checks import Array


def level_keys(table: Array, bounds: Array, ranks: Array) -> Array:
    """Return a key per level of each node; see `ported.tree.levels.LevelKeys`."""
    if table.shape[1] <= 2:
        return table[:, -1] * (table.shape[1] - 1)  # joint-frequency-order
    keys = np.zeros(len(table))
    for first, last in pairwise(bounds.tolist()):
        if last - first > 1:
            levels = first + ranks[first:last].argsort()
            counts = table[levels]
            keys[levels] = _principal_scores(counts[:, counts.any(axis=0)])
    return keys


def _principal_scores(counts: Array) -> Array:
    totals = counts.sum(axis=1)
    profiles, shares = counts / totals[:, None], totals / totals.sum()
    centred = np.sqrt(shares)[:, None] * (profiles - extended_sum(profiles.T * shares))
    covariance = centred.T @ centred / (1 - extended_sum(shares * shares) or 1)
    # pca-order: LAPACK's sign is R's too, and decides which levels go left.
    axis = np.linalg.svd(covariance - covariance.mean(axis=0))[2][0]
    return ordered_sum(profiles * axis)
