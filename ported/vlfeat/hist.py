"""`vl_aibhist`: counts at every node of a merge tree."""

from typing import Any

import numpy as np

from ported._base.checks import Array, vector
from ported._base.compiled import kernel
from ported._base.errors import InputError
from ported.vlfeat.arguments import node_vector, numbers_between, option

_MOST_COUNT = np.iinfo(np.uint32).max


def vl_aibhist(parents: Any, data: Any, *options: str) -> Array:
    """Count each node number in `data` at its own node and at every ancestor.

    MATLAB: `H = VL_AIBHIST(PARENTS, DATA)` or `VL_AIBHIST(PARENTS, DATA, 'hist')`.

    With "hist", `data` holds the count of each leaf instead. The result is as long as `parents`,
    and the count of node k is `h[k - 1]`.
    """
    links = node_vector(parents, "parents")
    nodes = np.arange(1, len(links) + 1)
    astray = (links > len(links)) | ((links > 1) & (links < nodes))
    if astray.any():
        node = nodes[astray][0]
        raise InputError(
            f"parents is not a merge tree: node {node} has the parent {links[node - 1]},"
            f" which is neither 0, 1 nor from {node} to {len(links)}"
        )

    if [option(each, "option", "hist") for each in options]:
        given = vector(numbers_between(data, "data", 0, _MOST_COUNT), "data")
        leaves = (len(links) + 1) // 2
        if len(given) > leaves:
            raise InputError(f"data holds {len(given)} counts, but the tree has {leaves} leaves")
        counts = np.zeros(len(links), np.int64)
        counts[: len(given)] = given
    else:
        visited = numbers_between(data, "data", 1, len(links))
        counts = np.bincount(visited.ravel() - 1, minlength=len(links))

    _add_to_ancestors(links - 1, counts)
    if counts.max() > _MOST_COUNT:
        raise InputError(f"data adds up to {counts.max()} at one node, more than uint32 holds")
    return counts.astype(np.uint32)


@kernel
def _add_to_ancestors(parents: Array, counts: Array) -> None:
    for node in range(len(parents)):
        if parents[node] > node:  # Quirk self-link: a node that is its own parent ends the climb.
            counts[parents[node]] += counts[node]
