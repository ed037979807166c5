"""Matrices as kernels read them: records with a method `at(row, column)`."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ported._base.checks import Array, read_only
from ported._base.compiled import as_int, method, prefetch, subroutine
from ported._base.errors import InputError

_MOST_DENSE_CELLS = 1 << 31


@subroutine
def last_at_most(rising: Array, start: int, stop: int, wanted: Any) -> int:
    """Return the last place from `start` whose item is at most `wanted`, or else `start`."""
    span = stop - start
    while span > 1:
        half = span >> 1
        start += half * (rising[np.uint64(start + half)] <= wanted)
        span -= half
    return start


class DenseCells(NamedTuple):
    """An array in either order, so that one compiled kernel serves both."""

    values: Array
    row_step: np.uint64
    column_step: np.uint64

    @method
    def at(self, row: Any, column: Any) -> Any:
        return self.values[np.uint64(row) * self.row_step + np.uint64(column) * self.column_step]

    @method
    def fetch(self, row: int, column: int) -> None:
        """Start to bring a value into the cache."""
        prefetch(self.values, row * as_int(self.row_step) + column * as_int(self.column_step))


class SparseCells(NamedTuple):
    """Compressed rows, each with its columns in rising order."""

    values: Array
    columns: Array
    row_starts: Array

    @method
    def at(self, row: Any, column: Any) -> Any:
        start, stop = self.row_starts[row], self.row_starts[np.int64(row) + 1]
        place = last_at_most(self.columns, start, stop, column)
        return self.values[place] if stop > start and self.columns[place] == column else 0.0


class SparseMatrix:
    """Any of SciPy's sparse matrices, with as much of an array's manner as learners need."""

    ndim, dtype = 2, np.dtype(np.float64)

    def __init__(self, given: Any) -> None:
        self.rows = given.tocsr().astype(np.float64, copy=False)
        if not self.rows.has_canonical_format:
            self.rows = self.rows.copy()
            self.rows.sum_duplicates()
        self.shape: tuple[int, int] = self.rows.shape

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        """Return some rows; or given rows and one column, their values."""
        if isinstance(index, tuple):
            rows, column = index
            return self.rows[rows][:, [column]].toarray().ravel()
        return SparseMatrix(self.rows[index])


Matrix = Array | SparseMatrix


def dense(X: Matrix, reason: str) -> Array:
    """Return an array, for the few tasks that cannot do without one."""
    if not isinstance(X, SparseMatrix):
        return X
    if len(X) * X.shape[1] > _MOST_DENSE_CELLS:
        raise InputError(
            f"sparse X is made dense {reason}, which allows {_MOST_DENSE_CELLS:,} cells"
        )
    return X.rows.toarray()


def cells_of(X: Matrix) -> DenseCells | SparseCells:
    """Return a matrix's record, with a copy of its values only if they lie scattered."""
    if isinstance(X, SparseMatrix):
        indices = _flat(X.rows.indices), _flat(X.rows.indptr.astype(np.int64))
        return SparseCells(_flat(X.rows.data), *indices)
    if X.flags.f_contiguous:
        return DenseCells(_flat(X.T), np.uint64(1), np.uint64(len(X)))
    return DenseCells(_flat(X), np.uint64(X.shape[1]), np.uint64(1))


def _flat(values: Array) -> Array:
    """Numba would compile once for arrays that can be written, and again for the others."""
    return read_only(np.asarray(values if values.flags.aligned else values.copy()).ravel())
