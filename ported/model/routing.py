"""Sending rows down a tree."""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel, kernel_matrix, subroutine
from ported._base.threads import Workers
from ported.model.arrays import LEFT, RIGHT, Rules, Tree

LevelLists = tuple[Array, Array, Array, Array]

_ROWS_IN_STEP = 128
_CACHE_LINE = 64
_ROWS_WORTH_A_THREAD = 1 << 17
_ROWS_PER_CALL = 1 << 18  # Between calls, Python can notice Ctrl-C.


def level_lists_of(rules: Rules) -> LevelLists | None:
    if not len(rules.levels):
        return None  # Numba then compiles the kernels without the look-up.
    return rules.level_start, rules.level_count, rules.levels, rules.places


@subroutine
def side_of(
    value: float, rule: Any, threshold: Array, missing: Array, level_lists: LevelLists | None
) -> int:
    if level_lists is not None:
        starts, counts, levels, places = level_lists
        low, span = starts[rule], counts[rule]
        if span:
            while span > 1:
                half = span >> 1
                low += half * (levels[np.uint64(low + half)] <= value)
                span -= half
            if levels[low] != value:
                return missing[rule]
            return LEFT if places[low] < 0 else RIGHT
    return missing[rule] if value != value else int(value > threshold[rule])


def find_leaves(tree: Tree, X: Array, threads: int = 1) -> Array:
    """Return the node where each row's path ends: a leaf, or a node that stops a missing value."""
    X, rules = kernel_matrix(X), tree.rules
    ends = np.zeros(len(X), np.int64)
    if len(tree) > 1:
        rule = (tree.links, rules.threshold, rules.missing, level_lists_of(rules))
        step = max(_ROWS_WORTH_A_THREAD, min(_ROWS_PER_CALL, -(-len(X) // threads)))
        with Workers(threads) as workers:
            workers.map(
                lambda first: _descend(X, *rule, first, min(first + step, len(X)), ends),
                range(0, len(X), step),
            )
    return ends


@kernel
def _descend(
    X: Array,
    links: Array,
    threshold: Array,
    missing: Array,
    level_lists: LevelLists | None,
    first: int,
    last: int,
    ends: Array,
) -> None:
    """Walk many rows in step, without branches, so that their memory reads overlap."""
    rows, nodes = np.empty(_ROWS_IN_STEP, np.uint64), np.empty(_ROWS_IN_STEP, np.uint32)
    is_narrow = X.shape[1] * X.itemsize == X.strides[0] <= 4 * _CACHE_LINE
    for block in range(first, last, _ROWS_IN_STEP):
        count = min(_ROWS_IN_STEP, last - block)
        for i in range(count):
            rows[i], nodes[i] = block + i, 0
            # Short rows reach the cache soonest when read in order. The value is not used.
            for column in range(0, X.shape[1] * is_narrow, _CACHE_LINE // X.itemsize):
                ends[rows[i]] += X[rows[i], np.uint64(column)] > 0
        while count:
            kept = 0
            for i in range(count):
                row, node = rows[i], nodes[i]
                side = side_of(X[row, links[node, 3]], node, threshold, missing, level_lists)
                link = links[node, np.uint64(side)]
                rows[np.uint64(kept)] = row
                ends[row] = nodes[np.uint64(kept)] = link >> 1
                kept += link & 1
            count = kept
