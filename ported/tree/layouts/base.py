"""What every layout offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from ported._base.threads import Workers
from ported.tree.entries import row_entries
from ported.tree.sample import Sample

if TYPE_CHECKING:
    from ported._base.checks import Array
    from ported.tree.column_choice import Draw
    from ported.tree.frontier import Frontier
    from ported.tree.stretches import Stretches
    from ported.tree.weighing import NodeWeights


class Layout(ABC):
    """A table, kept so that nodes can read their stretches. All layouts give the same trees."""

    may_have_gaps = True

    def __init__(self, sample: Sample, workers: Workers, sorted_lines: int = 0) -> None:
        rows = row_entries(sample.classes, sample.rows)
        self.entries = np.empty((sorted_lines + 1, len(rows)), np.int64)
        """Lines that the frontier keeps partitioned. The last is the frontier's list of rows."""
        self.entries[-1] = rows
        self.cells: Any = sample.cells
        """The quickest way to a row's value."""
        self.values: Any = sample.cells
        """The way to an entry's value: by its row, or if tallied by its rank."""

    @abstractmethod
    def stretches(self, nodes: Frontier, weighed: NodeWeights, draw: Draw | None) -> Stretches:
        """Return the nodes' stretches of all columns, or of those drawn; constant ones or not."""

    def nth_values(self, nodes: Frontier, node: Array, column: Array, places: Array) -> Array:
        """Return the values at these places, from 0, of nodes' sorted rows, in columns that vary.

        Only a layout that holds all columns sorted or tallied can tell.
        """
        return nodes.values(column, nodes.starts[node] + places)

    def divided(
        self, nodes: Frontier, parents: Array, children: Frontier, wanted: Array, sides: Array
    ) -> Layout:
        """Return the layout for the `wanted` children. Each of `nodes[parents]` has a pair."""
        return self
