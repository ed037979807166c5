"""Moving sorted entries about. A stable partition keeps a column sorted within each node."""

from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, raw, subroutine
from ported.tree.entries import is_missing, row_of


@bare_kernel
def partition(
    entries: Array,
    nodes: Array,
    starts: Array,
    stops: Array,
    sides: Array,
    is_packed: bool,
    first: int,
    last: int,
    spare: Array,
) -> None:
    """Within each node and line, move the entries of rows of side 0 before the others.

    `sides` has a byte per row or, if packed, a bit. A node may be listed twice running.
    """
    for line in range(first, last):
        cells, done = raw(entries[line]), -1
        for node in nodes:
            if node != done:
                partition_run(cells, starts[node], stops[node], raw(sides), is_packed, raw(spare))
            done = node


@subroutine
def partition_run(
    cells: Any, start: int, stop: int, side_of: Any, is_packed: bool, aside: Any
) -> int:
    """Partition some entries of one line, and return how many are of side 1."""
    right = as_int(0)
    for i in range(start, stop):
        entry, row = cells[i], row_of(cells[i])
        cells[i - right] = aside[right] = entry  # Writing both saves a branch.
        right += side_of[row >> 3] >> (row & 7) & 1 if is_packed else side_of[row]
    for i in range(right):
        cells[stop - right + i] = aside[i]
    return right


@bare_kernel
def gather_runs(
    cells: Array, starts: Array, stops: Array, run_starts: Array, run_stops: Array, spare: Array
) -> None:
    """Rewrite each stretch of `cells` as its runs, which cover it, in the order given."""
    run = 0
    for stretch in range(len(starts)):
        filled = 0
        while filled < stops[stretch] - starts[stretch]:
            for i in range(np.uint64(run_starts[run]), np.uint64(run_stops[run])):
                spare[np.uint64(filled)] = cells[i]
                filled += 1
            run += 1
        for i in range(filled):
            cells[np.uint64(starts[stretch] + i)] = spare[i]


def gap_edges(cells: Array, starts: Array, stops: Array) -> Array:
    """Return where each stretch turns from known values to missing ones, or the other way."""
    edges = stops - 1
    _bisect_gaps(cells, starts, edges)
    return edges


@bare_kernel
def _bisect_gaps(cells: Array, starts: Array, edges: Array) -> None:
    for i in range(len(edges)):
        low, high, begins_missing = starts[i], edges[i], is_missing(cells[starts[i]])
        while high - low > 1:
            middle = (low + high) >> 1
            is_before = is_missing(cells[np.uint64(middle)]) == begins_missing
            low, high = middle if is_before else low, high if is_before else middle
        edges[i] = high


@bare_kernel
def rotate(items: Array, starts: Array, middles: Array, stops: Array, spare: Array) -> None:
    """Swap the parts of each stretch before and after its middle. The shorter waits in `spare`."""
    cells, aside = raw(items), raw(spare)
    for stretch in range(len(starts)):
        start, middle, stop = starts[stretch], middles[stretch], stops[stretch]
        head, tail = middle - start, stop - middle
        source, target = (start, start + tail) if head < tail else (middle, start)
        for i in range(min(head, tail)):
            aside[i] = cells[source + i]
        if head < tail:
            for i in range(tail):
                cells[start + i] = cells[middle + i]
        else:
            for i in range(head):
                cells[stop - 1 - i] = cells[middle - 1 - i]
        for i in range(min(head, tail)):
            cells[target + i] = aside[i]
