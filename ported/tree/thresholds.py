"""From cuts to rules: a threshold midway between neighbours, and a side for missing values."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel
from ported.model.arrays import LEFT, RIGHT, STOP, Rules
from ported.tree.cuts import Cuts
from ported.tree.frontier import Frontier
from ported.tree.presort import gather_runs, is_missing, missing_starts, row_of


def numeric_rules(nodes: Frontier, cuts: Cuts, missing_first: bool = False) -> Rules:
    """Return the cuts' rules. Where a node has no missing value, its rule is left to STOP one."""
    count = len(cuts.node)
    threshold, missing = np.empty(count), np.empty(count, np.int8)
    given = (nodes.sample.X, nodes.sample.is_categorical, nodes.entries, nodes.starts, nodes.stops)
    _place_thresholds(*given, cuts, missing_first, threshold, missing)
    return Rules(cuts.column, threshold, missing, np.zeros(count, np.int64))


@contextmanager
def missing_moved_first(nodes: Frontier, usable: Array, columns: Array) -> Iterator[Array]:
    """Put missing values first in these columns for a while. Yields where there are any."""
    has_gaps = np.zeros_like(usable)
    has_gaps[:, columns] = is_missing(nodes.entries[columns, nodes.stops[:, None] - 1])
    has_gaps &= usable
    cells, (starts, stops) = nodes.entries.ravel(), nodes.stretches(*has_gaps.nonzero())
    middles, spare = missing_starts(cells, starts, stops), np.empty(nodes.count.max(), np.int64)

    def rotate(firsts: Array) -> None:
        runs = np.stack([firsts, starts], 1).ravel(), np.stack([stops, firsts], 1).ravel()
        gather_runs(cells, starts, stops, *runs, spare)

    rotate(middles)
    yield has_gaps
    rotate(starts + stops - middles)


@kernel
def _place_thresholds(
    X: Array,
    is_categorical: Array,
    entries: Array,
    starts: Array,
    stops: Array,
    cuts: Cuts,
    missing_first: bool,
    threshold: Array,
    missing: Array,
) -> None:
    for cut in range(len(threshold)):
        node, column = cuts.node[cut], cuts.column[cut]
        place = starts[node] + cuts.size[cut]
        below = np.float64(X[row_of(entries[column, place - 1]), column])
        above = np.float64(X[row_of(entries[column, place]), column])
        middle = below / 2 + above / 2
        # Between adjacent doubles the middle can round up; beside an infinity it is of no use.
        threshold[cut] = middle if below <= middle < above else below if above == above else np.inf
        seen = is_missing(entries[column, stops[node] - 1]) and not is_categorical[column]
        missing[cut] = LEFT if missing_first else RIGHT if seen else STOP
