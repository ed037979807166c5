"""JSON that any parser reads. It has no infinity, so that is written as {"$float": "inf"}."""

import json
import math
from typing import Any

import numpy as np

from ported._base.errors import InputError
from ported._base.plain import plain
from ported._base.text import encodable

_FLOAT_KEY = "$float"


def json_text(value: Any) -> str:
    """Write a value on one line. What JSON cannot hold, a date say, becomes text."""
    is_ready = isinstance(value, np.ndarray) and value.dtype != object and np.isfinite(value).all()
    ready = value.tolist() if is_ready else _with_special_floats(plain(value))
    return encodable(json.dumps(ready, ensure_ascii=False, allow_nan=False, default=str))


def _with_special_floats(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_special_floats(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_with_special_floats, value))
    is_special = isinstance(value, float) and not math.isfinite(value)
    return {_FLOAT_KEY: repr(value)} if is_special else value


def parse_json(content: bytes) -> Any:
    """Read the bytes of a model's file."""

    def special_float(entry: dict[str, Any]) -> Any:
        is_special = len(entry) == 1 and entry.get(_FLOAT_KEY) in ("inf", "-inf", "nan")
        return float(entry[_FLOAT_KEY]) if is_special else entry

    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not JSON")

    try:
        return json.loads(content, object_hook=special_float, parse_constant=refuse)
    except UnicodeDecodeError:
        raise InputError("it is not JSON text in UTF-8; it is damaged, or no model file") from None
    except ValueError as error:
        raise InputError(f"it is cut short, damaged, or no model file ({error})") from None
    except RecursionError:
        raise InputError("it is nested too deeply to be a model file") from None
