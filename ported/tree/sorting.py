"""Sorting entries by their values. Equal values share a rank and stay in row order.

Sorting plain integers is several times quicker than an argsort, so each value's leading bits are
sorted with its row and class attached. The few that those bits misplace are then put right.
"""

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, method, raw, subroutine
from ported._base.threads import Workers
from ported.model.matrices import cells_of
from ported.tree.entries import MISSING_RANK, class_of, entry_of, row_entries, row_of

_FEWEST_TO_PACK = 2048
_MISSING_KEY = (1 << 63) - 1
_INFINITY_BITS = 0x7FF << 52
_CELLS_PER_SORT = 1 << 16
_ROWS_PER_BLOCK = 128  # So many stay in the cache while each of their columns is read.
_PADDED_BITS = 8
_PADDED_TO = np.array([max(3, (length - 1).bit_length()) for length in range(257)])
"""By a short stretch's length: the power of two that it is padded to."""

Size = tuple[int, int]
"""How many rows and classes the table has."""


class Wanted(NamedTuple):
    """Stretch i is to hold `length[i]` of the entries in `rows`, from `first[i]` on."""

    rows: Array
    first: Array
    length: Array
    column: Array


class Keys(NamedTuple):
    """Stretches whose cells are first keys (a value's leading bits, its row, its class), and in
    the end entries."""

    cells: Array
    start: Array
    used_bits: Array
    """By stretch: the bits that some value uses."""
    class_bits: int
    tail_bits: int

    @staticmethod
    def of(cells: Array, start: Array, size: Size) -> "Keys":
        row_count, class_count = size
        class_bits, used_bits = (class_count - 1).bit_length(), np.zeros(len(start), np.int64)
        return Keys(cells, start, used_bits, class_bits, class_bits + row_count.bit_length())

    @method
    def key_for(self, bits: int, entry: int) -> int:
        is_missing = bits & _MISSING_KEY > _INFINITY_BITS
        key = _MISSING_KEY if is_missing else bits ^ ((bits >> 63) & _MISSING_KEY)
        tail = row_of(entry) << self.class_bits | class_of(entry)
        return key >> self.tail_bits << self.tail_bits | tail

    @method
    def row_in(self, key: Any) -> Any:
        return (key & ((1 << self.tail_bits) - 1)) >> self.class_bits

    @method
    def entry_for(self, key: int, rank: int) -> int:
        is_missing = key | ((1 << self.tail_bits) - 1) == _MISSING_KEY
        own_class = key & ((1 << self.class_bits) - 1)
        return entry_of(MISSING_RANK if is_missing else rank, self.row_in(key), own_class)


def sort_columns(X: Any, rows: Array, size: Size, lines: Array, workers: Workers) -> None:
    """Fill each of `lines` with the entries in `rows`, sorted by that column."""
    width, count = lines.shape
    columns, step = np.arange(width), max(1, _CELLS_PER_SORT // count)
    wanted = Wanted(rows, columns * 0, np.full(width, count), columns)
    keys = Keys.of(lines.ravel(), columns * count, size)
    _sort(X, wanted, keys, [lines[i : i + step] for i in range(0, width, step)], workers)


def sort_stretches(X: Any, wanted: Wanted, size: Size, workers: Workers) -> Keys:
    """Return the stretches, sorted.

    NumPy sorts many in one call only if they are equally long, so short ones are padded.
    """
    start = np.empty_like(wanted.length)
    blocks = np.zeros((len(start) + _PADDED_BITS + 1, 3), np.int64)
    bounds = blocks[: _lay_out(wanted.length, start, blocks)].tolist()
    cells = np.empty(bounds[-1][1], np.int64)
    cells[: bounds[_PADDED_BITS][1]] = _MISSING_KEY
    keys = Keys.of(cells, start, size)
    tables = [cells[low:high].reshape(-1, width) for low, high, width in bounds if high > low]
    _sort(X, wanted, keys, tables, workers)
    return keys


def rising_order(values: Array) -> Array:
    """Return what a stable argsort would. Unless the values are few, it is far quicker."""
    if len(values) < _FEWEST_TO_PACK:
        return values.argsort(kind="stable")
    line = np.zeros(len(values), np.int64)
    rows, size = row_entries(line), (len(values), 1)
    sort_columns(cells_of(values[:, None]), rows, size, line[None], Workers(1))
    return row_of(line)


def _sort(X: Any, wanted: Wanted, keys: Keys, tables: list[Array], workers: Workers) -> None:
    """`tables` are views of the keys, with a line per stretch."""

    def finish(part: range) -> None:
        own, values = part.start, np.empty(len(wanted.rows))
        while (own := _finish(X, wanted, keys, own, part.stop, values)) < part.stop:
            line = keys.cells[keys.start[own] :][: wanted.length[own]]
            _read_values(X, keys, line, wanted.column[own], values)
            line[:] = line[np.argsort(values[: len(line)], kind="stable")]

    parts = workers.parts(len(keys.start), 2 * len(keys.cells))
    workers.map(lambda part: _pack_keys(X, wanted, keys, part.start, part.stop), parts)
    (workers if len(parts) > 1 else Workers(1)).map(np.ndarray.sort, tables)
    workers.map(finish, parts)


@bare_kernel
def _lay_out(lengths: Array, start: Array, blocks: Array) -> int:
    """Place the stretches in blocks, each a start, a stop and a width. Returns how many."""
    for length in lengths:
        if length < len(_PADDED_TO):
            blocks[_PADDED_TO[length], 1] += 1 << _PADDED_TO[length]
    filled, count = 0, _PADDED_BITS + 1
    for block in range(count):
        size = blocks[block, 1]
        blocks[block, 0], blocks[block, 1], blocks[block, 2] = filled, filled, 1 << block
        filled += size
    for stretch in range(len(lengths)):
        length, block = lengths[stretch], count - 1
        if length < len(_PADDED_TO):
            block = _PADDED_TO[length]
        else:
            if length != blocks[block, 2] or filled - blocks[block, 0] > _CELLS_PER_SORT:
                block, count = count, count + 1
                blocks[block, 0], blocks[block, 1], blocks[block, 2] = filled, filled, length
            filled += length
        start[stretch] = blocks[block, 1]
        blocks[block, 1] += blocks[block, 2]
    return count


@bare_kernel
def _pack_keys(X: Any, wanted: Wanted, keys: Keys, first: int, last: int) -> None:
    rows, cells = raw(wanted.rows), raw(keys.cells)
    while first < last:
        listed, count, beyond = wanted.first[first], wanted.length[first], first + 1
        while beyond < last and (wanted.first[beyond], wanted.length[beyond]) == (listed, count):
            beyond += 1
        for block in range(0, count, _ROWS_PER_BLOCK):
            stop = min(block + _ROWS_PER_BLOCK, count)
            for own in range(first, beyond):  # A bare loop has many reads under way at once.
                start, column = keys.start[own], wanted.column[own]
                for i in range(block, stop):
                    value = np.float64(X.at(row_of(rows[listed + i]), column) + 0.0)  # -0 + 0 is 0.
                    cells[start + i] = value.view(np.int64)
            for own in range(first, beyond):
                start, used = keys.start[own], keys.used_bits[own]
                for i in range(block, stop):
                    used |= cells[start + i]
                    cells[start + i] = keys.key_for(cells[start + i], rows[listed + i])
                keys.used_bits[own] = used
        first = beyond


@bare_kernel
def _read_values(X: Any, keys: Keys, line: Array, column: int, values: Array) -> None:
    for i in range(len(line)):
        values[i] = X.at(keys.row_in(line[i]), column)


@bare_kernel
def _finish(X: Any, wanted: Wanted, keys: Keys, first: int, last: int, room: Array) -> int:
    """Finish the sort and turn keys into entries. Stops at a stretch that is far out of order."""
    values, tail_bits = raw(room), keys.tail_bits
    for own in range(first, last):
        cells, count = raw(keys.cells[keys.start[own] :]), wanted.length[own]
        close_count = rank = as_int(0)
        for i in range(1, count):
            close_count += (cells[i] ^ cells[i - 1]) >> tail_bits == 0
        if not close_count:
            for i in range(count):
                cells[i] = keys.entry_for(cells[i], i)
            continue
        is_entire = keys.used_bits[own] & ((1 << tail_bits) - 1) == 0  # As of whole numbers.
        if not (is_entire or _put_right(X, keys, cells, count, wanted.column[own], values)):
            return own
        before = ~cells[0]
        for i in range(count):
            repeats = (cells[i] ^ before) >> tail_bits == 0
            if not is_entire:
                repeats &= values[i] == values[max(i - 1, 0)]
            rank, before = rank if repeats else i, cells[i]
            cells[i] = keys.entry_for(before, rank)
    return last


@subroutine
def _put_right(X: Any, keys: Keys, cells: Any, count: int, column: int, values: Any) -> bool:
    """Read the values of neighbours whose leading bits are the same, and order them by those."""
    tail_bits, moves_left, was_close = keys.tail_bits, 2 * count + 64, False
    for i in range(count):
        is_close = i + 1 < count and (cells[i] ^ cells[i + 1]) >> tail_bits == 0
        values[i] = X.at(keys.row_in(cells[i]), column) if is_close | was_close else np.nan
        was_close = is_close
    for i in range(1, count):
        if values[i - 1] > values[i]:
            key, value, place = cells[i], values[i], i
            while place and values[place - 1] > value:
                cells[place], values[place] = cells[place - 1], values[place - 1]
                place, moves_left = place - 1, moves_left - 1
            cells[place], values[place] = key, value
            if moves_left < 0:
                return False
    return True
