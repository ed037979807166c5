"""Turning NumPy's and pandas' values into Python's own."""

from collections.abc import Mapping
from typing import Any

_SCALARS = (str, int, float, bool, type(None))


def plain(value: Any) -> Any:
    """Return a copy made of dicts, lists and Python's scalars. Anything else is left as it is."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        listed = value.tolist()
        return plain(listed) if getattr(value, "dtype", None) == "O" else listed
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value
