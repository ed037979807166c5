"""Which layout is quickest for a table."""

from ported._base.threads import Workers
from ported.model.matrices import SparseMatrix
from ported.tree.column_choice import Draw
from ported.tree.layouts.base import Layout
from ported.tree.layouts.dense import Presorted, Unsorted
from ported.tree.layouts.sparse import Sparse
from ported.tree.layouts.tallied import Tallied, coded
from ported.tree.sample import Sample

_FEWEST_ROWS_TO_TALLY = 1024
_PARTITIONS_PER_SORT = 9  # Sorting a stretch costs as much as partitioning so many.


def quickest_layout(sample: Sample, workers: Workers, draw: Draw | None) -> Layout:
    if isinstance(sample.X, SparseMatrix):
        return Sparse(sample, workers)
    if len(sample.X) >= _FEWEST_ROWS_TO_TALLY and (table := coded(sample)):
        return Tallied(sample, workers, table)
    draws_few = draw is not None and draw.wanted * _PARTITIONS_PER_SORT < sample.X.shape[1]
    return (Unsorted if draws_few else Presorted)(sample, workers)
