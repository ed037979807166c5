"""IRootLab's data set."""

from dataclasses import field
from typing import Any, Self

import numpy as np

from ported._base.checks import Array, real_array, vector, whole_array
from ported._base.errors import InputError
from ported.irootlab.objects import MatlabObject
from ported.tree.entries import MAX_CLASSES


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
    refuse_nan(values)
    if len(numbers) != len(values):
        raise InputError(f"classes has {len(numbers)} entries for the {len(values)} rows of X")
    return values, numbers


def refuse_nan(X: Array) -> None:
    """Refuse a matrix that holds NaN, saying where."""
    if np.isnan(X.min(initial=0)):
        row, column = np.argwhere(np.isnan(X))[0] + 1
        raise InputError(f"X holds NaN, first in row {row}, column {column}")


class irdata(MatlabObject):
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
    _is_vector: bool = field(init=False)
    _axis_prefix: str = field(default="", init=False)
    """Stands before the numbers of `fea_x` in views, where they are no wavenumbers: PC1, PC2."""
    _class_level: tuple[int, ...] = field(default=(), init=False)
    """The parts of its file's labels that it has kept, so that a model reads new files alike."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "X":
            value = real_array(value, name)
            vars(self)["_is_vector"], value = value.ndim == 1, matrix(value)
        elif value is not None and name == "classes":
            value = vector(whole_array(value, name), name)
        elif value is not None and name == "fea_x":
            value = vector(real_array(value, name), name)
        elif value is not None and name in ("classlabels", "groupcodes", "obsnames"):
            value = texts(value, name)
        super().__setattr__(name, value)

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

    def map_rows(self, idxs: Any) -> Self:
        """Return these rows: numbers from 1, or a Boolean mask.

        As in IRootLab, labels that are left without rows go, and the other classes are renumbered.
        """
        rows = places(idxs, "idxs", self.no, "row")
        part: dict[str, Any] = dict.fromkeys(("classes", "classlabels", "groupcodes", "obsnames"))
        subset, listed = self.copy(X=self.X[rows], **part), rows.tolist()
        if (classes := self.per_row("classes")) is not None:
            part["classes"], part["classlabels"] = _renumbered(classes[rows], self.classlabels)
        for name in ("groupcodes", "obsnames"):
            if (entries := self.per_row(name)) is not None:
                part[name] = [entries[row] for row in listed]
        vars(subset).update(part)  # Checked already.
        return subset

    def split_map(self, map: Any) -> list[Any]:
        """Return `map_rows` of each vector in a list, or in a list of lists, nested alike."""
        return [
            self.map_rows(each) if _is_flat(each) else self.split_map(each)
            for each in ([map] if _is_flat(map) and np.size(map) else map)
        ]

    def select_features(self, idxs: Any) -> Self:
        """Return these columns of `X` and `fea_x`: numbers from 1, or a Boolean mask."""
        columns = places(idxs, "idxs", self.nf, "column")
        return self.with_columns(self.X.take(columns, axis=1), columns)

    def with_columns(self, X: Array, kept: Array | slice) -> Self:
        """Return a copy whose `X` is new, and whose columns lie at these places of the axis."""
        axis = self.axis()
        return self.copy(X=X, fea_x=None if axis is None else axis[kept].copy())

    def with_factors(self, X: Array, prefix: str) -> Self:
        """Return a copy whose columns are new quantities, which `fea_x` numbers from 1."""
        return self.copy(X=X, fea_x=np.arange(1, X.shape[1] + 1), _axis_prefix=prefix)

    def as_one_row(self, width: int) -> Self:
        """Return this set or, if X was given as a vector of this length, that as one row."""
        return self.copy(X=self.X.T) if self._is_vector and self.no == width else self

    def without_rows(self) -> Self:
        """Return the columns and the labels alone."""
        return self.copy(X=np.empty((0, self.nf)), classes=None, groupcodes=None, obsnames=None)

    def axis(self) -> Array | None:
        """Return `fea_x`, which must have an entry per column, or None if it is empty."""
        return self._sized("fea_x", self.nf, "columns")

    def per_row(self, name: str) -> Any:
        """Return a field that must have an entry per row, or None if it is empty."""
        return self._sized(name, self.no, "rows")

    def _sized(self, name: str, size: int, unit: str) -> Any:
        value = getattr(self, name)
        if value is None or not len(value):
            return None
        if len(value) != size:
            raise InputError(f"{name} has {len(value)} entries for the {size} {unit} of X")
        return value

    def __repr__(self) -> str:
        return f"<irdata: {self.no} observations, {self.nf} features, classes {self.classlabels}>"


def data_set(data: Any) -> irdata:
    """Return `data` if it is an `irdata`."""
    if not isinstance(data, irdata):
        raise InputError(f"data must be an irdata, not {type(data).__name__}")
    return data


def places(idxs: Any, name: str, size: int, unit: str) -> Array:
    """Return row or column numbers from 1, or a Boolean mask, as places from 0."""
    numbers = vector(whole_array([] if idxs is None else idxs, name), name)
    if np.asarray(idxs).dtype == bool:  # As in MATLAB, a mask of another length will do.
        numbers = np.flatnonzero(numbers) + 1
    if len(numbers) and (numbers.min() < 1 or numbers.max() > size):
        raise InputError(f"{name} must be {unit} numbers from 1 to {size}")
    return numbers - 1


def labels_of(data: irdata) -> list[str]:
    """Return a label for every class. A set without labels has its class numbers for them."""
    classes = data.classes
    count = 0 if classes is None else int(classes.max(initial=-1)) + 1
    if not data.classlabels and count <= MAX_CLASSES:
        return list(map(str, range(count)))
    if count > data.nc:
        raise too_few_labels(data.nc, count - 1)
    return data.classlabels


def too_few_labels(count: int, largest_class: int) -> InputError:
    """Build the error for a class that has no label."""
    return InputError(
        f"classlabels has {count} labels, but classes, which count from 0, go up to {largest_class}"
    )


def _renumbered(classes: Array, labels: list[str] | None) -> tuple[Array, list[str] | None]:
    """rows-renumber. A set without labels gets its old numbers as labels, if they change."""
    used = np.unique(classes)
    used = used[used >= 0]
    numbers = np.where(classes < 0, classes, used.searchsorted(classes))
    if not labels:
        return numbers, None if (numbers == classes).all() else list(map(str, used))
    if len(used) and used[-1] >= len(labels):
        raise too_few_labels(len(labels), used[-1])
    return numbers, [labels[j] for j in used]


def _is_sequence(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _is_flat(value: Any) -> bool:
    """Tell a number, a row or a column from a list of those."""
    if isinstance(value, np.ndarray) and value.dtype != object:
        return sum(length > 1 for length in value.shape) < 2
    return not (_is_sequence(value) and any(map(_is_sequence, value)))


def texts(value: Any, name: str) -> list[str]:
    """Return labels, codes or names as a list of texts."""
    if not _is_sequence(value):
        raise InputError(f"{name} must be a list of texts, not {value!r:.60}")
    cells = np.asarray(value, object).reshape(-1)
    # SciPy reads each text of a cell array as an array.
    return ["".join(map(str, c.flat)) if isinstance(c, np.ndarray) else str(c) for c in cells]
