"""Choosing columns, and levels of the class labels."""

from typing import Any

import numpy as np

from ported._base.checks import Array, one_of, real_array
from ported._base.errors import InputError
from ported.irootlab.base import block
from ported.irootlab.data import data_set, irdata, labels_of, places

_MOST_COLUMNS = 10**7


def data_select_hierarchy(data: irdata, hierarchy: Any = None) -> irdata:
    """Keep these levels of labels such as "B|T", counted from 1, and merge the equal results."""
    from ported.files.dataset import select_levels

    classes, labels = select_levels(data_set(data).classes, labels_of(data), hierarchy, "hierarchy")
    levels = [int(level) for level in np.ravel([] if hierarchy is None else hierarchy)]
    if earlier := data._class_level:
        kept = [level for level in earlier if level] or [0]
        if max(levels, default=0) > len(kept):  # Labels assigned since then are not the file's.
            levels = []
        else:
            levels = [level and kept[level - 1] for level in levels] or list(earlier)
    return data.copy(classes=classes, classlabels=labels, _class_level=tuple(levels))


class fsel(block):
    """Selects columns.

    `v` holds column numbers (`v_type` "i"), wavenumbers ("x"), or one or more pairs that are the
    ends of ranges of either ("ri", "rx"). `flag_complement` selects the other columns.
    """

    v: Any = None
    v_type: str = "i"
    flag_complement: int = 0

    def do_use(self, data: irdata) -> irdata:
        v_type = one_of(self.v_type, "v_type", ("i", "x", "ri", "rx"))
        v = real_array([] if self.v is None else self.v, "v")
        if v_type[0] == "r" and v.size and (v.ndim not in (1, 2) or v.shape[-1] != 2):
            raise InputError(f"v must be a pair or a list of pairs, but has shape {v.shape}")
        if v_type == "i":
            columns = places(self.v, "v", data.nf, "column")
        elif v_type == "ri":
            columns = places(v.ravel(), "v", data.nf, "column")
        else:
            columns = nearest_columns(data, v.ravel())
        if v_type[0] == "r":
            columns = columns_between(columns)
        if self.is_on("flag_complement"):
            columns = np.setdiff1d(np.arange(data.nf), columns)
        return data.select_features(columns + 1)


def nearest_columns(data: irdata, wavenumbers: Array) -> Array:
    """Return the place of the first column that is nearest to each wavenumber."""
    if (axis := data.axis()) is None:
        raise InputError("columns cannot be found by wavenumber, since the data has no fea_x")
    for each in wavenumbers[~np.isfinite(wavenumbers)]:
        if each.clip(axis.min(), axis.max()) != axis[0]:  # Infinity always finds the first column.
            raise InputError(f"no column is nearest to the wavenumber {each}; give a finite one")
    return np.array([np.abs(axis - each).argmin() for each in wavenumbers], np.int64)


def columns_between(ends: Array) -> Array:
    """Return the places from one end to the other, for each two ends."""
    if np.ptp(ends.reshape(-1, 2), axis=1).sum() > _MOST_COLUMNS:
        raise InputError(f"the ranges in v cover more than {_MOST_COLUMNS:,} columns")
    ranges = [np.arange(min(pair), max(pair) + 1) for pair in ends.reshape(-1, 2)]
    return np.concatenate([ends[:0], *ranges])
