"""The layout for a sparse table. Its time and memory follow the values that are not zero."""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, raw
from ported._base.threads import Workers, batches
from ported.model.matrices import cells_of
from ported.tree.entries import ZEROS_ROW, entry_of, is_zeros, rank_of, row_of
from ported.tree.layouts.listed import Family, Listed, Lists
from ported.tree.sample import Sample
from ported.tree.sorting import Keys, Wanted, sort_stretches
from ported.tree.weighing import NO_WEIGHTS

_CELLS_PER_BATCH = 1 << 15  # So many stay in the cache from one step to the next.


class Sparse(Listed):
    """Keeps each node's sorted entries other than 0, and one entry for all of its zeros."""

    _is_tallied = False

    def __init__(self, sample: Sample, workers: Workers) -> None:
        super().__init__(sample, workers)
        rows, table = self.entries[-1], sample.X.rows
        table = (table if sample.rows is None else table[sample.rows]).tocsc()
        table.eliminate_zeros()
        lengths = np.diff(table.indptr).astype(np.int64)
        has_zeros = (lengths > 0) & (lengths < len(rows))
        firsts = table.indptr[:-1][has_zeros]
        cells = np.insert(rows[table.indices], firsts, entry_of(0, ZEROS_ROW, 0))
        lengths += has_zeros
        _sort_columns(np.insert(table.data, firsts, 0), cells, lengths, workers)
        self._lists = _root_lists(lengths, cells)
        self.may_have_gaps = bool(np.isnan(table.data).any())

    def _divide(self, family: Family, sides: Array, made: Lists) -> None:
        _keep_own_rows(self._lists, family, sides, made)


def _root_lists(lengths: Array, cells: Array) -> Lists:
    """List those of some consecutive stretches, one for each column, that vary."""
    column = lengths.nonzero()[0]
    stop = lengths.cumsum()[column]
    start = stop - lengths[column]
    kept = (rank_of(cells[start] ^ cells[stop - 1]) != 0).nonzero()[0]
    places = np.zeros_like(kept), column[kept], start[kept], stop[kept]
    return Lists(*places, cells, NO_WEIGHTS, np.array([0, len(kept)]))


def _sort_columns(values: Array, cells: Array, lengths: Array, workers: Workers) -> None:
    """Sort consecutive stretches of entries. Each one's place stands in for its row meanwhile."""
    starts = np.append(0, lengths.cumsum())

    def sort(part: range) -> None:
        own, length = slice(starts[part.start], starts[part.stop]), lengths[part.start : part.stop]
        places = entry_of(0, np.arange(own.stop - own.start), 0)
        wanted = Wanted(places, length.cumsum() - length, length, np.zeros_like(length))
        keys = sort_stretches(cells_of(values[own, None]), wanted, (len(places), 1), Workers(1))
        _take_sorted(wanted, keys, cells[own].copy(), cells[own])

    workers.map(sort, batches(lengths, _CELLS_PER_BATCH))


@bare_kernel
def _take_sorted(wanted: Wanted, keys: Keys, unsorted: Array, cells: Array) -> None:
    for stretch in range(len(keys.start)):
        found, own = raw(keys.cells[keys.start[stretch] :]), raw(cells[wanted.first[stretch] :])
        for i in range(wanted.length[stretch]):
            own[i] = entry_of(rank_of(found[i]), 0, 0) | unsorted[row_of(found[i])]


@bare_kernel
def _keep_own_rows(old: Lists, family: Family, sides: Array, made: Lists) -> None:
    given, cells, side_of = raw(old.cells), raw(made.cells), raw(sides)
    starts, stops, columns = raw(old.start), raw(old.stop), raw(old.column)
    stretch = start = as_int(0)
    for node in range(len(family.child)):
        child, parent = family.child[node], family.parent[node]
        row_count = family.stops[child] - family.starts[child]
        for source in range(old.bounds[parent], old.bounds[parent + 1]):
            stop = start
            for i in range(starts[source], stops[source]):
                entry = cells[stop] = given[i]  # Writing regardless saves a branch.
                is_shared = is_zeros(entry)
                stop += is_shared | (side_of[row_of(entry) * (not is_shared)] == child & 1)
            if stop - start > row_count:  # Every row is listed, so the child has no zeros.
                listed, stop = stop, start
                for i in range(start, listed):
                    cells[stop] = cells[i]
                    stop += not is_zeros(cells[i])
            stretch, start = made.close(stretch, node, columns[source], start, stop)
        made.bounds[node + 1] = stretch
