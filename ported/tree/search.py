"""The split search: list or screen the cuts, then have a learner score them exactly.

A set of cuts is an array of three lines: node, column, and rows on the left in sorted order.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.criteria.shapes import Score
from ported.tree.frontier import Frontier
from ported.tree.presort import class_of, rank_of, row_of
from ported.tree.sample import Sample
from ported.tree.screen import Objective, Screen
from ported.tree.weighing import NodeWeights, RowWeights

Judge = Callable[[Array, Array, Array], tuple[Array, Array]]
"""From cuts and their sides' class masses, to the cuts worth keeping and lines of their scores."""

_MASSES_PER_BATCH = 1 << 16  # Keeps NumPy's temporaries in cache.


class Search:
    """Searches the nodes of one fit with one score."""

    def __init__(self, sample: Sample, score: Score, class_scale: Array | None = None) -> None:
        """`class_scale` multiplies each class's mass; the sample then has no weights."""
        row_count = len(sample.X)
        self.row_weights = row_weights = RowWeights(sample.weights, row_count)
        self._class_scale = class_scale
        if class_scale is not None:
            row_weights = RowWeights(class_scale[sample.classes], row_count)
        self.screen = Screen.make(score.screen_form(), row_weights, row_count, sample.class_count)

    def run(
        self,
        nodes: Frontier,
        usable: Array,
        objective: Objective,
        judge: Judge,
        per_column: bool = False,
        screened: bool = True,
    ) -> tuple[Array, Array]:
        """Show `judge` every cut that could be best, in batches, and return what it kept.

        `usable` is nodes by columns. The result is sorted by node, column and size.
        """
        weighed = self.row_weights.weigh(nodes)

        def judged(cuts: Array) -> list[tuple[Array, Array]]:
            return [judge(*batch) for batch in self._batches(nodes, weighed, cuts)]

        if screened and self.screen is not None and self.screen.can_bound(objective):
            kept = judged(self.screen.contenders(nodes, usable, objective, per_column)[0])
        else:
            rows, width = int(nodes.count.sum()), usable.shape[1]
            step = max(1, _MASSES_PER_BATCH // rows)
            listing = (nodes.entries, nodes.starts, nodes.stops, usable, objective.min_rows, rows)
            groups = nodes.workers.map(
                lambda first: judged(_list_cuts(*listing, first, min(first + step, width))),
                range(0, width, step),
            )
            kept = [each for group in groups for each in group]
        if len(kept) == 1:
            return kept[0]
        cuts, scores = (np.concatenate(part, axis=1) for part in zip(*kept, strict=True))
        order = np.argsort(cuts[0], kind="stable")
        return cuts[:, order], scores[:, order]

    def _batches(
        self, nodes: Frontier, weighed: NodeWeights, cuts: Array
    ) -> Iterator[tuple[Array, Array, Array]]:
        """Yield cuts with the masses of their sides, cuts by classes; at least one batch."""
        class_count = nodes.sample.class_count
        step = max(1024, _MASSES_PER_BATCH // class_count)
        reached, running = np.full(3, -1), np.zeros(class_count, np.int64)
        given = (nodes.entries, nodes.starts, weighed.weights, weighed.totals, weighed.units)
        for first in range(0, max(cuts.shape[1], 1), step):
            batch = np.ascontiguousarray(cuts[:, first : first + step])
            # Each class is contiguous, which makes sums over classes quick.
            sides = np.empty((2, class_count, batch.shape[1]))
            _side_masses(*given, batch, reached, running, sides)
            if self._class_scale is not None:
                sides *= self._class_scale[:, None]
            yield batch, sides[0].T, sides[1].T


def group_starts(cuts: Array, per_column: bool) -> Array:
    """Return where each node's cuts begin, or each node's in each column."""
    begins = np.empty(cuts.shape[1], bool)
    begins[:1] = True
    np.not_equal(cuts[0, 1:], cuts[0, :-1], out=begins[1:])
    if per_column:
        begins[1:] |= cuts[1, 1:] != cuts[1, :-1]
    return begins.nonzero()[0]


@kernel
def first_best(starts: Array, scores: Array, penalties: Array) -> Array:
    """Pick in each group the greatest score, then the least penalty, then the first. NaN wins."""
    best = starts.copy()
    for group in range(len(starts)):
        stop = starts[group + 1] if group + 1 < len(starts) else len(scores)
        top, least = scores[starts[group]], penalties[starts[group]]
        for i in range(np.uint64(starts[group] + 1), np.uint64(stop)):
            if scores[i] < top or top != top or (scores[i] == top and penalties[i] >= least):
                continue
            best[group], top, least = i, scores[i], penalties[i]
    return best


@kernel
def _list_cuts(
    entries: Array,
    starts: Array,
    stops: Array,
    usable: Array,
    min_rows: int,
    row_count: int,
    first: int,
    last: int,
) -> Array:
    cuts = np.empty((3, row_count * (last - first)), np.int64)
    count = np.uint64(0)
    for node in range(len(starts)):
        for column in range(first, last):
            if usable[node, column]:
                cells = entries[column, starts[node] : stops[node]]
                for size in range(min_rows, len(cells) - min_rows + 1):
                    cuts[0, count], cuts[1, count], cuts[2, count] = node, column, size
                    count += np.uint64(rank_of(cells[size - 1] ^ cells[size]) != 0)
    return cuts[:, :count]


@kernel
def _side_masses(
    entries: Array,
    starts: Array,
    weights: Array | None,
    totals: Array,
    units: Array | None,
    cuts: Array,
    reached: Array,
    running: Array,
    sides: Array,
) -> None:
    """Fill `sides`, going on from the cut `reached`, whose left masses are `running`."""
    node, column, size = reached[0], reached[1], reached[2]
    for cut in range(cuts.shape[1]):
        if cuts[0, cut] != node or cuts[1, cut] != column:
            node, column, size = cuts[0, cut], cuts[1, cut], 0
            for j in range(len(running)):
                running[j] = 0
        at, line = np.uint64(node), np.uint64(column)
        for i in range(np.uint64(starts[at] + size), np.uint64(starts[at] + cuts[2, cut])):
            entry = entries[line, i]
            running[class_of(entry)] += 1 if weights is None else weights[row_of(entry)]
        size, unit = cuts[2, cut], 1.0 if units is None else units[at]
        for j in range(len(running)):
            sides[0, j, cut] = running[j] * unit
            sides[1, j, cut] = (totals[at, j] - running[j]) * unit
    reached[0], reached[1], reached[2] = node, column, size
