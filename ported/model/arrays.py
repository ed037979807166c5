"""A tree as flat arrays."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from operator import attrgetter
from typing import Any

import numpy as np

from ported._base.checks import Array

LEAF = -1
"""The `column`, `left` and `right` of a leaf."""

LEFT, RIGHT, STOP = 0, 1, 2
"""Where a node sends a missing value. STOP ends the row's path at that node."""

NO_NOTES = np.dtype("V0")
"""The record of a learner that keeps no notes on its nodes."""


_NO_LEVELS = np.empty(0, np.int64)


def spans(starts: Array, lengths: Array) -> Array:
    """Concatenate the index ranges with these starts and lengths."""
    offsets = np.cumsum(lengths) - lengths
    return np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())


def row_sums(table: Array) -> Array:
    """Return `table.sum(axis=1)`, which NumPy is slow at if there are many short rows."""
    if len(table) < 512 or not 1 < table.shape[1] < 8:  # From 8 on, it adds in another order.
        return table.sum(axis=1)
    return reduce(np.add, table.T)


def shares_of(masses: Array) -> Array:
    """Return each row of class masses as proportions; NaN for a row of no mass."""
    with np.errstate(all="ignore"):
        return masses / row_sums(masses)[:, None]


@dataclass(frozen=True, eq=False)
class Rules:
    """Split rules, one per node.

    A numeric rule sends `value <= threshold` left and `value > threshold` right. A categorical
    rule lists `level_count` level codes in `levels`, ascending; a level goes left if its entry in
    `places` is negative, and sorting by place gives the order in which levels were lined up.
    NaN, and a level that is not listed, go where `missing` says.
    """

    column: Array
    threshold: Array
    missing: Array
    level_count: Array
    levels: Array = field(default_factory=lambda: _NO_LEVELS)
    places: Array = field(default_factory=lambda: _NO_LEVELS)

    @staticmethod
    def numeric(column: Array, threshold: Array, missing: Array | int = STOP) -> Rules:
        """Return rules without levels."""
        count = len(column)
        return Rules(column, threshold, np.full(count, missing, np.int8), np.zeros(count, np.int64))

    @staticmethod
    def join(parts: list[Rules]) -> Rules:
        """Concatenate rules."""
        fields = map(attrgetter(*Rules.__dataclass_fields__), parts)
        return Rules(*map(np.concatenate, zip(*fields, strict=True)))

    @cached_property
    def level_start(self) -> Array:
        """Where each rule's part of `levels` and `places` begins."""
        return self.level_count.cumsum() - self.level_count

    def take(self, index: Array) -> Rules:
        """Return the rules at `index`."""
        counts = self.level_count[index]
        levels, places = self.levels, self.places
        if len(levels):
            listed = spans(self.level_start[index], counts)
            levels, places = levels[listed], places[listed]
        return Rules(
            self.column[index], self.threshold[index], self.missing[index], counts, levels, places
        )

    def level_sides(self, index: int) -> tuple[list[int], list[int]]:
        """Return the level codes that one rule sends left and right, as they were lined up."""
        listed = slice(self.level_start[index], self.level_start[index] + self.level_count[index])
        places = self.places[listed]
        levels = self.levels[listed][np.argsort(places)].tolist()
        left_count = int((places < 0).sum())
        return levels[:left_count], levels[left_count:]


NO_RULE = Rules.numeric(np.array([LEAF]), np.zeros(1))


@dataclass(frozen=True, eq=False)
class Tree:
    """A binary tree. Nodes are in pre-order: a node, its left subtree, its right subtree."""

    rules: Rules
    right: Array
    """Each node's right child, or LEAF. The left child is the next node."""
    count: Array
    """Training rows per node."""
    masses: Array
    """Nodes by classes: training rows of each class, or the sums of their weights."""
    notes: Any = None
    """A record per node, whose fields the learner handed from each split to its children."""

    def __len__(self) -> int:
        return len(self.right)

    @cached_property
    def mass(self) -> Array:
        """Each node's mass, over all classes."""
        return row_sums(self.masses)

    @cached_property
    def shares(self) -> Array:
        """Nodes by classes."""
        return shares_of(self.masses)

    @cached_property
    def is_leaf(self) -> Array:
        return self.right == LEAF

    @cached_property
    def left(self) -> Array:
        return np.where(self.is_leaf, LEAF, np.arange(1, len(self) + 1))

    @cached_property
    def parent(self) -> Array:
        """Each node's parent; -1 for the root."""
        parent = np.arange(-1, len(self) - 1)
        inner = np.flatnonzero(~self.is_leaf)
        parent[self.right[inner]] = inner
        return parent

    @cached_property
    def end(self) -> Array:
        """One past the last node of each node's subtree."""
        last = np.where(self.is_leaf, np.arange(len(self)), self.right)
        while not self.is_leaf[last].all():  # Each round doubles the distance covered.
            last = last[last]
        return last + 1

    @cached_property
    def depth(self) -> Array:
        """Each node's distance from the root."""
        return self._ancestors_among(np.arange(len(self)))

    @cached_property
    def tested(self) -> Array:
        """The columns that some split tests."""
        return np.bincount(self.rules.column + 1)[1:].nonzero()[0]

    @cached_property
    def path_of_zeros(self) -> Array:
        """The splits that a row of zeros meets, as far as the first by levels."""
        path, rules = [0], self.rules
        while not rules.level_count[node := path[-1]]:
            child = self.right[node] if rules.threshold[node] < 0 else node + 1
            if self.is_leaf[child]:
                break
            path.append(child)
        return np.array(path, np.uint32)

    @cached_property
    def links(self) -> Array:
        """What a walk needs of each inner node, side by side: a link per side, then the column.

        A link is twice the node that it leads to, plus 1 if the walk goes on from there.
        """
        onward = [2 * child + ~self.is_leaf[child] for child in (self.left, self.right)]
        return np.stack([*onward, 2 * np.arange(len(self)), self.rules.column], 1).astype(np.uint32)

    def survivors(self, collapse: Array) -> Array:
        """Return the nodes that remain when those marked in `collapse` become leaves."""
        return np.flatnonzero(self._ancestors_among(np.flatnonzero(collapse)) == 0)

    def pruned(self, collapse: Array) -> Tree:
        """Return the tree in which the nodes marked in `collapse` are leaves."""
        kept = self.survivors(collapse)
        leaf = (collapse | self.is_leaf)[kept]
        return replace(
            self,
            rules=Rules.join([self.rules, NO_RULE]).take(np.where(leaf, len(self), kept)),
            right=np.where(leaf, LEAF, np.searchsorted(kept, self.right[kept])),
            count=self.count[kept],
            masses=self.masses[kept],
            notes=None if self.notes is None else self.notes[kept],
        )

    def _ancestors_among(self, nodes: Array) -> Array:
        size = len(self) + 1
        steps = np.bincount(nodes + 1, minlength=size)
        return np.cumsum(steps - np.bincount(self.end[nodes], minlength=size))[:-1]
