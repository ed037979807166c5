"""Rubber-band baseline correction."""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel, kernel_matrix
from ported._base.errors import InputError
from ported._base.threads import Workers, thread_count
from ported.irootlab.base import block
from ported.irootlab.data import irdata

_CELLS_PER_TASK = 1 << 19


class pre_bc_rubber(block):
    """Subtracts each row's lower convex hull. NaN stays. `flag_trim` drops the two ends."""

    flag_trim: int = 1

    def do_use(self, data: irdata) -> irdata:
        trim = int(self.is_on("flag_trim"))
        if data.nf < 1 + trim:
            raise InputError(f"X has {data.nf} columns, too few for pre_bc_rubber")
        corrected = np.empty((data.no, data.nf - 2 * trim))
        step = max(1, _CELLS_PER_TASK // data.nf)

        def correct(start: int) -> None:
            rows = kernel_matrix(np.ascontiguousarray(data.X[start : start + step]))
            if (infinite := np.isinf(rows)).any():  # rubber-infinity
                infinite[:, 1:-1] &= rows[:, 1:-1] < 0  # An infinite peak lies above the hull.
                for i, j in np.argwhere(infinite) + 1:
                    raise InputError(f"row {start + i} has no baseline: column {j} is infinite")
            _subtract_hulls(rows, trim, corrected[start : start + step])

        with Workers(thread_count(None)) as workers:
            workers.map(correct, range(0, data.no, step))
        return data.with_columns(corrected, slice(trim, data.nf - trim))


@kernel
def _subtract_hulls(X: Array, trim: int, corrected: Array) -> None:
    width = X.shape[1]
    corners, excess = np.zeros(width, np.int64), np.zeros(width)
    for i in range(len(X)):
        y, top = X[i], -1
        for j in range(width):  # Andrew's monotone chain: each column is dropped at most once.
            excess[j] = y[j] - y[j]
            if np.isnan(y[j]) and 0 < j < width - 1:
                continue
            while top > 0:
                a, b = corners[top - 1], corners[top]
                if (y[b] - y[a]) * (j - a) <= (y[j] - y[a]) * (b - a):
                    break
                top -= 1
            top += 1
            corners[top] = j
        for k in range(top):
            a, b = corners[k], corners[k + 1]
            slope = (y[b] - y[a]) / (b - a)
            for j in range(a + 1, b):
                excess[j] = y[j] - (y[a] + slope * (j - a))
        for j in range(corrected.shape[1]):
            corrected[i, j] = excess[j + trim]
