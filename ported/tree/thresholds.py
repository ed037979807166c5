"""From cuts to rules: a threshold midway between neighbours, and a side for missing values."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, subroutine
from ported.model.arrays import LEFT, RIGHT, STOP, Rules
from ported.tree.cuts import Cuts
from ported.tree.entries import is_missing, is_zeros, rank_of, row_of
from ported.tree.frontier import Frontier
from ported.tree.rearranging import gap_edges, rotate
from ported.tree.stretches import Stretches


def numeric_rules(nodes: Frontier, stretches: Stretches, cuts: Cuts) -> Rules:
    """Return the cuts' rules. Where a node has no missing value, its rule is left to STOP one."""
    count, values = len(cuts.node), nodes.layout.values
    threshold, missing = np.empty(count), np.empty(count, np.int8)
    places = stretches.start, stretches.stop, cuts.stretch, cuts.column, cuts.size
    table = values, nodes.sample.is_categorical, stretches.cells, stretches.is_tallied
    _place_thresholds(*table, *places, threshold, missing)
    return Rules(cuts.column, threshold, missing, np.zeros(count, np.int64))


def with_gaps(nodes: Frontier, stretches: Stretches) -> Stretches | None:
    """Return the stretches of numbers that have both known and missing values, if there are any."""
    if not nodes.layout.may_have_gaps:
        return None
    has_gaps = is_missing(stretches.cells[stretches.stop - 1])
    if not has_gaps.any():
        return None
    has_gaps &= ~is_missing(stretches.cells[stretches.start])
    index = (has_gaps & ~nodes.sample.is_categorical[stretches.column]).nonzero()[0]
    return stretches.take(index) if len(index) else None


@contextmanager
def missing_first(stretches: Stretches) -> Iterator[None]:
    """Move the missing values to the start of these stretches for a while."""
    starts, stops = stretches.start, stretches.stop
    middles, spare = (
        gap_edges(stretches.cells, starts, stops),
        np.empty((stops - starts).max(), np.int64),
    )

    def swap_at(edges: Array) -> None:
        rotate(stretches.cells, starts, edges, stops, spare)
        if stretches.is_tallied and len(stretches.weights):
            rotate(stretches.weights, starts, edges, stops, spare)

    swap_at(middles)
    yield
    swap_at(starts + stops - middles)


@bare_kernel
def _place_thresholds(
    X: Any,
    is_categorical: Array,
    cells: Array,
    is_tallied: bool,
    starts: Array,
    stops: Array,
    owners: Array,
    columns: Array,
    sizes: Array,
    threshold: Array,
    missing: Array,
) -> None:
    for cut in range(len(threshold)):
        start, stop, column = starts[owners[cut]], stops[owners[cut]], columns[cut]
        below = _value(X, cells[start + sizes[cut] - 1], column, is_tallied)
        above = _value(X, cells[start + sizes[cut]], column, is_tallied)
        middle = below / 2 + above / 2
        # Between adjacent doubles the middle can round up; beside an infinity it is of no use.
        threshold[cut] = middle if below <= middle < above else below if above == above else np.inf
        missing[cut] = STOP
        if is_missing(cells[stop - 1]) and not is_categorical[column]:
            missing[cut] = RIGHT
        elif is_missing(cells[start]) and not is_categorical[column]:
            missing[cut] = LEFT


@subroutine
def _value(X: Any, entry: int, column: int, is_tallied: bool) -> Any:
    if is_missing(entry):
        return np.nan
    if is_zeros(entry):
        return 0.0
    return np.float64(X.at(rank_of(entry) if is_tallied else row_of(entry), column))
