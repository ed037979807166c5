"""The agglomeration."""

from typing import Any

import numpy as np

from ported.aib.hierarchy import Hierarchy
from ported.checks import Array, real_array
from ported.compiled import kernel
from ported.errors import InputError


def agglomerate(table: Any, n_jobs: int | None = None, name: str = "table") -> Hierarchy:
    """Merge the columns of a class-by-value table, least loss of information first."""
    counts = np.atleast_2d(real_array(table, name))
    if counts.ndim != 2 or not np.isfinite(counts).all() or (counts < 0).any():
        raise InputError(f"{name} must be a matrix of finite numbers, none negative")
    with np.errstate(over="ignore"):
        total = np.cumsum(counts.T)[-1] if counts.size else 0
    if not 0 < total < np.inf:
        raise InputError(f"{name} must have a positive, finite total")
    vectors = np.ascontiguousarray(counts.T / total)
    masses = np.cumsum(vectors, axis=1)[:, -1].copy()
    return Hierarchy(masses, *_merge_all(vectors, masses.copy()))


@kernel
def _merge_all(v: Array, m: Array) -> tuple[Array, Array, Array, Array]:
    count, classes = v.shape
    steps = (m > 0).sum() - 1
    merges, losses = np.zeros((steps, 2), np.int64), np.zeros(steps)
    information, orphans = np.zeros(steps + 1), np.zeros(steps, np.int64)
    q, t = v.sum(axis=0), np.zeros(count)
    node, partner, least = np.arange(count), np.full(count, -1), np.full(count, np.inf)
    orphan = m > 0
    for step in range(steps + 1):
        k = count - step
        for a in range(k):
            t[a] = 0.0
            for c in range(classes):
                if v[a, c] > 0:
                    t[a] += v[a, c] * np.log(v[a, c] / m[a])
                    information[step] += v[a, c] * (np.log(v[a, c] / m[a]) - np.log(q[c]))
            if orphan[a]:
                least[a] = np.inf
        if step == steps:
            break
        for a in np.flatnonzero(orphan[:k]):
            orphans[step] += 1
            for b in range(k):
                if b != a and m[b] > 0:
                    loss = (m[a] + m[b]) * np.log(m[a] + m[b]) + (t[a] + t[b])
                    for c in range(classes):
                        if v[a, c] + v[b, c] > 0:
                            loss -= (v[a, c] + v[b, c]) * np.log(v[a, c] + v[b, c])
                    if loss < least[a]:
                        least[a], partner[a] = loss, b
                    if loss < least[b]:
                        least[b], partner[b] = loss, a
        first = np.argmin(least[:k])
        i, j = min(first, partner[first]), max(first, partner[first])
        merges[step, 0], merges[step, 1], losses[step] = node[i], node[j], least[first]
        for c in range(classes):
            v[i, c] += v[j, c]
            v[j, c] = v[k - 1, c]
        m[i] += m[j]
        node[i] = count + step
        m[j], node[j], least[j], partner[j] = m[k - 1], node[k - 1], least[k - 1], partner[k - 1]
        for a in range(k - 1):
            orphan[a] = a == i or partner[a] == i or partner[a] == j
            if partner[a] == k - 1:
                partner[a] = j
    return merges, losses, information, orphans
