"""Sending rows down a tree."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel, method
from ported._base.threads import Workers
from ported.model.arrays import LEFT, RIGHT, Rules, Tree
from ported.model.matrices import Matrix, last_at_most
from ported.model.row_blocks import ROWS_PER_BLOCK, blocks_of

_ROWS_WARMED_PER_STEP = 12
_ROWS_WORTH_A_THREAD = 1 << 17
_ROWS_PER_CALL = 1 << 18  # Between calls, Python can notice Ctrl-C.
_COLUMN = 3  # In a row of `Tree.links`.


class _NumberTests(NamedTuple):
    threshold: Array
    missing: Array

    @method
    def side(self, rule: Any, value: float) -> Any:
        return self.missing[rule] if value != value else int(value > self.threshold[rule])


class Tests(NamedTuple):
    """`Rules`, as kernels read them."""

    column: Array
    numbers: _NumberTests
    level_start: Array
    level_count: Array
    levels: Array
    places: Array

    @staticmethod
    def of(rules: Rules) -> Tests:
        starts = rules.level_start if len(rules.levels) else rules.level_count
        numbers = _NumberTests(rules.threshold, rules.missing)
        return Tests(rules.column, numbers, starts, rules.level_count, rules.levels, rules.places)

    @method
    def side(self, rule: Any, value: float) -> Any:
        low, span = self.level_start[rule], self.level_count[rule]
        if not span:
            return self.numbers.side(rule, value)
        low = last_at_most(self.levels, low, low + span, value)
        if self.levels[low] != value:
            return self.numbers.missing[rule]
        return LEFT if self.places[low] < 0 else RIGHT


def find_leaves(tree: Tree, X: Matrix, threads: int = 1) -> Array:
    """Return the node where each row's path ends: a leaf, or a node that stops a missing value."""
    rules, row_count = tree.rules, len(X)
    ends = np.zeros(row_count, np.int64)
    if len(tree) == 1:
        return ends
    tests = Tests.of(rules) if len(rules.levels) else _NumberTests(rules.threshold, rules.missing)

    def descend(first: int, last: int) -> None:
        _descend(blocks_of(X, tree), tree.links, tests, ends, first, last)

    if row_count <= _ROWS_WORTH_A_THREAD:
        descend(0, row_count)
        return ends
    step = max(_ROWS_WORTH_A_THREAD, min(_ROWS_PER_CALL, -(-row_count // threads)))
    with Workers(threads) as workers:
        firsts = range(0, row_count, step)
        workers.map(lambda first: descend(first, min(first + step, row_count)), firsts)
    return ends


@kernel
def _descend(X: Any, links: Array, tests: Any, ends: Array, first: int, last: int) -> None:
    """Walk many rows in step, without branches, so that their memory reads overlap."""
    rows, nodes = np.empty(ROWS_PER_BLOCK, np.uint64), np.empty(ROWS_PER_BLOCK, np.uint32)
    warmed = first
    for block in range(first, last, ROWS_PER_BLOCK):
        count = min(ROWS_PER_BLOCK, last - block)
        X.warm(warmed, block + count)
        warmed, next_end = block + count, min(block + 2 * ROWS_PER_BLOCK, last)
        for i in range(count):
            rows[i], nodes[i] = block + i, X.enter(block + i)
        while count:
            kept, ahead = 0, min(warmed + _ROWS_WARMED_PER_STEP, next_end)
            X.warm(warmed, ahead)  # The next block arrives while this one is walked.
            warmed = ahead
            for i in range(count):
                row, node = rows[i], nodes[i]
                link = links[node, np.uint64(tests.side(node, X.at(row, links[node, _COLUMN])))]
                rows[np.uint64(kept)] = row
                ends[row] = nodes[np.uint64(kept)] = link >> 1
                kept += link & 1
            count = kept
        X.leave(block, min(block + ROWS_PER_BLOCK, last))
