"""IRootLab's data set."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ported._base.checks import Array, real_array, vector, whole_array
from ported._base.errors import InputError


def matrix(X: Any) -> Array:
    """Return X as a matrix of doubles. A vector is one column."""
    values = real_array(X, "X")
    if values.ndim > 2:
        raise InputError(f"X must be a matrix, but has shape {values.shape}")
    return values if values.ndim == 2 else values.reshape(-1, 1)


def training_rows(X: Any, classes: Any) -> tuple[Array, Array]:
    """Check rows to learn from: a matrix without NaN, and one whole class number per row."""
    values = matrix(X)
    numbers = vector(whole_array([] if classes is None else classes, "classes"), "classes")
    if len(numbers) == 1 and np.ndim(X) == 1:
        values = values.T
    if values.size == 0:
        raise InputError(f"X is empty: its shape is {values.shape}")
    if np.isnan(values.min()):
        row, column = np.argwhere(np.isnan(values))[0] + 1
        raise InputError(f"X holds NaN, first in row {row}, column {column}")
    if len(numbers) != len(values):
        raise InputError(f"classes has {len(numbers)} entries for the {len(values)} rows of X")
    return values, numbers


@dataclass(eq=False, repr=False)
class irdata:
    """Observations in rows, as IRootLab's `irdata`. Every field can be assigned later.

    `classes` count from 0 and index `classlabels`. `fea_x` is the axis of the columns, usually
    wavenumbers, and `groupcodes` names each row's patient or sample.
    """

    X: Any = ()
    classes: Any = None
    classlabels: Any = None
    fea_x: Any = None
    groupcodes: Any = None
    obsnames: Any = None

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "X":
            given, value = value, matrix(value)
            self._is_vector = np.ndim(given) == 1
        elif value is not None and name == "classes":
            value = vector(whole_array(value, name), name)
        elif value is not None and name == "fea_x":
            value = vector(real_array(value, name), name)
        elif value is not None and name in ("classlabels", "groupcodes", "obsnames"):
            value = _texts(value, name)
        super().__setattr__(name, value)

    def rows_of_width(self, width: int) -> Array:
        """Return X. Given as a vector of this length, it is one row."""
        return self.X.T if self._is_vector and self.no == width else self.X

    @property
    def no(self) -> int:
        """The number of observations."""
        return self.X.shape[0]

    @property
    def nf(self) -> int:
        """The number of features."""
        return self.X.shape[1]

    @property
    def nc(self) -> int:
        """The number of class labels."""
        return len(self.classlabels or ())

    def map_rows(self, idxs: Sequence[int]) -> "irdata":
        """Return the data set of these rows, counted from 1."""
        rows = vector(whole_array(idxs, "idxs"), "idxs") - 1
        if ((rows < 0) | (rows >= self.no)).any():
            raise InputError(f"idxs must be row numbers from 1 to {self.no}")
        classes, groupcodes, obsnames = (
            [field[row] for row in rows] if field is not None and len(field) == self.no else None
            for field in (self.classes, self.groupcodes, self.obsnames)
        )
        return irdata(self.X[rows], classes, self.classlabels, self.fea_x, groupcodes, obsnames)

    def __repr__(self) -> str:
        return f"<irdata: {self.no} observations, {self.nf} features, classes {self.classlabels}>"


def data_set(data: Any) -> irdata:
    """Return `data` if it is an `irdata`."""
    if not isinstance(data, irdata):
        raise InputError(f"data must be an irdata, not {type(data).__name__}")
    return data


def _texts(value: Any, name: str) -> list[str]:
    if isinstance(value, str) or not hasattr(value, "__len__"):
        raise InputError(f"{name} must be a list of texts, not {value!r:.60}")
    return [str(each) for each in np.asarray(value, object).reshape(-1)]
