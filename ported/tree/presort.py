"""Sorted columns. Each cell is one 64-bit entry: the value's rank, the row and the row's class.

A column is sorted once and kept sorted within each node by stable partition, so a sweep reads
one array from start to end. Equal values share a rank and stay in row order.
"""

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, raw, subroutine
from ported._base.threads import Workers, batches
from ported.model.matrices import cells_of

_CLASS_BITS = 12
_ROW_BITS = 26
_RANK_SHIFT = _CLASS_BITS + _ROW_BITS
MISSING_RANK = -1

MAX_CLASSES = 1 << _CLASS_BITS
MAX_ROWS = (1 << _ROW_BITS) - 1
ZEROS_ROW = MAX_ROWS
"""No row has this number. Its entry stands for all the zeros of a sparse column."""

_FEWEST_TO_PACK = 2048
_MISSING_KEY = (1 << 63) - 1
_CELLS_PER_SORT = 1 << 16  # So many stay in the cache from one step to the next.


@subroutine
def entry_of(rank: Any, row: Any, own_class: Any) -> Any:
    return rank << _RANK_SHIFT | row << _CLASS_BITS | own_class


@subroutine
def class_of(entry: Any) -> Any:
    """Return the class in an entry, or in each of an array."""
    return entry & (MAX_CLASSES - 1)


@subroutine
def row_of(entry: Any) -> Any:
    """Return the row in an entry, or in each of an array."""
    return (entry >> _CLASS_BITS) & MAX_ROWS


@subroutine
def rank_of(entry: Any) -> Any:
    """Return a number that entries share only if their values are equal."""
    return entry >> _RANK_SHIFT


@subroutine
def is_missing(entry: Any) -> Any:
    """Tell whether the value is NaN. Those sort last."""
    return entry >> _RANK_SHIFT == MISSING_RANK


@subroutine
def is_zeros(entry: Any) -> Any:
    return row_of(entry) == ZEROS_ROW


def list_rows(cells: Array, classes: Array, order: Array | slice) -> None:
    """Fill `cells` with the entries of all rows, in this order and all of rank 0."""
    np.left_shift(np.arange(len(cells))[order], _CLASS_BITS, out=cells)
    cells |= classes[order]


class _Keys(NamedTuple):
    """Lines of keys: a value's leading bits, then its row, then its class."""

    lines: Array
    first_column: int
    class_bits: int
    tail_bits: int
    used_bits: Array
    """By line: the bits that some value uses."""


def sort_columns(X: Any, classes: Array, class_count: int, lines: Array, workers: Workers) -> None:
    """Fill `lines` with the sorted entries of each column.

    Sorting plain integers is several times quicker than an argsort, so each value's leading bits
    are sorted with its row and class attached. The few that those bits misplace are put right.
    """
    (width, row_count), class_bits = lines.shape, (class_count - 1).bit_length()
    tail_bits, step = class_bits + row_count.bit_length(), max(1, _CELLS_PER_SORT // row_count)

    def sort(part: range) -> None:
        used_bits, repeats = np.zeros(len(part), np.int64), np.empty(row_count, bool)
        keys = _Keys(lines[part.start : part.stop], part.start, class_bits, tail_bits, used_bits)
        _pack_keys(X, classes, keys)
        for first in range(0, len(part), step):
            last = min(first + step, len(part))
            keys.lines[first:last].sort()
            while (first := _finish_lines(X, keys, first, last, repeats)) < last:
                line, values = keys.lines[first], np.empty(row_count)
                _read_values(X, keys, first, values)
                line[:] = line[np.argsort(values, kind="stable")]

    workers.map(sort, workers.parts(width, 4 * lines.size))


def rising_order(values: Array) -> Array:
    """Return what a stable argsort would. Unless the values are few, it is far quicker."""
    if len(values) < _FEWEST_TO_PACK:
        return values.argsort(kind="stable")
    return row_of(_sorted_line(values))


def _sorted_line(values: Array) -> Array:
    line = np.empty((1, len(values)), np.int64)
    sort_columns(cells_of(values[:, None]), np.zeros_like(line[0]), 1, line, Workers(1))
    return line[0]


def sort_stretches(values: Array, cells: Array, lengths: Array, workers: Workers) -> None:
    """Sort and rank consecutive stretches of entries, all of rank 0, by their values.

    Many short stretches are sorted as one column, and then dealt back to where each belongs.
    """
    starts = np.append(0, lengths.cumsum())

    def sort(part: range) -> None:
        own, stretches = slice(starts[part.start], starts[part.stop]), slice(part.start, part.stop)
        if own.stop > own.start:
            line = _sorted_line(values[own])
            owners = np.arange(len(part)).repeat(lengths[stretches])
            _deal(line, cells[own].copy(), owners, starts[stretches].copy(), cells)

    workers.map(sort, batches(lengths, _CELLS_PER_SORT // 2))


@bare_kernel
def _deal(line: Array, unsorted: Array, owners: Array, places: Array, cells: Array) -> None:
    for i in range(len(line)):
        was = row_of(line[i])
        owner = np.uint64(owners[was])
        cells[np.uint64(places[owner])] = entry_of(rank_of(line[i]), 0, 0) | unsorted[was]
        places[owner] += 1


@bare_kernel
def _pack_keys(X: Any, classes: Array, keys: _Keys) -> None:
    lines, tail_bits = keys.lines, keys.tail_bits
    for block in range(0, len(classes), 512):  # In blocks, so that either order stays in cache.
        for line in range(len(lines)):
            used = keys.used_bits[line]
            for row in range(block, min(block + 512, len(classes))):
                value = np.float64(X.at(row, keys.first_column + line) + 0.0)  # -0 + 0 is 0.
                bits = value.view(np.int64)
                key = bits ^ ((bits >> 63) & _MISSING_KEY) if value == value else _MISSING_KEY
                tail = row << keys.class_bits | classes[np.uint64(row)]
                lines[line, np.uint64(row)] = key >> tail_bits << tail_bits | tail
                used |= bits
            keys.used_bits[line] = used


@subroutine
def _value_of(X: Any, keys: _Keys, line: int, key: int) -> Any:
    row = (key & ((1 << keys.tail_bits) - 1)) >> keys.class_bits
    return X.at(row, keys.first_column + line)


@bare_kernel
def _read_values(X: Any, keys: _Keys, line: int, values: Array) -> None:
    for i in range(len(values)):
        values[i] = _value_of(X, keys, line, keys.lines[line, i])


@bare_kernel
def _finish_lines(X: Any, keys: _Keys, first: int, last: int, repeats: Array) -> int:
    """Finish the sort and turn keys into entries. Stops at a line that is far out of order."""
    class_bits, tail_bits = keys.class_bits, keys.tail_bits
    tail_mask, count = (1 << tail_bits) - 1, len(repeats)
    for line in range(first, last):
        cells, moves_left, repeats[0] = keys.lines[line], 2 * count + 64, False
        is_entire = keys.used_bits[line] & tail_mask == 0  # The keys hold all, as of whole numbers.
        for i in range(1, count):
            key = cells[np.uint64(i)]
            is_close = (key ^ cells[np.uint64(i - 1)]) >> tail_bits == 0
            repeats[np.uint64(i)] = is_close & is_entire
            if is_close and not is_entire and key | tail_mask != _MISSING_KEY:
                value, place = _value_of(X, keys, line, key), i
                while place > 0:
                    before = _value_of(X, keys, line, cells[place - 1])
                    if not before > value:
                        repeats[place] = before == value
                        break
                    cells[place], repeats[place] = cells[place - 1], repeats[place - 1]
                    place, moves_left = place - 1, moves_left - 1
                    repeats[place] = False
                cells[place] = key
                if moves_left < 0:
                    return line
        rank = 0
        for i in range(count):
            key = cells[i]
            rank = rank if repeats[i] else i
            final = MISSING_RANK if key | tail_mask == _MISSING_KEY else rank
            cells[i] = entry_of(
                final, (key & tail_mask) >> class_bits, key & ((1 << class_bits) - 1)
            )
    return last


@bare_kernel
def partition(
    entries: Array,
    nodes: Array,
    starts: Array,
    stops: Array,
    sides: Array,
    first: int,
    last: int,
    spare: Array,
) -> None:
    """Within each node and line, move the entries of rows of side 0 before the others.

    `sides` has a byte per row or, if it is shorter, a bit. A node may be listed twice running.
    """
    side_of, aside, is_packed = raw(sides), raw(spare), len(sides) < entries.shape[1]
    for line in range(first, last):
        cells, done = raw(entries[line]), -1
        for node in nodes:
            if node == done:
                continue
            done, stop, right = node, stops[node], as_int(0)
            for i in range(starts[node], stop):
                entry, row = cells[i], row_of(cells[i])
                cells[i - right] = aside[right] = entry  # Writing both saves a branch.
                right += side_of[row >> 3] >> (row & 7) & 1 if is_packed else side_of[row]
            for i in range(right):
                cells[stop - right + i] = aside[i]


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
