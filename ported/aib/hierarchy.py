"""The result of an agglomeration."""

from dataclasses import dataclass

import numpy as np

from ported.checks import Array


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A merge tree over the columns of a class-by-value table."""

    masses: Array
    merges: Array
    losses: Array
    information: Array
    orphans: Array


def ancestors_up_to(parents: Array, level: int) -> Array:
    """Return each node's highest ancestor numbered `level` or lower, or else the node itself.

    A node without a parent has a negative entry in `parents`.
    """
    reached = np.where((parents >= 0) & (parents <= level), parents, np.arange(len(parents)))
    while not np.array_equal(further := reached[reached], reached):
        reached = further
    return reached
