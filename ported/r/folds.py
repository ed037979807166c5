"""caret's stratified folds and partitions."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array, number, whole_number
from ported._base.errors import InputError
from ported._base.text import label_text
from ported.model.series import as_factor
from ported.r.generator import LARGEST_INTEGER, Generator, checked_generator, flag
from ported.r.text import collation_key


class Resamples(dict[str, Array]):
    """Named arrays of rows, counted from 1. It also serves as scikit-learn's `cv`."""

    def __init__(self, rows: Mapping[str, Array], row_count: int, are_training: bool) -> None:
        super().__init__(rows)
        self.row_count, self.are_training = row_count, are_training

    def split(
        self, X: Any = None, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Array, Array]]:
        """Yield each resample's training rows and held-out rows, counted from 0."""
        if X is not None:
            given = X.shape[0] if hasattr(X, "shape") else len(X)
            if given != self.row_count:
                raise InputError(f"the folds were made for {self.row_count} rows, not {given}")
        for rows in self.values():
            others = np.ones(self.row_count, bool)
            others[rows - 1] = False
            rest = np.flatnonzero(others)
            yield (rows - 1, rest) if self.are_training else (rest, rows - 1)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of resamples."""
        return len(self)


def createFolds(
    y: Any, k: int = 10, list: bool = True, returnTrain: bool = False, *, rng: Generator
) -> Any:
    """Divide the rows into `k` folds with the classes of `y` spread evenly.

    Returns `Resamples` of each fold's rows, or with `returnTrain` of all other rows.
    With `list=False` it returns each row's fold.
    """
    k, listed = whole_number(k, "k", 1, LARGEST_INTEGER), flag(list, "list")
    numbers = _fold_numbers(_rows_by_class(y), k, checked_generator(rng))
    if not listed:
        return numbers.astype(np.int64)
    return Resamples(_folds(numbers, flag(returnTrain, "returnTrain")), len(numbers), returnTrain)


def createMultiFolds(y: Any, k: int = 10, times: int = 5, *, rng: Generator) -> Resamples:
    """Return the training rows of `times` repeats of `createFolds`."""
    k, times = whole_number(k, "k", 1, LARGEST_INTEGER), whole_number(times, "times", 1)
    classes = _rows_by_class(y)
    folds: dict[str, Array] = {}
    row_count = sum(map(len, classes))
    _check_size(times * min(k, row_count), row_count)
    for repeat in _numbered("Rep", times):
        numbers = _fold_numbers(classes, k, checked_generator(rng))
        folds |= {f"{name}.{repeat}": rows for name, rows in _folds(numbers, True).items()}
    return Resamples(folds, row_count, True)


def createDataPartition(
    y: Any, times: int = 1, p: float = 0.5, list: bool = True, *, rng: Generator
) -> Any:
    """Draw the share `p` of each class of `y` for training, `times` over.

    Returns `Resamples`, or with `list=False` a matrix with a column of rows for each.
    """
    times, p = whole_number(times, "times", 1), number(p, "p", 0, 1)
    listed, rng = flag(list, "list"), checked_generator(rng)
    classes, resamples = _rows_by_class(y, in_level_order=True), {}
    if (row_count := sum(map(len, classes))) < 2:
        raise InputError("y must have at least two rows")
    _check_size(times, row_count)
    for name in _numbered("Resample", times):
        taken = np.zeros(row_count, bool)
        for rows in classes:
            size = math.ceil(len(rows) * p)  # partition-rounds-up
            taken[rows if len(rows) == 1 else rows[rng.places(len(rows), size)]] = True
        resamples[name] = np.flatnonzero(taken) + 1
    if listed:
        return Resamples(resamples, row_count, True)
    return np.column_stack([*resamples.values()])


def _rows_by_class(y: Any, in_level_order: bool = False) -> list[Array]:
    """Return the rows, from 0, of each class present, in the order that caret visits them."""
    if not len(factor := as_factor(y, "y")):
        raise InputError("y has no rows")
    if factor.codes.min() < 0:
        raise InputError(f"y has a missing value, in row {factor.codes.argmin() + 1}")
    is_factor = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    if not is_factor and factor.categories.inferred_type not in ("string", "boolean"):
        raise InputError(
            "y must be a Categorical or text: caret would bin numbers by their quantiles, "
            "so make class numbers a Categorical"
        )
    classes = _rows_by_code(factor.codes)
    if is_factor and in_level_order and len(classes) == len(factor.categories):
        return list(classes.values())
    labels = factor.categories.tolist()  # folds-sort-labels
    return [classes[j] for j in sorted(classes, key=lambda j: collation_key(label_text(labels[j])))]


def _rows_by_code(codes: Array) -> dict[int, Array]:
    counts = np.bincount(codes)
    present = np.flatnonzero(counts)
    parts = np.split(np.argsort(codes, kind="stable"), counts[present].cumsum()[:-1])
    return dict(zip(present.tolist(), parts, strict=True))


def _fold_numbers(classes: list[Array], k: int, rng: Generator) -> Array:
    row_count = sum(map(len, classes))
    if k >= row_count:
        return np.arange(1, row_count + 1)
    folds = np.arange(1, k + 1, dtype=np.min_scalar_type(k))  # Small integers sort quickest.
    numbers = np.empty(row_count, folds.dtype)
    for rows in classes:
        rounds, spare = divmod(len(rows), k)
        dealt = np.concatenate([np.tile(folds, rounds), folds[rng.places(k, spare)]])
        numbers[rows] = dealt[rng.places(len(rows), len(rows))] if rounds else dealt
    return numbers


def _folds(numbers: Array, training: bool) -> dict[str, Array]:
    if training:
        present = np.flatnonzero(np.bincount(numbers))  # empty-folds-vanish
        _check_size(len(present), len(numbers))
        folds = [np.flatnonzero(numbers != fold) + 1 for fold in present.tolist()]
    else:
        folds = [rows + 1 for rows in _rows_by_code(numbers).values()]
    return dict(zip(_numbered("Fold", len(folds)), folds, strict=True))


def _numbered(word: str, count: int) -> list[str]:
    return [f"{word}{each:0{len(str(count))}}" for each in range(1, count + 1)]


def _check_size(resample_count: int, row_count: int) -> None:
    if resample_count * row_count > LARGEST_INTEGER:
        raise InputError(
            f"{resample_count:,} resamples of {row_count:,} rows are too many: "
            f"their product may be {LARGEST_INTEGER:,} at most"
        )
