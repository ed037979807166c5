"""Scaling rows and columns."""

from dataclasses import field
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.irootlab.base import block
from ported.irootlab.data import irdata, places
from ported.irootlab.selection import columns_between, nearest_columns

_TINY = np.finfo(float).tiny
_ROW_STEPS, _COLUMN_STEPS = "anv1", "cs"
_AMIDE_I = (1610, 1680)


class pre_norm(block):
    """Scales each row, and then each column, by the letters in `types`. It learns nothing.

    A row is divided by its mean ("a"), its Euclidean norm ("n"), its maximum over the columns
    `idxs_fea` ("v"), or its Amide I peak ("1"). A column is centred ("c") or standardised ("s").
    """

    types: str = "c"
    idxs_fea: Any = None

    @np.errstate(all="ignore")
    def do_use(self, data: irdata) -> irdata:
        types, X = self.types, data.X
        if not isinstance(types, str) or set(types) - set(_ROW_STEPS + _COLUMN_STEPS):
            letters = ", ".join(_ROW_STEPS + _COLUMN_STEPS)
            raise InputError(f"types must be letters among {letters}, not {types!r}")
        if "s" in types and data.no and (constant := _spreads(X - _means(X)) == 0).any():
            raise InputError(
                f"column {constant.argmax() + 1} cannot be standardised: it is constant"
            )
        if row_steps := [letter for letter in _ROW_STEPS if letter in types]:
            X = X / self._divisors(data, row_steps[0])[:, None]  # one-row-step
        if "s" in types or "c" in types:
            X = X - _means(X)
        if "s" in types:
            X /= _spreads(X)
        return data.copy() if X is data.X else data.copy(X=X)

    def _divisors(self, data: irdata, letter: str) -> Array:
        X = data.X
        if letter == "a":
            return X.sum(axis=1) / data.nf
        if letter == "n":
            return np.sqrt(np.einsum("ij,ij->i", X, X))
        if letter == "1":
            ends = nearest_columns(data, np.array(_AMIDE_I))
            if data.fea_x.max() < _AMIDE_I[0] or data.fea_x.min() > _AMIDE_I[1]:
                raise InputError("fea_x does not reach the Amide I band, from 1610 to 1680")
            X = X[:, columns_between(ends)]
        elif len(chosen := places(self.idxs_fea, "idxs_fea", data.nf, "column")):
            X = X[:, chosen]
        return np.fmax.reduce(X, axis=1, initial=np.nan)


class pre_norm_vector(pre_norm):
    """Divides each row by its Euclidean norm."""

    types: str = "n"


class pre_norm_amide1(pre_norm):
    """Divides each row by its maximum between the wavenumbers 1680 and 1610."""

    types: str = "1"


class pre_norm_meanc(pre_norm):
    """Centres each column of whichever set it is given. `pre_meanc` learns the means instead."""

    types: str = "c"


class pre_norm_std(pre_norm):
    """Standardises each column of whichever set it is given. `pre_std` learns to instead."""

    types: str = "s"


class pre_meanc(block):
    """Subtracts the training set's `means`."""

    means: Any = field(default=None, init=False)

    def do_train(self, data: irdata) -> None:
        self.means = training_means(self, data, least_rows=1)

    @np.errstate(all="ignore")
    def do_use(self, data: irdata) -> irdata:
        return data.copy(X=data.X - self.means)


class pre_std(block):
    """Subtracts the training set's `means`, and divides by its `stds`, whose divisor is `no`."""

    means: Any = field(default=None, init=False)
    stds: Any = field(default=None, init=False)

    @np.errstate(all="ignore")
    def do_train(self, data: irdata) -> None:
        self.means = training_means(self, data, least_rows=2)  # std-one-row
        self.stds = _spreads(data.X - self.means)

    @np.errstate(all="ignore")  # std-constant-column
    def do_use(self, data: irdata) -> irdata:
        X = data.X - self.means
        X /= self.stds + _TINY
        return data.copy(X=X)


@np.errstate(all="ignore")
def training_means(learner: block, data: irdata, least_rows: int) -> Array:
    """Return the columns' means, refusing a set that has too few rows."""
    if data.no < least_rows or not data.nf:
        raise InputError(f"{type(learner).__name__} cannot learn from X of shape {data.X.shape}")
    return _means(data.X)


def _means(X: Array) -> Array:
    # NumPy adds row after row, as the original does, only down a matrix that is stored by rows.
    sums = X.cumsum(axis=0)[-1] if X.size == len(X) > 0 else np.ascontiguousarray(X).sum(axis=0)
    return sums / len(X)


def _spreads(centred: Array) -> Array:
    return np.sqrt(_means(centred * centred))
