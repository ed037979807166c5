"""The result of an agglomeration, and the ways to cut it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ported._base.checks import Array, number, whole_number
from ported._base.errors import InputError

if TYPE_CHECKING:
    from ported._base.figures import Picture

# In nats. A merge that loses nothing on paper may seem to lose this much, through rounding.
_NEGLIGIBLE = 1e-13


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """A merge tree over the M columns of a class-by-value table.

    The values are nodes 0 to M - 1, and merge s makes node M + s. The L values that have any mass
    are the leaves; the others never merge.
    """

    masses: Array  # Each value's share of the table's total.
    merges: Array  # L - 1 pairs of nodes.
    information: Array  # About the class, in nats: before any merge, then after each.
    losses: Array  # Each merge's loss, with the rounding that decided its turn.
    orphans: Array  # How many clusters chose a new partner before each merge.
    names: Array | None = None  # Of the values.

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self.leaves):,} values, {self.information[0]:.4g} nats>"

    @property
    def leaves(self) -> Array:
        """The values that have mass, in rising order."""
        return np.flatnonzero(self.masses)

    @property
    def shares(self) -> Array:
        """The share of the information kept by 1, 2, ... L clusters."""
        kept = self.information[::-1]
        lossless = kept >= kept[-1] - _NEGLIGIBLE
        return np.divide(kept, kept[-1], out=np.ones(len(kept)), where=~lossless)

    def clusters_for(self, share: float) -> int:
        """Return the fewest clusters that keep at least this share of the information."""
        wanted = number(share, "share", 0, 1) * self.information[0]
        return int(np.argmax(self.information[::-1] >= wanted - _NEGLIGIBLE)) + 1

    def labels(self, n_clusters: int) -> Array:
        """Return each value's cluster, from 0 to `n_clusters - 1`, or -1 if it has no mass.

        Clusters are numbered in the order of their nodes.
        """
        values, leaves = len(self.masses), self.leaves
        made = len(leaves) - whole_number(n_clusters, "n_clusters", 1, len(leaves))
        parents = np.full(values + made, -1)
        parents[self.merges[:made]] = np.arange(values, values + made)[:, None]
        labels = np.full(values, -1)
        labels[leaves] = np.unique(highest_ancestors(parents)[leaves], return_inverse=True)[1]
        return labels

    def members(self, n_clusters: int, names: Iterable[Any] | None = None) -> list[list[Any]]:
        """Return the names in each cluster, heaviest first, in the order of `labels`.

        `names` has an entry per value. It defaults to the table's own, or else to column numbers.
        """
        labels, leaves = self.labels(n_clusters), self.leaves
        order = leaves[np.lexsort((-self.masses[leaves], labels[leaves]))]
        named, ends = self.value_names(names), np.bincount(labels[leaves]).cumsum()
        return [named[cluster].tolist() for cluster in np.split(order, ends[:-1])]

    def linkage(self) -> Array:
        """Return SciPy's linkage matrix. Its observations are `leaves`, in that order."""
        return linkage_matrix(self.leaves, self.merges, self.information, len(self.masses))

    def plot(self, n_clusters: int | None = None, names: Iterable[Any] | None = None) -> Picture:
        """Draw the top of the tree, and the information against the number of clusters.

        A cut into `n_clusters` is marked on both. Needs Matplotlib.
        """
        from ported.aib.plot import draw

        return draw(self, n_clusters, self.value_names(names))

    def value_names(self, names: Iterable[Any] | None = None) -> Array:
        """Return `names` once checked, or else the table's own, or else the column numbers."""
        if names is None:
            return np.arange(len(self.masses)) if self.names is None else self.names
        if isinstance(names, str | dict | set) or not isinstance(names, Iterable):
            raise InputError(f"names must be a list in column order, not {type(names).__name__}")
        named = np.fromiter(names.tolist() if isinstance(names, np.ndarray) else names, object)
        if len(named) != len(self.masses):
            raise InputError(f"names has {len(named)} entries, for {len(self.masses)} values")
        return named


def highest_ancestors(parents: Array) -> Array:
    """Return the root above each node of a forest, in which roots have a negative parent."""
    reached = np.where(parents < 0, np.arange(len(parents)), parents)
    while not np.array_equal(further := reached[reached], reached):
        reached = further
    return reached


def linkage_matrix(leaves: Array, merges: Array, information: Array, values: int) -> Array:
    """Return SciPy's form of a tree. A merge's height is all the information lost so far."""
    steps = np.arange(len(merges))
    if not len(merges):
        raise InputError("a linkage matrix needs at least two values with mass")
    pairs = np.where(merges < values, leaves.searchsorted(merges), merges - values + len(leaves))
    sizes = [1] * len(leaves)
    for a, b in pairs.tolist():
        sizes.append(sizes[a] + sizes[b])
    # SciPy cannot cut between equal heights, so each is at least the next double above the last.
    bits = (np.maximum(information[0] - information[1:], 0) + 0.0).view(np.int64)
    heights = (np.maximum.accumulate(bits - steps) + steps).view(np.float64)
    return np.column_stack([np.sort(pairs, axis=1), heights, sizes[len(leaves) :]])
