"""What the tree estimators accept: arrays and data frames, with numbers, text or times."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, time, timedelta
from functools import lru_cache
from typing import Any

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.plain import plain
from ported.learning.learner import Learner
from ported.learning.training import Target, Training
from ported.model.columns import Column, Columns
from ported.model.model import Model

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_NOT_NUMBERS = (str, date, time, timedelta, np.datetime64, np.timedelta64)


@contextmanager
def refusing() -> Iterator[None]:
    """Turn scikit-learn's refusals into `InputError`, which is a `ValueError` too."""
    try:
        yield
    except ValueError as error:
        raise error if isinstance(error, InputError) else InputError(str(error)) from None


def training_rows(
    estimator: Any, learner: Learner, X: Any, y: Any, weights: Any
) -> tuple[Training, Array]:
    """Return the rows, and the sorted classes. Notes the columns' names on the estimator."""
    X = _unwrapped(X)
    frame = _frame_of(X)
    values = _numbers(X) if frame is None else frame
    if hasattr(X, "columns"):
        with refusing():
            validate_data(estimator, X, skip_check_array=True)
    else:  # scikit-learn's search for names would be a tenth of a small fit.
        vars(estimator).pop("feature_names_in_", None)
        estimator.n_features_in_ = values.shape[1]
    classes, codes = class_codes(y, values.shape[0])
    name = getattr(y, "name", None)
    target = Target(codes, tuple(classes.tolist()), name if isinstance(name, str) else None)
    if hasattr(getattr(y, "dtype", None), "categories"):
        target = target.with_classes(plain(y.dtype.categories))
        target = replace(target, order="ordinal" if y.dtype.ordered else "declared")
    fields = {"weights": weights, "by_position": not hasattr(estimator, "feature_names_in_")}
    if fields["by_position"]:
        columns = _numbered_columns(values.shape[1])
    else:
        columns = tuple(map(Column, estimator.feature_names_in_))
    if frame is None:
        return Training(values, columns, target, **fields), classes
    names = [column.name for column in columns]
    return learner.training(frame.set_axis(names, axis=1), target, **fields), classes


@lru_cache(maxsize=2)
def _numbered_columns(width: int) -> tuple[Column, ...]:
    """Making these takes longer than growing a tree on a wide table does."""
    return Columns(Column(f"x{i}") for i in range(width))


def prediction_matrix(estimator: Any, X: Any, model: Model) -> Any:
    """Return X as the model's tree reads it, after checking its columns against training."""
    X = _unwrapped(X)
    frame = _frame_of(X, force=not Columns.of(model.columns).are_numbers)
    values = _numbers(X) if frame is None else frame
    named = hasattr(X, "columns")
    if named or hasattr(estimator, "feature_names_in_") or values.shape[1] != len(model.columns):
        with refusing():
            validate_data(estimator, X if named else values, reset=False, skip_check_array=True)
    if frame is None:
        return values
    from ported.model import frames

    return frames.matrix_for(model, frame.set_axis([c.name for c in model.columns], axis=1), "X")


def class_codes(y: Any, row_count: int) -> tuple[Array, Array]:
    """Return the sorted classes, and each row's index among them."""
    if y is None:
        raise InputError("a classifier requires y to be passed, but the target y is None")
    if np.ma.is_masked(y):
        raise InputError(f"y has a missing value (masked) in row {np.ma.getmaskarray(y).argmax()}")
    with refusing():
        labels = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
        if len(labels) != row_count:
            raise InputError(f"X has {row_count} rows, but y has {len(labels)}")
        if labels.dtype.kind in "iu" and labels.min() >= 0 and labels.max() < row_count:
            present = np.bincount(labels.astype(np.int64, copy=False)) > 0  # Quicker than sorting.
            return present.nonzero()[0].astype(labels.dtype), (present.cumsum() - 1)[labels]
        if labels.dtype.kind == "O":
            return _object_codes(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if classes.dtype.kind not in "biuU":
            check_array(labels, ensure_2d=False, dtype=None, input_name="y")
            check_classification_targets(labels)
    return classes, codes


def _object_codes(labels: Array) -> tuple[Array, Array]:
    import pandas as pd

    codes, found = pd.factorize(labels)
    if codes.min() < 0:
        raise InputError(f"y has a missing value (NaN or None) in row {codes.argmin()}")
    if not all(isinstance(label, str) for label in found):
        raise InputError("Unknown label type: y has dtype object, so every label must be a string")
    order = found.argsort()
    return found[order], order.argsort()[codes]


def _unwrapped(X: Any) -> Any:
    """Return an Arrow table as a pandas frame, and an array's masked cells as missing ones."""
    if type(X) is np.ndarray:
        return X
    if hasattr(X, "column_names") and hasattr(X, "to_pandas"):
        return X.to_pandas()
    if isinstance(X, np.ma.MaskedArray):
        if X.dtype.kind in "US":
            return np.where(np.ma.getmaskarray(X), np.array(None), X.data.astype(str))
        if X.dtype.kind in "Mm":
            return X.filled(X.dtype.type("NaT"))
        return np.ma.filled(X.astype(np.float64) if X.dtype.kind in "biu" else X, np.nan)
    return X


def _frame_of(X: Any, force: bool = False) -> Any:
    """Return X as a pandas frame if it is to be read column by column, and otherwise None."""
    pandas = sys.modules.get("pandas")
    if pandas is not None and isinstance(X, pandas.DataFrame):
        is_plain = all(isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in X.dtypes)
        return None if X.empty or (is_plain and not force) else X
    if isinstance(X, list) or (hasattr(X, "columns") and hasattr(X, "to_numpy")):
        with refusing():
            cells = np.asarray(X)
        X = np.array(X, object) if cells.dtype.kind == "U" else cells
    if not (isinstance(X, np.ndarray) and X.ndim == 2 and X.size):
        return None
    cell_types = set(map(type, X.flat)) if X.dtype == object else ()
    is_typed = X.dtype.kind in "USMm" or any(issubclass(each, _NOT_NUMBERS) for each in cell_types)
    if not (force or is_typed):
        return None
    import pandas as pd

    return pd.DataFrame(X.astype(str) if X.dtype.kind == "S" else X).infer_objects()


def _numbers(X: Any) -> Any:
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype in _FLOATS:
        return X
    with refusing():
        X = check_array(X, "csr", dtype=list(_FLOATS), ensure_all_finite=False, input_name="X")
    if isinstance(X, np.ndarray):
        return X
    from ported.model.matrices import SparseMatrix

    return SparseMatrix(X)
