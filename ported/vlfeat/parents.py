"""Reading VLFeat's `parents` as a merge tree."""

from typing import Any

import numpy as np

from ported._base.checks import Array, real_array, vector
from ported._base.errors import InputError
from ported.aib.hierarchy import linkage_matrix
from ported.vlfeat.arguments import node_vector


def to_linkage(parents: Any, cost: Any) -> Array:
    """Turn the results of `vl_aib` into a matrix for `scipy.cluster.hierarchy`.

    Its observations are the values whose parent is not 0, in their order. A merge's height is the
    information lost up to and including it.
    """
    links = node_vector(parents, "parents")
    _, leaves = root_and_leaves(links)
    information = vector(real_array(cost, "cost"), "cost")
    values = (len(links) + 1) // 2
    if len(information) != values:
        raise InputError(f"cost has {len(information)} entries, but the tree has {values} values")
    information = information[: len(leaves)]
    if not np.isfinite(information).all():
        raise InputError(f"cost must start with {len(leaves)} finite numbers")
    children = np.flatnonzero(links > 1)
    merges = children[links[children].argsort()].reshape(-1, 2)
    return linkage_matrix(leaves - 1, merges, information, values)


def root_and_leaves(links: Array) -> tuple[int, Array]:
    """Return those nodes, having checked that `links` is a tree as `vl_aib` makes them."""

    def refuse(cause: str) -> InputError:
        return InputError(f"parents is not a merge tree: {cause}")

    if len(links) % 2 == 0:
        raise refuse(f"its length is {len(links)}, but M values make 2M - 1 places")
    roots = np.flatnonzero(links == 1) + 1
    if len(roots) != 1:
        raise refuse(f"one node, the root, must have the parent 1, but {len(roots)} have")
    root, values = int(roots[0]), (len(links) + 1) // 2

    nodes = np.arange(1, len(links) + 1)
    astray = (links > 1) & ((links <= np.maximum(nodes, values)) | (links > root))
    if astray.any():
        node = nodes[astray][0]
        raise refuse(
            f"node {node} has the parent {links[node - 1]}, which is not a later merge up to"
            f" the root, {root}"
        )
    children = np.bincount(links, minlength=root + 1)
    for node in values + 1 + np.flatnonzero(children[values + 1 :] != 2)[:1]:
        raise refuse(f"node {node} must have 2 children, but has {children[node]}")
    for node in values + 1 + np.flatnonzero(links[values:root] == 0)[:1]:
        raise refuse(f"node {node} has children but no parent")
    return root, np.flatnonzero(links[:values]) + 1
