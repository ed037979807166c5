"""Opening IRootLab's data files as its loaders do."""

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported.files.dataset import Dataset
from ported.files.formats import read_contents
from ported.files.irootlab import read_basic
from ported.files.options import Options
from ported.files.source import FilePath, naming
from ported.irootlab.data import irdata

# The wavenumbers that IRootLab assumes for a MAT file without an axis.
_DEFAULT_RANGE = (1801.47, 898.81)


def read_irdata(path: FilePath, *, encoding: str | None = None) -> irdata:
    """Read a MAT file, or text in the iroot, pir or basic layout, with IRootLab's class numbers."""
    with naming(path) as name:
        data = read_contents(name, None, Options(encoding), read_basic)
        if isinstance(data, pd.DataFrame):
            raise InputError("it holds no IRootLab data set (X with classes); try read_table")
        _fill_in(data)
        return irdata(
            data.X, data.classes, data.classlabels, data.fea_x, data.groupcodes, data.obsnames
        )


def _fill_in(data: Dataset) -> None:
    """Add what IRootLab's loader for this layout makes up, and drop what it does not keep."""
    rows, columns = data.X.shape
    if data.fea_x is None:
        first, last = _DEFAULT_RANGE if data.layout == "MAT" else (1, columns)
        data.fea_x = np.linspace(first, last, columns)
    if data.layout == "iroot" and data.classes is None:
        data.classes, data.classlabels = np.zeros(rows, np.int64), ["Class 0"]
    if data.layout == "pir":
        data.obsnames = None
