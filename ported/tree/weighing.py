"""Weights as whole numbers.

Sums of whole numbers are exact. So the two sides of a cut add up to their node, a class that
has left a side leaves no residue there, and no result depends on the order of the rows.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel
from ported.tree.entries import class_of, row_of
from ported.tree.sample import Sample, are_whole

if TYPE_CHECKING:
    from ported.tree.frontier import Frontier

NO_WEIGHTS = np.empty(0, np.int64)
"""Stands for a weight of 1 on every row. None would make Numba compile each kernel twice."""
_WIDEST_SPREAD = 2**30


class NodeWeights(NamedTuple):
    """The weights of a frontier's rows, as multiples of a unit per node."""

    weights: Array
    totals: Array
    """Nodes by classes."""
    units: Array


class RowWeights:
    """Weighs the nodes of one fit."""

    def __init__(self, sample: Sample, class_scale: Array | None = None) -> None:
        """`class_scale` multiplies each class's mass; the sample then has no weights."""
        row_count, weights = len(sample.X), sample.weights
        if class_scale is not None:
            weights = class_scale[sample.classes]
        self.total, self.lightest = float(row_count), 1.0
        self._weights, self._multiples, self.is_whole = weights, NO_WEIGHTS, True
        if weights is not None:
            counted = weights if sample.rows is None else weights[sample.rows]
            self.total, self.lightest = float(counted.sum()), float(counted.min())
            self.is_whole = sample.has_whole_weights if class_scale is None else are_whole(weights)
            self._multiples = (weights if self.is_whole else np.zeros(row_count)).astype(np.int64)
        self._matches_masses = self.is_whole and class_scale is None

    @property
    def are_alike(self) -> bool:
        """Tell whether every row is heavy enough to break a tie when it changes sides."""
        return self.total <= _WIDEST_SPREAD * self.lightest

    def weigh(self, nodes: Frontier) -> NodeWeights:
        """Weigh these nodes. Fractions are rounded to about 2^-52 of their node's total."""
        units = np.empty(len(nodes.starts))
        units.fill(1)
        if self._weights is None or self._matches_masses:
            return NodeWeights(self._multiples, nodes.masses.astype(np.int64), units)
        weighed = NodeWeights(self._multiples, np.zeros(nodes.masses.shape, np.int64), units)
        stretches = (nodes.entries[-1], nodes.starts, nodes.stops)
        _weigh(*stretches, self._weights, self.is_whole, weighed)
        return weighed


@bare_kernel
def _weigh(
    rows: Array, starts: Array, stops: Array, weights: Array, is_whole: bool, weighed: NodeWeights
) -> None:
    for node in range(len(starts)):
        if not is_whole:
            total = 0.0
            for i in range(starts[node], stops[node]):
                total += weights[row_of(rows[i])]
            weighed.units[node] = math.ldexp(1.0, max(math.frexp(total)[1] - 52, -1074))
        for i in range(starts[node], stops[node]):
            row = row_of(rows[i])
            weighed.weights[row] = max(1.0, np.rint(weights[row] / weighed.units[node]))
            weighed.totals[node, class_of(rows[i])] += weighed.weights[row]
