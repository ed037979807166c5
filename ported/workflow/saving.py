"""Saving and loading fitted trees, as strict JSON."""

import json
import math
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.files.atomic import write_whole
from ported.files.source import FilePath, naming, path_text, read_source
from ported.model.columns import Column
from ported.model.model import Model, as_model
from ported.workflow.model_reading import (
    FLOAT_KEY,
    FORMAT,
    LABEL_TYPES,
    VERSION,
    model_from,
    node_arrays,
)


def save(model: Any, path: FilePath) -> None:
    """Write any fitted tree to a JSON file. The file is replaced whole or not at all."""
    write_whole(path_text(path), model_json(model))


def load(path: FilePath) -> Any:
    """Return the `TreeClassifier`, `clssr_tree` or ImbTreeEntropy tree that a file holds.

    Nothing in the file is run, and the criterion's plugin is not needed.
    """
    model = load_model(path)
    if model.kind == "clssr_tree":
        from ported.irootlab import clssr_tree

        return clssr_tree.from_model(model)
    if model.kind == "ImbTreeEntropy":
        from ported.imbtree import TreeNode

        return TreeNode(model)
    from ported.sklearn import TreeClassifier

    return TreeClassifier.from_model(model)


def load_model(path: FilePath) -> Model:
    """Return the model in a file that `save` wrote, or that was captured in MATLAB or R."""
    with naming(path) as name:
        document = _parsed(read_source(name).content[:])
        if isinstance(document, dict) and document.get("format") == FORMAT:
            return model_from(document)
        from ported.workflow.captured import is_captured, open_captured

        if is_captured(document):
            return open_captured(document)
        raise InputError(f'it is JSON, but no model: it lacks "format": "{FORMAT}"')


def model_json(model: Any) -> str:
    """Return the text of a model's file: a line per field, per column and per array of nodes."""
    model = as_model(model)
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "kind": model.kind,
        "target": model.target,
        "by_position": model.by_position,
        "settings": _plain(model.settings),
        "classes": _labels(model.classes),
    }
    columns = ",\n".join(f"    {_json(_column_entry(column))}" for column in model.columns)
    nodes = ",\n".join(
        f'    "{name}": {_json(None if array is None else _listed(array))}'
        for name, array in node_arrays(model).items()
    )
    head = "".join(f'  "{name}": {_json(value)},\n' for name, value in fields.items())
    text = f'{{\n{head}  "columns": [\n{columns}\n  ],\n  "nodes": {{\n{nodes}\n  }}\n}}\n'
    return text.encode(errors="backslashreplace").decode()  # Half a surrogate pair has no UTF-8.


def _column_entry(column: Column) -> dict[str, Any]:
    if column.levels is None:
        return {"name": column.name}
    return {"name": column.name, "levels": _labels(column.levels), "ordered": column.ordered}


def _labels(labels: tuple[Any, ...]) -> list[Any]:
    """Return classes or levels. Any but text, numbers and logicals, a date say, become text."""
    return [_plain(each if isinstance(each, LABEL_TYPES) else str(each)) for each in labels]


def _listed(array: Array) -> Any:
    return array.tolist() if np.isfinite(array).all() else _plain(array.tolist())


def _plain(value: Any) -> Any:
    """Return a value as JSON can hold it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float) and not math.isfinite(value):
        return {FLOAT_KEY: repr(value)}
    return value if value is None or isinstance(value, str | int | float) else str(value)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _parsed(content: bytes) -> Any:
    def special_float(entry: dict[str, Any]) -> Any:
        is_special = len(entry) == 1 and entry.get(FLOAT_KEY) in ("inf", "-inf", "nan")
        return float(entry[FLOAT_KEY]) if is_special else entry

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
