"""Weights as whole numbers.

Sums of whole numbers are exact. So the two sides of a cut add up to their node, a class that
has left a side leaves no residue there, and no result depends on the order of the rows.
"""

import math
from dataclasses import dataclass

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.tree.frontier import Frontier
from ported.tree.presort import class_of, row_of


@dataclass(frozen=True, slots=True)
class NodeWeights:
    """The weights of a frontier's rows, as multiples of a unit per node."""

    weights: Array | None
    totals: Array
    """Nodes by classes."""
    units: Array | None
    """None, as `weights` is, if every row counts 1."""


class RowWeights:
    """Weighs the nodes of one fit."""

    def __init__(self, weights: Array | None, row_count: int) -> None:
        self._weights = weights
        self.total = row_count if weights is None else float(weights.sum())
        self.lightest = 1.0 if weights is None else float(weights.min())
        self.is_whole = weights is None or (self.total < 2**52 and not (weights % 1).any())
        self._multiples = None if weights is None else np.empty(row_count, np.int64)

    def weigh(self, nodes: Frontier) -> NodeWeights:
        """Weigh these nodes. Fractions are rounded to about 2^-52 of their node's total."""
        if self._weights is None or self._multiples is None:
            return NodeWeights(None, nodes.masses.astype(np.int64), None)
        totals, units = np.zeros(nodes.masses.shape, np.int64), np.ones(len(nodes))
        stretches = (nodes.entries[-1], nodes.starts, nodes.stops)
        _weigh(*stretches, self._weights, self.is_whole, self._multiples, totals, units)
        return NodeWeights(self._multiples, totals, units)


@kernel
def _weigh(
    entries: Array,
    starts: Array,
    stops: Array,
    weights: Array,
    is_whole: bool,
    multiples: Array,
    totals: Array,
    units: Array,
) -> None:
    for node in range(len(starts)):
        if not is_whole:
            total = 0.0
            for i in range(starts[node], stops[node]):
                total += float(weights[row_of(entries[i])])
            units[node] = math.ldexp(1.0, max(math.frexp(total)[1] - 52, -1074))
        for i in range(starts[node], stops[node]):
            row = row_of(entries[i])
            multiples[row] = max(1.0, np.rint(weights[row] / units[node]))
            totals[node, class_of(entries[i])] += multiples[row]
