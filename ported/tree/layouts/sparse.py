"""The layout for a sparse table. Its time and memory follow the values that are not zero."""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, raw
from ported._base.threads import Workers
from ported.tree.layouts.listed import Family, Listed, Lists
from ported.tree.presort import ZEROS_ROW, entry_of, is_zeros, row_of, sort_stretches
from ported.tree.sample import Sample


class Sparse(Listed):
    """Keeps each node's sorted entries other than 0, and one entry for all of its zeros."""

    _is_tallied = False

    def __init__(self, sample: Sample, workers: Workers) -> None:
        super().__init__(sample, workers)
        table = sample.X.rows.tocsc()
        table.eliminate_zeros()
        lengths = np.diff(table.indptr).astype(np.int64)
        has_zeros = (lengths > 0) & (lengths < len(sample.X))
        of_rows, firsts = (
            entry_of(0, np.arange(len(sample.X)), sample.classes),
            table.indptr[:-1][has_zeros],
        )
        cells = np.insert(of_rows[table.indices], firsts, entry_of(0, ZEROS_ROW, 0))
        lengths += has_zeros
        sort_stretches(np.insert(table.data, firsts, 0), cells, lengths, workers)
        self._lists = Lists.of_root(lengths, cells)
        self.may_have_gaps = bool(np.isnan(table.data).any())

    def _divide(self, family: Family, sides: Array, made: Lists) -> int:
        return _keep_own_rows(self._lists, family, sides, made)


@bare_kernel
def _keep_own_rows(old: Lists, family: Family, sides: Array, made: Lists) -> int:
    given, cells, side_of = raw(old.cells), raw(made.cells), raw(sides)
    starts, stops, columns = raw(old.start), raw(old.stop), raw(old.column)
    stretch = start = as_int(0)
    for node in range(len(family.child)):
        child = family.child[node]
        row_count = family.stops[child] - family.starts[child]
        for source in range(family.first[node], family.last[node]):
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
    return stretch
