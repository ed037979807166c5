"""MAT files of version 7.3, and those with tables, strings or other objects, through mat-io."""

import warnings
from enum import Enum
from typing import Any

import pandas as pd

from ported.files.mat_variables import plain_variables

# Importing mat-io sets an option of pandas, and pandas warns that the option is deprecated.
with warnings.catch_warnings(action="ignore"):
    _option = "future.infer_string"
    with pd.option_context(_option, pd.get_option(_option)):
        from matio import load_from_mat
        from matio.utils.matclass import MatlabOpaque


def object_variables(path: str) -> dict[str, Any]:
    """Read every variable. An object becomes a dictionary of its properties and "__class__"."""
    return plain_variables(load_from_mat(path), _unwrapped)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, pd.DataFrame):
        for name, column in value.items():
            if len(column) and isinstance(column.iloc[0], Enum):
                value[name] = column.map(_unwrapped)
    if isinstance(value, Enum):  # Its class is made up for the file, so it cannot be sent.
        return value.name
    if isinstance(value, MatlabOpaque):
        is_decoded = isinstance(value.properties, dict)
        return value.properties | {"__class__": value.classname} if is_decoded else None
    return value
