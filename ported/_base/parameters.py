"""Parameters written as text, as on the command line."""

import ast
import re
from typing import Any

from ported._base.errors import InputError


def parameter_value(text: str) -> Any:
    """Read a number, a list, True, False, None or quoted text; leave other text as it is."""
    text = text.strip()
    for read in (int, float, ast.literal_eval):
        try:
            return read(text)
        except (ValueError, TypeError, SyntaxError, RecursionError):
            pass
    if text.startswith("["):
        raise InputError(f"{text!r:.60} is no list; write a matrix as [[0, 1], [5, 0]]")
    return text


def name_and_values(text: str) -> tuple[str, dict[str, Any]]:
    """Read `NAME`, or `NAME:key=value,key=value`."""
    name, *pairs = re.split(r"[:,]\s*(\w+)\s*=", text)
    return name, dict(zip(pairs[::2], map(parameter_value, pairs[1::2]), strict=True))
