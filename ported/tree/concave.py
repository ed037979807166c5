"""Ruling out cuts for an impurity of which nothing is known but that it is concave.

Write F(m) for the impurity of class masses m, times their sum. F is concave, so:

- among rows of one class, no cut beats both ends (Fayyad and Irani 1992);
- F(a + b) >= F(a) + F(b). So a cut between two others costs at least the first one's left side,
  the second one's right side, and the rows between them if each class were apart.
"""

from functools import cached_property

import numpy as np

from ported._base.checks import Array
from ported.criteria.shapes import Impurity
from ported.tree.cuts import Cuts, Scored
from ported.tree.frontier import Frontier
from ported.tree.listing import Spans
from ported.tree.stretches import Stretches
from ported.tree.weighing import RowWeights

_SHORTEST_SAMPLED = 256
_ENTRIES_WORTH_SAMPLING = 8192
_MARGIN = 1e-9


class Concave:
    """Scores a few evenly spaced cuts, and keeps the spans between them that could do better."""

    def __init__(self, impurity: Impurity, class_count: int, weights: RowWeights) -> None:
        self._impurity, self._class_count = impurity, class_count
        self._skips_pure = weights.are_alike

    @cached_property
    def _when_pure(self) -> Array:
        return self._impurity(np.eye(self._class_count))

    def promising(self, nodes: Frontier, stretches: Stretches, spans: Spans) -> Spans:
        """Narrow the long spans to the runs of samples between which a cut could be best."""
        lengths = spans.high - spans.low
        is_long = lengths >= _SHORTEST_SAMPLED
        if lengths[is_long].sum() < _ENTRIES_WORTH_SAMPLING:
            return spans._replace(skips_pure=self._skips_pure)
        steps = np.sqrt(lengths[is_long]).astype(np.int64)
        sampled = Spans(spans.stretch[is_long], spans.low[is_long], spans.high[is_long], steps)
        cuts, (left, right, apart, scale) = sampled.judged(stretches, self._costs, nodes.workers)
        least, largest = np.full(len(nodes), np.inf), scale.max(initial=0)
        best = cuts.first_best(-(left + right), per_column=False)
        least[cuts.node[best]] = (left + right)[best]
        limit = (least + _MARGIN * largest * nodes.masses.sum(axis=1))[cuts.node]

        is_open = ~(left[:-1] + right[1:] + np.diff(apart) > limit[1:])  # NaN rules nothing out.
        is_open &= cuts.stretch[1:] == cuts.stretch[:-1]
        after, before = np.append(is_open, False), np.append(False, is_open)
        is_kept = after | before | ~(left + right > limit)
        firsts, lasts = (is_kept & ~before).nonzero()[0], (is_kept & ~after).nonzero()[0]
        starts = stretches.start[cuts.stretch[firsts]]
        stretch = np.append(cuts.stretch[firsts], spans.stretch[~is_long])
        low = np.append(starts + cuts.size[firsts] - 1, spans.low[~is_long])
        high = np.append(starts + cuts.size[lasts] + 1, spans.high[~is_long])
        order = stretch.argsort(kind="stable")
        return Spans(stretch[order], low[order], high[order], np.ones_like(low), self._skips_pure)

    def _costs(self, cuts: Cuts, left: Array, right: Array) -> Scored:
        """Return F of each side, F of the left one's classes apart, and the impurity's size."""
        if not len(left):
            return Scored(cuts, np.empty((4, 0)))
        left_mass, right_mass = left.sum(axis=1), right.sum(axis=1)
        on_left = self._impurity(left / left_mass[:, None])
        on_right = self._impurity(right / right_mass[:, None])
        size = np.abs(on_left) + np.abs(on_right) + np.abs(self._when_pure).max()
        costs = left_mass * on_left, right_mass * on_right, left @ self._when_pure
        return Scored(cuts, np.array([*costs, size]))
