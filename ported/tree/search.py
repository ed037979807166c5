"""The split search: list or screen the cuts, then have a learner score them exactly."""

from collections.abc import Callable, Iterator

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.criteria.shapes import Score
from ported.tree.cuts import Cuts, Scored
from ported.tree.frontier import Frontier
from ported.tree.presort import class_of, rank_of, row_of
from ported.tree.sample import Sample
from ported.tree.screen import Objective, Screen
from ported.tree.weighing import NodeWeights, RowWeights

Judge = Callable[[Cuts, Array, Array], Scored]
"""From cuts and their sides' class masses, to the cuts worth keeping and their scores."""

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
    ) -> Scored:
        """Show `judge` every cut that could be best, in batches, and return what it kept.

        `usable` is nodes by columns. The result is sorted by node, column and size.
        """
        weighed = self.row_weights.weigh(nodes)

        def judged(cuts: Cuts) -> list[Scored]:
            return [judge(*batch) for batch in self._batches(nodes, weighed, cuts)]

        if screened and self.screen is not None and self.screen.can_bound(objective):
            kept = judged(self.screen.contenders(nodes, usable, objective, per_column).cuts)
        else:
            rows, width = int(nodes.count.sum()), usable.shape[1]
            step = max(1, _MASSES_PER_BATCH // rows)
            listing = (nodes.entries, nodes.starts, nodes.stops, usable, objective.min_rows, rows)
            groups = nodes.workers.map(
                lambda first: judged(_list_cuts(*listing, first, min(first + step, width))),
                range(0, width, step),
            )
            kept = [each for group in groups for each in group]
        return kept[0] if len(kept) == 1 else Scored.join(kept).by_node()

    def _batches(
        self, nodes: Frontier, weighed: NodeWeights, cuts: Cuts
    ) -> Iterator[tuple[Cuts, Array, Array]]:
        """Yield cuts with the masses of their sides, cuts by classes; at least one batch."""
        class_count = nodes.sample.class_count
        step = max(1024, _MASSES_PER_BATCH // class_count)
        reached, running = np.full(3, -1), np.zeros(class_count, np.int64)
        given = (nodes.entries, nodes.starts, weighed.weights, weighed.totals, weighed.units)
        for first in range(0, max(len(cuts.node), 1), step):
            batch = cuts.take(slice(first, first + step))
            # Each class is contiguous, which makes sums over classes quick.
            sides = np.empty((2, class_count, len(batch.node)))
            _side_masses(*given, batch, reached, running, sides)
            if self._class_scale is not None:
                sides *= self._class_scale[:, None]
            yield batch, sides[0].T, sides[1].T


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
) -> Cuts:
    room = np.empty((3, row_count * (last - first)), np.int64)
    cuts = Cuts(room[0], room[1], room[2])
    count = np.uint64(0)
    for node in range(len(starts)):
        for column in range(first, last):
            if usable[node, column]:
                cells = entries[column, starts[node] : stops[node]]
                for size in range(min_rows, len(cells) - min_rows + 1):
                    cuts.node[count], cuts.column[count], cuts.size[count] = node, column, size
                    count += np.uint64(rank_of(cells[size - 1] ^ cells[size]) != 0)
    return Cuts(cuts.node[:count], cuts.column[:count], cuts.size[:count])


@kernel
def _side_masses(
    entries: Array,
    starts: Array,
    weights: Array | None,
    totals: Array,
    units: Array | None,
    cuts: Cuts,
    reached: Array,
    running: Array,
    sides: Array,
) -> None:
    """Fill `sides`, going on from the cut `reached`, whose left masses are `running`."""
    node, column, size = reached[0], reached[1], reached[2]
    for cut in range(len(cuts.node)):
        if cuts.node[cut] != node or cuts.column[cut] != column:
            node, column, size = cuts.node[cut], cuts.column[cut], 0
            for j in range(len(running)):
                running[j] = 0
        at, line = np.uint64(node), np.uint64(column)
        for i in range(np.uint64(starts[at] + size), np.uint64(starts[at] + cuts.size[cut])):
            entry = entries[line, i]
            running[class_of(entry)] += 1 if weights is None else weights[row_of(entry)]
        size, unit = cuts.size[cut], 1.0 if units is None else units[at]
        for j in range(len(running)):
            sides[0, j, cut] = running[j] * unit
            sides[1, j, cut] = (totals[at, j] - running[j]) * unit
    reached[0], reached[1], reached[2] = node, column, size
