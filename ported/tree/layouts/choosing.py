"""Which layout is quickest for a table."""

from ported._base.threads import Workers
from ported.model.matrices import SparseMatrix
from ported.tree.column_choice import Draw
from ported.tree.layouts.base import Layout
from ported.tree.layouts.coding import Coded, coded
from ported.tree.layouts.counting import can_tally_masses
from ported.tree.layouts.dense import Presorted, Unsorted
from ported.tree.layouts.sparse import Sparse
from ported.tree.layouts.tallied import Tallied, Untallied
from ported.tree.sample import Sample

_FEWEST_ROWS_TO_TALLY = 1024
_MOST_TALLIES_ON_DEMAND = 256  # In one column. Each node looks through them all.
# Work on every column pays while a node draws at least one in so many.
_TO_SHARE_TALLIES, _TO_PRESORT, _TO_CODE = 2, 6, 25


def quickest_layout(sample: Sample, workers: Workers, draw: Draw | None) -> Layout:
    if isinstance(sample.X, SparseMatrix):
        return Sparse(sample, workers)
    one_in = 1 if draw is None else sample.X.shape[1] / draw.wanted
    if one_in <= _TO_CODE and (table := _in_bytes(sample)) is not None:
        if one_in <= _TO_SHARE_TALLIES and can_tally_masses(sample):
            return Tallied(sample, workers, table)
        if table.distinct.shape[1] * sample.class_count <= _MOST_TALLIES_ON_DEMAND:
            return Untallied(sample, workers, table)
    return (Presorted if one_in <= _TO_PRESORT else Unsorted)(sample, workers)


def _in_bytes(sample: Sample) -> Coded | None:
    if len(sample.X) < _FEWEST_ROWS_TO_TALLY:
        return None
    memo = {} if sample.memo is None else sample.memo
    if "coded" not in memo:
        memo["coded"] = coded(sample)
    return memo["coded"]
