"""Binary MAT files, of versions 5 to 7.3."""

import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from ported.files.dataset import Dataset
from ported.files.guarded import guarded
from ported.files.matlab import find_table
from ported.files.source import Source

# Importing mat-io sets an option of pandas, and pandas warns that the option is deprecated.
with warnings.catch_warnings(action="ignore"):
    _option = "future.infer_string"
    with pd.option_context(_option, pd.get_option(_option)):
        from matio import load_from_mat
        from matio.utils.matclass import MatlabOpaque


def read_mat(source: Source, variable: str | None) -> Dataset | pd.DataFrame:
    """Read the table that `variable` names, or the only one."""
    size = len(source.content)
    if source.path:
        return guarded("MAT file", size, _read, source.path, variable)
    with TemporaryDirectory() as folder:  # mat-io reads only files.
        copy = Path(folder, "copy.mat")
        copy.write_bytes(source.content)
        return guarded("MAT file", size, _read, str(copy), variable)


def _read(path: str, variable: str | None) -> Dataset | pd.DataFrame:
    variables = {k: v for k, v in load_from_mat(path).items() if not k.startswith("__")}
    return find_table(_plain(variables), variable)


def _plain(value: Any, depth: int = 0) -> Any:
    """Turn structs and objects into dictionaries, and sparse matrices into full ones."""
    if isinstance(value, MatlabOpaque):
        value = value.properties
    elif isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
        value = dict(zip(value.dtype.names, value.item(), strict=True))
    if isinstance(value, dict):  # Objects can refer to each other in a circle.
        return {str(k): _plain(v, depth + 1) for k, v in value.items()} if depth < 8 else None
    return value.toarray() if issparse(value) else value
