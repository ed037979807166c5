"""What runs in the child process for a MAT file. It imports little, so that it starts quickly."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.sparse import issparse

_DEEPEST = 12  # Objects can refer to each other in a circle.


def ordinary_variables(path: str, text_encoding: str) -> dict[str, Any] | None:
    """Read a file of version 5 to 7 that holds no objects. None if it needs mat-io after all."""
    # Whole doubles come as small integers; `mat_dtype` would mend that, but drop imaginary parts.
    try:
        return plain_variables(loadmat(path, appendmat=False, uint16_codec=text_encoding))
    except TypeError as error:
        if "buffer is too small" in str(error):  # MATLAB counts an emoji as two characters.
            return None
        raise


def plain_variables(
    variables: dict[str, Any], properties: Callable[[Any], Any] = lambda value: value
) -> dict[str, Any]:
    """Turn structs into dictionaries, and objects too, given a way to their `properties`."""

    def plain(value: Any, depth: int) -> Any:
        if depth > _DEEPEST:
            return None
        value = properties(value)
        if isinstance(value, dict):
            return {str(key): plain(each, depth + 1) for key, each in value.items()}
        if issparse(value):
            value = value.tocsc()
            value.check_format()  # Damage must show here, and not when the parent uses it.
        if (
            not isinstance(value, np.ndarray)
            or not value.dtype.hasobject
            or value.dtype.kind == "T"
        ):
            return value
        cells, names = value.ravel().tolist(), value.dtype.names
        if names:
            cells = [dict(zip(names, each, strict=True)) for each in cells]
        cells = [_scalar(plain(cell, depth + 1)) for cell in cells]
        if names and len(cells) == 1:
            return cells[0]
        return np.fromiter(cells, object, len(cells)).reshape(value.shape)

    return {name: plain(value, 0) for name, value in variables.items() if not name.startswith("__")}


def _scalar(cell: Any) -> Any:
    """A cell's one number or text, which is far quicker to send than an array."""
    is_scalar = isinstance(cell, np.ndarray) and cell.size == 1 and cell.dtype.kind in "biufU"
    return cell.item() if is_scalar else cell
