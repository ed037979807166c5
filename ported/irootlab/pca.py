"""Principal component analysis."""

from dataclasses import field
from typing import Any

import numpy as np

from ported._base.checks import Array, whole_number
from ported._base.errors import InputError
from ported.irootlab.base import block
from ported.irootlab.data import irdata, refuse_nan
from ported.irootlab.normalisation import training_means


class fcon_pca(block):
    """Projects onto the first `no_factors` principal components (0: all), without centring.

    They are the columns of `L`. The first of the largest entries of each is positive.
    """

    no_factors: int = 10
    L: Any = field(default=None, init=False)

    def do_train(self, data: irdata) -> None:
        wanted = whole_number(self.no_factors, "no_factors")
        count = wanted if 0 < wanted < data.nf else data.nf
        means = training_means(self, data, least_rows=2)
        if not (finite := np.isfinite(means)).all():
            refuse_nan(data.X)
            raise InputError(f"column {finite.argmin() + 1} of X has no finite mean")
        L = _components(data.X - means, count)
        sizes = np.abs(L)
        leading = (sizes >= (1 - 1e-6) * sizes.max(axis=0)).argmax(axis=0)
        self.L = np.ascontiguousarray(L * np.sign(L[leading, np.arange(count)]))

    @np.errstate(all="ignore")
    def do_use(self, data: irdata) -> irdata:
        return data.with_factors(data.X @ self.L, "PC")


def _components(centred: Array, count: int) -> Array:
    rows, width = centred.shape
    if count < rows < width / 2:  # Few, long spectra: the covariance would be needlessly large.
        return np.linalg.svd(centred, full_matrices=False)[2][:count].T
    with np.errstate(all="ignore"):
        scatter = centred.T @ centred
    if not np.isfinite(scatter).all():
        raise InputError("X has values too large for their covariance to be computed")
    # SciPy can find just a few, but its BLAS's threads then contend with NumPy's for a while.
    if width < 1000:
        return np.linalg.eigh(scatter)[1][:, ::-1][:, :count]
    from scipy import linalg

    wanted = (width - count, width - 1)
    return linalg.eigh(scatter, subset_by_index=wanted, check_finite=False)[1][:, ::-1]
