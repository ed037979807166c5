"""Cuts: the places where a node's part of a sorted column could be split."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel


class Cuts(NamedTuple):
    """Each field has an item per cut. A search lists them by node, then column, then size."""

    node: Array
    """An index into the frontier."""
    column: Array
    size: Array
    """Entries on the left. Unless the table is sparse or tallied, those are rows."""
    stretch: Array
    """An index into the stretches that were searched."""

    @staticmethod
    def unsearched(node: Array, column: Array, size: Array) -> Cuts:
        """Return cuts that come from no stretch."""
        return Cuts(node, column, size, np.full(len(node), -1))

    def take(self, index: Any) -> Cuts:
        return Cuts(self.node[index], self.column[index], self.size[index], self.stretch[index])

    def first_best(self, scores: Array, per_column: bool, penalties: Array | None = None) -> Array:
        """Pick a cut in each node, or in each node's each column. A score of NaN wins.

        The greatest score decides, then the least penalty, then the order.
        """
        best, columns = np.empty(len(scores), np.int64), self.column if per_column else self.node
        penalties = scores if penalties is None else penalties
        return best[: _first_best(self.node, columns, scores, penalties, best)]


class Scored(NamedTuple):
    """Cuts and their scores."""

    cuts: Cuts
    scores: Array
    """The last axis has an item per cut."""

    @staticmethod
    def join(parts: Sequence[Scored]) -> Scored:
        if len(parts) == 1:
            return parts[0]
        cuts, scores = zip(*parts, strict=True)
        fields = map(np.concatenate, zip(*cuts, strict=True))
        return Scored(Cuts(*fields), np.concatenate(scores, axis=-1))

    def take(self, index: Array) -> Scored:
        return Scored(self.cuts.take(index), self.scores[..., index])

    def by_node(self) -> Scored:
        return self.take(np.argsort(self.cuts.node, kind="stable"))

    def best(self, per_column: bool) -> Scored:
        """Keep the first best cut of each node, or of each node's each column."""
        return self.take(self.cuts.first_best(self.scores, per_column))


@bare_kernel
def _first_best(node: Array, column: Array, scores: Array, penalties: Array, best: Array) -> int:
    count, top, least = 0, 0.0, 0.0
    for i in range(len(scores)):
        if i == 0 or node[i] != node[i - 1] or column[i] != column[i - 1]:
            count += 1
        elif scores[i] < top or top != top or (scores[i] == top and penalties[i] >= least):
            continue
        best[count - 1], top, least = i, scores[i], penalties[i]
    return count
