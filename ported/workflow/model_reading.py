"""From a model file's JSON to a model. Kernels trust the arrays, so every index is checked here."""

from itertools import chain
from typing import Any, get_args

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.model.arrays import LEAF, LEFT, STOP, Rules, Tree
from ported.model.columns import Column
from ported.model.model import Kind, Model

FORMAT = "ported-model"
VERSION = 1
FLOAT_KEY = "$float"
"""JSON has no infinity, so it is written as {"$float": "inf"}."""
LABEL_TYPES = (str, int, float, bool)

_MOST_NESTING = 20
_MOST_ROWS = 2**53


def node_arrays(model: Model) -> dict[str, Array | None]:
    """Return the model's arrays under their names in the file."""
    tree, rules = model.tree, model.tree.rules
    return {
        "right": tree.right,
        "column": rules.column,
        "threshold": rules.threshold,
        "missing": rules.missing,
        "level_count": rules.level_count,
        "level_codes": rules.levels,
        "level_places": rules.places,
        "label": model.labels,
        "probabilities": model.probabilities,
        "count": tree.count,
        "masses": tree.masses,
        "impurity": model.impurity,
        "notes": tree.notes if tree.notes.ndim == 2 else np.empty((len(tree), 0)),
    }


def model_from(document: dict[str, Any]) -> Model:
    """Return the model that a parsed file describes."""
    version = _field(document, "version", int)
    if version > VERSION:
        raise InputError(
            f"it has format version {version}, and this ported reads up to version {VERSION};"
            " upgrade ported"
        )
    _require(version >= 1, "version must be at least 1")
    kind = _field(document, "kind", str)
    _require(kind in get_args(Kind), f"kind must be one of {', '.join(get_args(Kind))}")
    settings, nodes = _field(document, "settings", dict), _field(document, "nodes", dict)
    _require(_is_shallow(settings), "settings are nested too deeply")
    columns = tuple(map(_column, _field(document, "columns", list)))
    _require(columns, "columns is empty")
    tree = _tree(nodes, columns, kind)
    size, width = tree.masses.shape

    # IRootLab lets labels repeat, and lets the last classes go without one.
    classes = _labels(document, "classes", distinct=kind != "clssr_tree")
    _require(
        len(classes) == width or (kind == "clssr_tree" and len(classes) < width),
        f"there are {len(classes)} classes, but masses has {width} per node",
    )
    probabilities = _numbers(nodes, "probabilities", float, (size, width), 0, 1)
    if kind == "TreeClassifier":
        _require(tree.is_leaf[tree.rules.missing == STOP], "a split has no side for missing values")
    has_impurity = _field(nodes, "impurity", list, type(None)) is not None
    return Model(
        kind,
        tree,
        columns,
        classes,
        probabilities,
        _numbers(nodes, "label", int, (size,), 0, width - 1),
        _field(document, "target", str, type(None)),
        settings,
        _numbers(nodes, "impurity", float, (size,)) if has_impurity else None,
        _field(document, "by_position", bool),
    )


def _tree(nodes: dict[str, Any], columns: tuple[Column, ...], kind: str) -> Tree:
    size, largest = len(_field(nodes, "right", list)), float(np.finfo(float).max)
    _require(size, "there are no nodes")
    tree = Tree(
        _rules(nodes, columns, size),
        _numbers(nodes, "right", int, (size,), LEAF, size - 1),
        _numbers(nodes, "count", int, (size,), 0, _MOST_ROWS),
        _numbers(nodes, "masses", float, (size, None), 0, largest),
        _numbers(nodes, "notes", float, (size, None), -_MOST_ROWS, _MOST_ROWS),
    )
    inner = np.flatnonzero(~tree.is_leaf)
    right = tree.right[inner]
    _require(right > inner + 1, "a right child does not come after the left one, as in a cycle")
    _require(
        tree.end[0] == size and (tree.end[inner + 1] == right).all(),
        "the nodes are not one tree in pre-order",
    )
    _require((tree.rules.column == LEAF) == tree.is_leaf, "column and right disagree on the leaves")
    lost = tree.count[inner] - tree.count[inner + 1] - tree.count[right]
    # In a tree that IRootLab itself trained, rows with NaN vanish at a split.
    _require(
        lost >= 0 if kind == "clssr_tree" else lost == 0,
        "the count of a node is not the sum of its children's",
    )
    return tree


def _rules(nodes: dict[str, Any], columns: tuple[Column, ...], size: int) -> Rules:
    column = _numbers(nodes, "column", int, (size,), LEAF, len(columns) - 1)
    # The last entry is for the leaves, whose column is -1.
    known = np.array([len(each.levels or ()) for each in columns] + [0])[column]
    needs_levels = np.array(
        [each.levels is not None and not each.ordered for each in columns] + [False]
    )
    counts = _numbers(nodes, "level_count", int, (size,), 0, known.max())
    _require(counts[needs_levels[column]] > 0, "a split on a categorical column lists no levels")
    listed = (int(counts.sum()),)
    codes = _numbers(nodes, "level_codes", int, listed, 0, known.max())
    owner = np.arange(size).repeat(counts)
    _require(codes < known[owner], "level_codes has a level that its column lacks")
    _require((np.diff(codes) > 0) | (np.diff(owner) > 0), "the level_codes of a split must ascend")
    return Rules(
        column,
        _numbers(nodes, "threshold", float, (size,), -np.inf, np.inf),
        _numbers(nodes, "missing", int, (size,), LEFT, STOP).astype(np.int8),
        counts,
        codes,
        _numbers(nodes, "level_places", int, listed),
    )


def _column(entry: Any) -> Column:
    _require(isinstance(entry, dict), "each of columns must be an object")
    name = _field(entry, "name", str)
    if "levels" not in entry:
        return Column(name)
    return Column(name, _labels(entry, "levels", distinct=True), _field(entry, "ordered", bool))


def _labels(entry: dict[str, Any], name: str, distinct: bool) -> tuple[Any, ...]:
    labels = tuple(_field(entry, name, list))
    _require(
        all(isinstance(label, LABEL_TYPES) and label == label for label in labels),
        f"{name} must be text, numbers or logicals",
    )
    _require(
        all(label.bit_length() < 1024 for label in labels if isinstance(label, int)),
        f"{name} has a number that is too large",
    )
    _require(not distinct or len(set(labels)) == len(labels), f"{name} has an entry twice")
    return labels


def _numbers(
    nodes: dict[str, Any],
    name: str,
    kind: type,
    shape: tuple[int | None, ...],
    least: float | None = None,
    most: float | None = None,
) -> Array:
    """Return a list, or a list of lists, as an array. None in `shape` allows any length."""
    values = _field(nodes, name, list)
    _require(len(values) == shape[0], f"{name} has {len(values)} entries, not {shape[0]}")
    if len(shape) == 2:
        _require(set(map(type, values)) == {list}, f"{name} must have a list for each node")
        width = len(values[0]) if shape[1] is None else shape[1]
        _require(set(map(len, values)) == {width}, f"{name} must have {width} entries per node")
    types = set(map(type, chain.from_iterable(values) if len(shape) == 2 else values))
    _require(types <= {int, kind}, f"{name} must hold {'whole ' * (kind is int)}numbers")
    try:
        array: Array = np.array(values, np.int64 if kind is int else np.float64)
    except OverflowError:
        raise InputError(f"it is damaged: {name} has a number that is too large") from None
    if least is not None:
        _require((array >= least) & (array <= most), f"{name} must be from {least:g} to {most:g}")
    return array


def _field(entry: dict[str, Any], name: str, *types: type) -> Any:
    _require(name in entry, f"{name} is absent")
    _require(type(entry[name]) in types, f"{name} has the wrong type")
    return entry[name]


def _is_shallow(settings: dict[str, Any]) -> bool:
    level: list[Any] = [settings]
    for _ in range(_MOST_NESTING):
        groups = (each for each in level if isinstance(each, dict | list))
        level = [
            part for each in groups for part in (each.values() if isinstance(each, dict) else each)
        ]
    return not level


def _require(holds: Any, fault: str) -> None:
    if not (holds.all() if isinstance(holds, np.ndarray) else holds):
        raise InputError(f"it is damaged: {fault}")
