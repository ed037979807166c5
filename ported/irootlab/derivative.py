"""Savitzky-Golay differentiation."""

import numpy as np
from numpy.polynomial import legendre

from ported._base.checks import whole_number
from ported._base.errors import InputError
from ported.irootlab.base import block
from ported.irootlab.data import irdata

_MOST_DEGREE = 50


class pre_diff_sg(block):
    """The derivative, by column number, of a polynomial fitted to each run of `ncoeff` columns.

    `order` is 1 or 2, and `porder` is the polynomial's degree. Half a run is lost at each end.
    """

    order: int = 1
    porder: int = 2
    ncoeff: int = 9

    def do_use(self, data: irdata) -> irdata:
        order = whole_number(self.order, "order", 1, 2)
        porder = whole_number(self.porder, "porder", order, _MOST_DEGREE)
        ncoeff = whole_number(self.ncoeff, "ncoeff", porder + 1)
        if ncoeff % 2 == 0 or ncoeff > data.nf:
            raise InputError(f"ncoeff must be odd and at most the {data.nf} columns, not {ncoeff}")
        half = ncoeff // 2
        # Importing scipy.signal for these weights would take longer than most scripts.
        fit = np.linalg.pinv(legendre.legvander(np.linspace(-1, 1, ncoeff), porder))
        weights = legendre.legval(0, legendre.legder(fit, order, scl=1 / half))
        # All rows as one signal. The runs that span two rows are among the ends that are dropped.
        filtered = np.correlate(data.X.ravel(), weights, "same") if data.no else data.X
        kept = slice(half, data.nf - half)
        return data.with_columns(filtered.reshape(data.X.shape)[:, kept], kept)
