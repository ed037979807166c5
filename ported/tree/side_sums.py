"""The sums of side columns on each side of a cut, for the split scores that ask for them."""

from typing import Any

import numpy as np

from ported._base.checks import Array, read_only
from ported._base.compiled import kernel
from ported.criteria.context import Side
from ported.criteria.shapes import Score, SplitScore
from ported.tree.cuts import Cuts
from ported.tree.entries import class_of, row_of
from ported.tree.frontier import Frontier
from ported.tree.sample import Sample


class SideSums:
    """Sums by class, in which a row counts as much as it does in the masses."""

    def __init__(self, sample: Sample, score: Score, class_scale: Array | None = None) -> None:
        self.columns: dict[Any, Array] = {}
        """The side columns times the rows' weights; none if the score does not ask."""
        if isinstance(score, SplitScore) and score.asks_for_sums:
            weights = np.ones(len(sample.classes)) if sample.weights is None else sample.weights
            weights = weights if class_scale is None else weights * class_scale[sample.classes]
            side = score.context.side or {}
            self.columns = {name: values * weights for name, values in side.items()}

    def of_cuts(self, nodes: Frontier, cuts: Cuts) -> dict[str, Any]:
        """Return what a score may ask for of cuts that are listed by node, column and size."""
        sums = {}
        for name, values in self.columns.items():
            sums[name] = np.empty((2, len(cuts.node), nodes.sample.class_count))
            _sum_sides(nodes.entries, nodes.starts, nodes.stops, values, cuts, sums[name])
        return cut_arguments(cuts.column, sums)


def cut_arguments(column: Array, sums: dict[Any, Any]) -> dict[str, Any]:
    """Turn the cuts' columns, and each side column's pair of sums, into a score's arguments."""
    if not sums:
        return {"column": read_only(column)}
    left, right = (Side({name: pair[side] for name, pair in sums.items()}) for side in (0, 1))
    return {"column": read_only(column), "left_sums": left, "right_sums": right}


@kernel
def _sum_sides(
    entries: Array, starts: Array, stops: Array, values: Array, cuts: Cuts, sums: Array
) -> None:
    """Add up each side from its own end, as a difference would leave residues in place of 0."""
    running, count = np.empty(sums.shape[2]), len(cuts.node)
    for side in range(2):
        node = column = reached = -1
        for turn in range(count):
            cut = count - 1 - turn if side else turn
            if cuts.node[cut] != node or cuts.column[cut] != column:
                node, column = cuts.node[cut], cuts.column[cut]
                reached = stops[node] if side else starts[node]
                running[:] = 0
            place = starts[node] + cuts.size[cut]
            for i in range(min(reached, place), max(reached, place)):
                running[class_of(entries[column, i])] += values[row_of(entries[column, i])]
            reached = place
            for j in range(len(running)):
                sums[side, cut, j] = running[j]
