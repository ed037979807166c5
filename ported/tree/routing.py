"""Sending rows left and right, in training and in prediction."""

import numpy as np

from ported.checks import Array
from ported.compiled import kernel, subroutine
from ported.threads import Workers
from ported.tree.arrays import LEFT, RIGHT, STOP, Rules, Tree
from ported.tree.frontier import Frontier
from ported.tree.sample import kernel_matrix
from ported.tree.words import class_of, row_of

_LevelLists = tuple[Array, Array, Array, Array]

_ROWS_IN_STEP = 64
_ROWS_PER_CALL = 1 << 18  # Between calls, Python can notice Ctrl-C.


def _level_lists(rules: Rules) -> _LevelLists | None:
    if not len(rules.levels):
        return None  # Numba then compiles the kernels without the look-up.
    return rules.level_start, rules.level_count, rules.levels, rules.places


@subroutine
def _side(
    value: float, rule: int, threshold: Array, missing: Array, level_lists: _LevelLists | None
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
    given = (sample.X, sample.weights, nodes.words[-1], starts, stops)
    rule = (rules.column, rules.threshold, rules.missing, _level_lists(rules))
    nodes.workers.map(
        lambda part: _divide(*given, *rule, part.start, part.stop, sides, counts, masses),
        nodes.shares(len(index), 2),
    )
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
    first: int,
    last: int,
    sides: Array,
    counts: Array,
    masses: Array,
) -> None:
    for node in range(np.uint64(first), np.uint64(last)):
        right_count, tested = 0, np.uint64(column[node])
        for i in range(np.uint64(starts[node]), np.uint64(stops[node])):
            row = row_of(words[i])
            sides[row] = _side(X[row, tested], node, threshold, missing, level_lists) != LEFT
        # A second loop, as the first runs best when no address waits for a value from X.
        for i in range(np.uint64(starts[node]), np.uint64(stops[node])):
            row = row_of(words[i])
            right_count += sides[row]
            masses[node, sides[row], class_of(words[i])] += 1.0 if weights is None else weights[row]
        counts[node, LEFT] = stops[node] - starts[node] - right_count
        counts[node, RIGHT] = right_count


def find_leaves(tree: Tree, X: Array, threads: int = 1) -> Array:
    """Return the node where each row's path ends: a leaf, or a node that stops a missing value."""
    X, rules = kernel_matrix(X), tree.rules
    ends = np.zeros(len(X), np.int64)
    if len(tree) > 1:
        rule = (rules.column, rules.threshold, rules.missing, _level_lists(rules))
        step = max(4096, min(_ROWS_PER_CALL, -(-len(X) // threads)))
        with Workers(threads) as workers:
            workers.map(
                lambda first: _descend(
                    X, *rule, tree.right, first, min(first + step, len(X)), ends
                ),
                range(0, len(X), step),
            )
    return ends


@kernel
def _descend(
    X: Array,
    column: Array,
    threshold: Array,
    missing: Array,
    level_lists: _LevelLists | None,
    right: Array,
    first: int,
    last: int,
    ends: Array,
) -> None:
    """Walk many rows in step, without branches, so that their memory reads overlap."""
    walking = np.empty(_ROWS_IN_STEP, np.uint64)
    count, waiting = 0, first
    while count or waiting < last:
        while count < _ROWS_IN_STEP and waiting < last:
            walking[count] = waiting
            count, waiting = count + 1, waiting + 1
        kept = 0
        for i in range(count):
            row = walking[i]
            node = np.uint64(ends[row])
            side = _side(X[row, np.uint64(column[node])], node, threshold, missing, level_lists)
            step = (side == LEFT) + (side == RIGHT) * (right[node] - ends[row])
            reached = ends[row] + step
            ends[row] = reached
            walking[np.uint64(kept)] = row
            kept += (side != STOP) & (right[np.uint64(reached)] >= 0)
        count = kept
