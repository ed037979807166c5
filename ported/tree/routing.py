"""Sending rows left and right, in training and in prediction."""

from typing import Any

import numpy as np

from ported.checks import Array
from ported.compiled import kernel, subroutine
from ported.threads import Workers
from ported.tree.arrays import LEFT, RIGHT, Rules, Tree
from ported.tree.frontier import Frontier
from ported.tree.sample import kernel_matrix
from ported.tree.words import class_of, is_missing, rank_of, row_of

_LevelLists = tuple[Array, Array, Array, Array]

_ROWS_IN_STEP = 128
_CACHE_LINE = 64
_ROWS_WORTH_A_THREAD = 1 << 17
_ROWS_PER_CALL = 1 << 18  # Between calls, Python can notice Ctrl-C.


def _level_lists(rules: Rules) -> _LevelLists | None:
    if not len(rules.levels):
        return None  # Numba then compiles the kernels without the look-up.
    return rules.level_start, rules.level_count, rules.levels, rules.places


@subroutine
def _side(
    value: float, rule: Any, threshold: Array, missing: Array, level_lists: _LevelLists | None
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


def divide(nodes: Frontier, index: Array, rules: Rules, sides: Array) -> tuple[Array, Array]:
    """Apply a rule to each node at `index` and note each row's side in `sides`.

    Returns the children's row counts, nodes by 2, and masses, nodes by 2 by classes.
    """
    sample, starts, stops = nodes.sample, nodes.starts[index], nodes.stops[index]
    counts = np.zeros((len(index), 2), np.int64)
    masses = np.zeros((len(index), 2, sample.class_count))
    given = (sample.X, sample.weights, nodes.words, starts, stops)
    rule = (rules.column, rules.threshold, rules.missing, _level_lists(rules))
    _divide(*given, *rule, sides, counts, masses)
    return counts, masses


@kernel
def _divide(
    X: Array,
    weights: Array | None,
    words: Array,
    starts: Array,
    stops: Array,
    column: Array,
    threshold: Array,
    missing: Array,
    level_lists: _LevelLists | None,
    sides: Array,
    counts: Array,
    masses: Array,
) -> None:
    is_sorted, in_order = len(words) > 1, words[-1]
    for node in range(len(starts)):
        at, stop, tested = starts[node], stops[node], column[node]
        cells, right_count = words[tested if is_sorted else 0], 0
        # Reading X is slow. In a sorted column, few values tell the sides of all.
        is_monotone = is_sorted and (level_lists is None or level_lists[1][node] == 0)
        while at < stop:
            side = _side(X[row_of(cells[at]), tested], node, threshold, missing, level_lists)
            last, beyond = at, stop if is_monotone and not is_missing(cells[at]) else at
            while beyond - last > 1:
                middle = (last + beyond) >> 1
                value = X[row_of(cells[middle]), tested]
                if value == value and (value > threshold[node]) == side:
                    last = middle
                else:
                    beyond = middle
            while is_sorted and last + 1 < stop and rank_of(cells[last + 1] ^ cells[at]) == 0:
                last += 1
            for i in range(np.uint64(at), np.uint64(last + 1)):
                sides[row_of(cells[i])] = side != LEFT
            at, right_count = last + 1, right_count + (side != LEFT) * (last + 1 - at)
        for i in range(np.uint64(starts[node]), np.uint64(stop)):
            row = row_of(in_order[i])
            masses[node, sides[row], class_of(in_order[i])] += (
                1.0 if weights is None else weights[row]
            )
        counts[node, LEFT], counts[node, RIGHT] = stop - starts[node] - right_count, right_count


def find_leaves(tree: Tree, X: Array, threads: int = 1) -> Array:
    """Return the node where each row's path ends: a leaf, or a node that stops a missing value."""
    X, rules = kernel_matrix(X), tree.rules
    ends = np.zeros(len(X), np.int64)
    if len(tree) > 1:
        rule = (tree.links, rules.threshold, rules.missing, _level_lists(rules))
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
    level_lists: _LevelLists | None,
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
                side = _side(X[row, links[node, 3]], node, threshold, missing, level_lists)
                link = links[node, np.uint64(side)]
                rows[np.uint64(kept)] = row
                ends[row] = nodes[np.uint64(kept)] = link >> 1
                kept += link & 1
            count = kept
