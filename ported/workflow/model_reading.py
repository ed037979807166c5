"""From a model file's JSON to a model. Types and shapes are checked here, and then the tree."""

import re
from itertools import chain
from typing import Any, get_args

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import encodable
from ported.model.arrays import STOP, Rules, Tree, shares_of
from ported.model.columns import DATE_ORDERS, TIME_KINDS, Column
from ported.model.model import Model, OnMissing
from ported.model.soundness import check_model, damaged, require

FORMAT = "ported-model"
VERSION = 2
LABEL_TYPES = (str, int, float, bool)

_NONE = type(None)
_MOST_NESTING = 20
_MOST_CELLS = 1 << 29
# Version 1 had three kinds, and left to its reader what later files say themselves.
_VERSION_1_KINDS = {
    "TreeClassifier": ("routed", True, False),
    "ImbTreeEntropy": ("refused", False, True),
    "clssr_tree": ("unclassified", False, False),
}


def format_version(document: dict[str, Any], newest: int) -> int:
    """Return a parsed file's version, unless it is later than `newest`."""
    version = field_of(document, "version", int)
    if version > newest:
        raise InputError(
            f"it has format version {version}, and this ported reads up to version {newest};"
            " upgrade ported"
        )
    require(version >= 1, "version must be at least 1")
    return version


def model_from(document: dict[str, Any]) -> Model:
    """Return the model that a parsed file describes."""
    version = format_version(document, VERSION)
    nodes = field_of(document, "nodes", dict)
    size = len(field_of(nodes, "right", list))
    require(size, "there are no nodes")
    if version == 1:
        document = _from_version_1(document, nodes, size)
        nodes = document["nodes"]
    settings = field_of(document, "settings", dict)
    reading = field_of(document, "reading", dict, _NONE)
    require(_is_shallow([settings, reading]), "settings or reading is nested too deeply")

    width = field_of(nodes, "width", int)
    require(0 < width * size <= _MOST_CELLS, f"nodes times classes must be up to {_MOST_CELLS:,}")
    masses = _by_class(nodes, "masses", size, width)
    if field_of(nodes, "probabilities", dict, _NONE) is None:
        probabilities = shares_of(masses)
    else:
        probabilities = _by_class(nodes, "probabilities", size, width)
    rules = Rules(
        _numbers(nodes, "column", int, size),
        _numbers(nodes, "threshold", float, size),
        _numbers(nodes, "missing", int, size).clip(-1, STOP + 1).astype(np.int8),
        _numbers(nodes, "level_count", int, size),
        _numbers(nodes, "level_codes", int),
        _numbers(nodes, "level_places", int),
    )
    right, count = (_numbers(nodes, name, int, size) for name in ("right", "count"))
    impurity, decisions = (
        None if field_of(nodes, name, list, _NONE) is None else _numbers(nodes, name, kind, size)
        for name, kind in (("impurity", float), ("decision", int))
    )
    is_estimator = field_of(document, "estimator_classes", list, _NONE) is not None
    model = Model(
        field_of(document, "kind", str),
        Tree(rules, right, count, masses),
        tuple(map(_column, field_of(document, "columns", list))),
        _labels(document, "classes"),
        probabilities,
        _numbers(nodes, "label", int, size),
        target=field_of(document, "target", str, _NONE),
        settings=settings,
        impurity=impurity,
        by_position=field_of(document, "by_position", bool),
        reading=reading,
        on_missing=_one_of(document, "on_missing", get_args(OnMissing)),
        midpoints=field_of(document, "midpoints", bool),
        sized_by_rows=field_of(document, "sized_by_rows", bool),
        decisions=decisions,
        estimator_classes=_labels(document, "estimator_classes") if is_estimator else None,
    )
    return check_model(model)


def non_zeros(table: Array) -> dict[str, Array]:
    """Return a table of nodes by classes as a file holds it."""
    nodes, classes = table.nonzero()
    sizes = np.bincount(nodes, minlength=len(table))
    return {"sizes": sizes, "classes": classes, "values": table[nodes, classes]}


def _by_class(nodes: dict[str, Any], name: str, size: int, width: int) -> Array:
    stored = field_of(nodes, name, dict)
    sizes = _numbers(stored, "sizes", int, size)
    require((sizes >= 0) & (sizes <= width), f"the sizes of {name} must be from 0 to {width}")
    classes = _numbers(stored, "classes", int, int(sizes.sum()))
    require((classes >= 0) & (classes < width), f"{name} has a class beyond the width")
    table = np.zeros((size, width))
    table[np.arange(size).repeat(sizes), classes] = _numbers(stored, "values", float, len(classes))
    return table


def _from_version_1(document: dict[str, Any], nodes: dict[str, Any], size: int) -> dict[str, Any]:
    on_missing, midpoints, by_rows = _VERSION_1_KINDS[_one_of(document, "kind", _VERSION_1_KINDS)]
    tables = {name: _rows(nodes, name, size) for name in ("masses", "probabilities")}
    width = tables["masses"].shape[1]
    require(tables["probabilities"].shape[1] == width, f"probabilities must be {width} wide")
    decisions = _rows(nodes, "notes", size).sum(axis=1)
    require(np.abs(decisions) <= 2**53, "notes has a number that is too large")
    changed = {
        name: {part: each.tolist() for part, each in non_zeros(table).items()}
        for name, table in tables.items()
    }
    listed = decisions.astype(np.int64).tolist() if decisions.any() else None
    return document | {
        "reading": None,
        "on_missing": on_missing,
        "midpoints": midpoints,
        "sized_by_rows": by_rows,
        "estimator_classes": None,
        "nodes": nodes | changed | {"width": width, "decision": listed},
    }


def _rows(nodes: dict[str, Any], name: str, size: int) -> Array:
    rows = field_of(nodes, name, list)
    require(len(rows) == size and set(map(type, rows)) == {list}, f"{name} needs a list per node")
    require(len(set(map(len, rows))) == 1, f"{name} must have as many entries for each node")
    return _numbers({name: list(chain.from_iterable(rows))}, name, float).reshape(
        size, len(rows[0])
    )


def _column(entry: Any) -> Column:
    require(isinstance(entry, dict), "each of columns must be an object")
    name = encodable(field_of(entry, "name", str))
    if "levels" in entry:
        return Column(name, _labels(entry, "levels"), field_of(entry, "ordered", bool))
    known = {"time": TIME_KINDS, "date_order": DATE_ORDERS}
    given = {key: _one_of(entry, key, known[key]) for key in known if key in entry}
    if "zone" in entry:
        given["zone"] = field_of(entry, "zone", str)
        is_name = re.fullmatch(r"[A-Za-z][\w+-]*(/[\w+-]+)*", given["zone"], re.ASCII)
        require(
            bool(is_name) and given.get("time") == "datetime", "zone must name a datetime's zone"
        )
    return Column(name, **given)


def _labels(entry: dict[str, Any], name: str) -> tuple[Any, ...]:
    labels = tuple(field_of(entry, name, list))
    require(
        all(isinstance(label, LABEL_TYPES) and label == label for label in labels),
        f"{name} must be text, numbers or logicals",
    )
    require(
        all(label.bit_length() < 1024 for label in labels if isinstance(label, int)),
        f"{name} has a number that is too large",
    )
    return tuple(encodable(label) if isinstance(label, str) else label for label in labels)


def _numbers(entry: dict[str, Any], name: str, kind: type, length: int | None = None) -> Array:
    values = field_of(entry, name, list)
    require(length in (None, len(values)), f"{name} has {len(values)} entries, not {length}")
    whole = "whole " * (kind is int)
    require(set(map(type, values)) <= {int, kind}, f"{name} must hold {whole}numbers")
    try:
        return np.array(values, np.int64 if kind is int else np.float64)
    except OverflowError:
        raise damaged(f"{name} has a number that is too large") from None


def _one_of(entry: dict[str, Any], name: str, choices: Any) -> Any:
    require(field_of(entry, name, str) in choices, f"{name} must be one of {', '.join(choices)}")
    return entry[name]


def field_of(entry: dict[str, Any], name: str, *types: type) -> Any:
    require(name in entry, f"{name} is absent")
    require(type(entry[name]) in types, f"{name} has the wrong type")
    return entry[name]


def _is_shallow(values: list[Any]) -> bool:
    for _ in range(_MOST_NESTING):
        groups = (each for each in values if isinstance(each, dict | list))
        values = [
            part for each in groups for part in (each.values() if isinstance(each, dict) else each)
        ]
    return not values
