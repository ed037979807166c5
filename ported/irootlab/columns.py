"""What a model keeps of an `irdata`: its columns' names, and how it was read."""

from functools import lru_cache
from typing import Any

import numpy as np

from ported._base.text import distinct
from ported.irootlab.data import irdata
from ported.model.columns import Column


def columns_of(data: irdata) -> tuple[Column, ...]:
    """Name the columns by their wavenumbers or, without any, as IRootLab's tree text does."""
    if not has_axis(data):
        return nameless_columns(data.nf)
    return _axis_columns(data.fea_x.tobytes(), data._axis_prefix)


def has_axis(data: irdata) -> bool:
    """Tell whether `fea_x` fits the columns."""
    return data.fea_x is not None and len(data.fea_x) == data.nf


def is_nameless(data: irdata) -> bool:
    """IRootLab numbers the columns of a file that has no axis, so 1, 2, ... are no names."""
    if not has_axis(data):
        return True
    return not data._axis_prefix and np.array_equal(data.fea_x, np.arange(1, data.nf + 1))


def reading_of(data: irdata) -> dict[str, Any] | None:
    """Return what a model must remember, to read other files as this set was read."""
    return {"class_level": list(data._class_level)} if data._class_level else None


def nameless_columns(count: int) -> tuple[Column, ...]:
    """Return columns called as IRootLab's text calls them."""
    return tuple(Column(f"fea{i + 1}") for i in range(count))


@lru_cache(maxsize=4)  # Every fold, and every member of a bag, has the same axis.
def _axis_columns(axis: bytes, prefix: str) -> tuple[Column, ...]:
    from ported.files.dataset import axis_names

    return tuple(Column(prefix + name) for name in distinct(axis_names(np.frombuffer(axis))))
