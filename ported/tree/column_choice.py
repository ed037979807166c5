"""Which columns each node may split on."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported.tree.frontier import Frontier
from ported.tree.presort import rank_of

ColumnChoice = Callable[[Frontier], Array]
"""Which columns each node may use: booleans, nodes by columns."""


def all_columns(nodes: Frontier) -> Array:
    """Let every node use every column."""
    usable = np.empty((len(nodes), nodes.sample.X.shape[1]), bool)
    usable.fill(True)
    return usable


def random_columns(wanted: int, chance: Any) -> ColumnChoice:
    """Return what draws `wanted` of the columns that vary in each node."""

    def draw(nodes: Frontier) -> Array:
        lines = nodes.entries[:-1]
        varies = rank_of(lines[:, nodes.starts] ^ lines[:, nodes.stops - 1]).T != 0
        lots = chance.random(varies.shape) - varies
        return (lots <= np.partition(lots, wanted - 1)[:, wanted - 1 : wanted]) & varies

    return draw
