"""Which layout is quickest for a table."""

from ported._base.threads import Workers
from ported.model.matrices import SparseMatrix
from ported.tree.column_choice import Draw
from ported.tree.layouts.base import Layout
from ported.tree.layouts.coding import coded
from ported.tree.layouts.dense import Presorted, Unsorted
from ported.tree.layouts.sparse import Sparse
from ported.tree.layouts.tallied import Tallied
from ported.tree.sample import Sample

_FEWEST_ROWS_TO_TALLY = 1024
# Sorting one stretch costs as much as partitioning, or tallying, so many.
_PARTITIONS_PER_SORT, _TALLIES_PER_SORT = 9, 25


def quickest_layout(sample: Sample, workers: Workers, draw: Draw | None) -> Layout:
    if isinstance(sample.X, SparseMatrix):
        return Sparse(sample, workers)
    undrawn = 1 if draw is None else sample.X.shape[1] / draw.wanted
    may_tally = len(sample.X) >= _FEWEST_ROWS_TO_TALLY and undrawn <= _TALLIES_PER_SORT
    if may_tally and sample.has_whole_weights:
        memo = {} if sample.memo is None else sample.memo
        if "coded" not in memo:
            memo["coded"] = coded(sample)
        if memo["coded"] is not None:
            return Tallied(sample, workers, memo["coded"])
    return (Unsorted if undrawn > _PARTITIONS_PER_SORT else Presorted)(sample, workers)
