"""The training data of one fit."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel_matrix
from ported._base.errors import InputError
from ported.model.matrices import DenseCells, SparseCells, SparseMatrix, cells_of
from ported.tree.entries import MAX_CLASSES, MAX_ROWS


def check_size(row_count: int, class_count: int) -> None:
    """Refuse what does not fit in an entry."""
    if row_count > MAX_ROWS:
        raise InputError(f"the data has {row_count:,} rows; the limit is {MAX_ROWS:,}")
    if class_count > MAX_CLASSES:
        raise InputError(f"the target has {class_count:,} classes; the limit is {MAX_CLASSES:,}")


def are_whole(weights: Array) -> bool:
    """Tell whether every sum of these is a whole number, and exact."""
    return bool(weights.sum() < 2**52 and (weights == np.rint(weights)).all())


@dataclass(eq=False)
class Sample:
    """Rows to learn from. The caller has checked them; only the engine's limits are checked."""

    X: Any
    """Floats, rows by columns: an array, or a `SparseMatrix`. Levels are codes. NaN is missing."""
    classes: Array
    """Each row's class, from 0."""
    class_count: int
    weights: Array | None = None
    """Each row's weight; None for all 1. A row of weight 0 is in no node."""
    categorical: Array = field(default_factory=lambda: np.empty(0, np.int64))
    """The columns that are split by sets of levels."""
    memo: dict[str, Any] | None = None
    """If shared by samples of the same `X` and `classes`, only the first of them sorts."""

    def __post_init__(self) -> None:
        check_size(*self.size)
        if not isinstance(self.X, SparseMatrix):
            self.X = kernel_matrix(self.X)
        self.classes = np.require(self.classes, np.int64, ["C", "A", "W"])
        if self.weights is not None:
            self.weights = np.require(self.weights, np.float64, ["C", "A", "W"])
            self.memo = self.memo if self.rows is None else None

    @property
    def size(self) -> tuple[int, int]:
        return len(self.X), self.class_count

    @cached_property
    def rows(self) -> Array | None:
        """The rows that have a weight; None if all do."""
        return (
            None if self.weights is None or self.weights.all() else (self.weights > 0).nonzero()[0]
        )

    @cached_property
    def cells(self) -> DenseCells | SparseCells:
        return cells_of(self.X)

    @cached_property
    def has_whole_weights(self) -> bool:
        return self.weights is None or are_whole(self.weights)

    @cached_property
    def is_categorical(self) -> Array:
        flags = np.zeros(self.X.shape[1], bool)
        flags[self.categorical] = True
        return flags

    def take(self, rows: Array) -> "Sample":
        """Return the sample of these rows alone."""
        weights = None if self.weights is None else self.weights[rows]
        return Sample(self.X[rows], self.classes[rows], self.class_count, weights, self.categorical)
