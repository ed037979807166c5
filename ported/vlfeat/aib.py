"""`vl_aib`: the merge tree in VLFeat's layout."""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported.aib.engine import agglomerate
from ported.aib.hierarchy import Hierarchy
from ported.vlfeat.arguments import option


def vl_aib(
    Pcx: Any,
    *options: str,
    cluster_null: bool = False,
    verbose: bool = False,
    n_jobs: int | None = None,
) -> tuple[Array, Array]:
    """Merge feature values, two at a time, so as to lose the least information about the class.

    MATLAB: `[PARENTS, COST] = VL_AIB(PCX)` or `VL_AIB(PCX, 'ClusterNull')`.

    `Pcx` holds probabilities or counts, dense or SciPy sparse, with a row for each class and a
    column for each of M values. The values are nodes 1 to M, and merge s makes node M + s.

    Returns `parents` and `cost`. `parents[k - 1]` is the parent of node k; it is 1 for the root,
    and 0 for values of zero mass and for unused places at the end. `cost` is the mutual
    information in nats before any merge and after each one, then a NaN per value of zero mass.

    "ClusterNull" (or `cluster_null=True`) puts the values of zero mass into the tree as well.
    "Verbose" (or `verbose=True`) prints each merge. `n_jobs` limits the threads used, and never
    changes the result.
    """
    chosen = {option(each, "option", "ClusterNull", "Verbose") for each in options}
    cluster_null = cluster_null or "ClusterNull" in chosen
    tree = agglomerate(Pcx, n_jobs=n_jobs, name="Pcx")
    if verbose or "Verbose" in chosen:
        _print_merges(tree, cluster_null)

    values = len(tree.masses)
    nulls = np.flatnonzero(tree.masses == 0)
    merges = tree.merges
    if cluster_null and len(nulls):
        merges = _with_nulls(tree, nulls)
        cost = np.concatenate([np.full(len(nulls), tree.information[0]), tree.information])
    else:
        cost = np.concatenate([tree.information, np.full(len(nulls), np.nan)])

    parents = np.zeros(2 * values - 1, np.uint32)
    parents[merges] = np.arange(values + 1, values + 1 + len(merges))[:, None]
    # Departure lone-value: with nothing to merge, the one value that has mass is the root.
    parents[values + len(merges) - 1 if len(merges) else tree.masses.argmax()] = 1
    return parents, cost


def _with_nulls(tree: Hierarchy, nulls: Array) -> Array:
    """Return the merges with a chain of the null values before them (quirk null-host)."""
    values = len(tree.masses)
    host = tree.merges[0].max() if len(tree.merges) else tree.masses.argmax()
    links = values + np.arange(len(nulls))
    chain = np.column_stack([np.append(nulls[0], links[:-1]), np.append(nulls[1:], host)])
    real = np.where(tree.merges >= values, tree.merges + len(nulls), tree.merges)
    return np.concatenate([chain, np.where(real == host, links[-1], real)])


def _print_merges(tree: Hierarchy, cluster_null: bool) -> None:
    from scipy.special import entr

    print(f"vl_aib: clustering null probability variables: {'yes' if cluster_null else 'no'}")
    masses = tree.masses.tolist()
    entropy = entr(tree.masses).sum()
    for step, (a, b) in enumerate(tree.merges.tolist()):
        masses.append(masses[a] + masses[b])
        entropy += entr(masses[-1]) - entr(masses[a]) - entr(masses[b])
        print(
            f"aib: ({a:5d},{b:5d})={len(masses) - 1:5d} dE: {tree.losses[step]:10.3g}"
            f" I: {tree.information[step + 1]:6.4g} H: {max(entropy, 0):6.4g}"
            f" updt: {tree.orphans[step]:5d}"
        )
