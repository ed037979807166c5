"""`vl_aibcut`, `vl_aibcutpush` and `vl_aibcuthist`: cutting a merge tree, and using the cut."""

from typing import Any

import numpy as np

from ported._base.checks import Array, whole_number
from ported._base.errors import InputError
from ported.aib.hierarchy import highest_ancestors
from ported.vlfeat.arguments import node_vector, numbers_between, option
from ported.vlfeat.parents import root_and_leaves

_MOST_BINS = 100_000_000


def vl_aibcut(parents: Any, n: int) -> tuple[Array, Array, Array]:
    """Cut the tree from `vl_aib` into `n` clusters.

    MATLAB: `[CUT, MAP, SHORT] = VL_AIBCUT(PARENTS, N)`.

    Returns `cut`, the `n` nodes of the cut in rising order; `map`, which gives for each node in
    or below the cut its cluster, from 1 to `n`; and `short`, which gives for each node below the
    cut its ancestor in the cut, and for any other itself. Both hold 0 for null values. Nodes
    count from 1, so the cluster of node k is `map[k - 1]`.
    """
    links = node_vector(parents, "parents")
    root, leaves = root_and_leaves(links)
    nodes = np.arange(1, len(links) + 1)
    unused = nodes[links == 0]
    n = whole_number(n, "n", 1, len(leaves) + len(unused))

    last_node = root - n + 1 if n < len(leaves) else leaves[-1]
    in_cut = (nodes <= last_node) & ((links > last_node) | (nodes == root))
    # Quirks nulls-fill-cut and padding-fills-cut.
    in_cut[unused[: max(n - len(leaves), 0)] - 1] = True

    short = highest_ancestors(np.where((links > 1) & (links <= last_node), links - 1, -1)) + 1
    short[(links == 0) & ~in_cut] = 0
    clusters = np.where((nodes <= last_node) & (short > 0), np.cumsum(in_cut)[short - 1], 0)
    return nodes[in_cut], clusters, short


def vl_aibcutpush(map: Any, x: Any) -> Array:
    """Replace each node number in `x` by its cluster in the `map` from `vl_aibcut`.

    MATLAB: `Y = VL_AIBCUTPUSH(MAP, X)`. The result has the shape of `x`; null values give 0.
    """
    clusters = node_vector(map, "map")
    return np.asarray(clusters[numbers_between(x, "x", 1, len(clusters)) - 1])


def vl_aibcuthist(map: Any, x: Any, *options: str, nulls: str = "drop") -> Array:
    """Count the node numbers in `x` by their cluster in the `map` from `vl_aibcut`.

    MATLAB: `HIST = VL_AIBCUTHIST(MAP, X)` or `VL_AIBCUTHIST(MAP, X, 'Nulls', 'append')`.

    "Nulls" (or `nulls=`) says what becomes of data that map to 0: "drop" leaves them out,
    "first" adds them to the first bin, and "append" counts them in one more bin at the end.
    """
    if len(options) % 2:
        raise InputError("options must come in pairs, such as 'Nulls', 'append'")
    for name in options[::2]:
        option(name, "option", "Nulls")
    modes = [
        option(x, "value of Nulls", "drop", "first", "append") for x in (nulls, *options[1::2])
    ]

    clusters = node_vector(map, "map")
    if clusters.max() > _MOST_BINS:
        raise InputError(f"map holds {clusters.max()}, but the limit is {_MOST_BINS:,} bins")
    counts = np.bincount(vl_aibcutpush(clusters, x).ravel(), minlength=clusters.max() + 1)
    if modes[-1] == "append":
        return np.roll(counts, -1)
    if modes[-1] == "first":
        return np.append(counts[:2].sum(), counts[2:])
    return counts[1:]
