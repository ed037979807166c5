"""Trees that `ported_capture` saved from a MATLAB, Octave or R session."""

import math
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.files.typed_table import NA_LEVEL, level_names
from ported.model.arrays import LEAF, NO_RULE, RIGHT, Rules, Tree
from ported.model.columns import Column
from ported.model.model import Model
from ported.model.soundness import check_model, damaged

FORMAT = "ported captured tree"
VERSION = 1


def open_captured(document: dict[str, Any]) -> Model:
    """Return the model of a captured tree. The document is untrusted, so all of it is checked."""
    from ported._base.bundled import validate

    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"a captured tree of version {version} needs a newer release of ported")
    try:
        validate(document, "captured")
        model = (_irootlab if document["kind"] == "clssr_tree" else _imbtree)(document)
    except InputError as error:
        raise damaged(error) from None
    return check_model(model)


def _irootlab(document: dict[str, Any]) -> Model:
    from ported.irootlab.training import model_of

    nodes, width = document["nodes"], int(document["column_count"])
    right = _right_children([bool(node["flag_leaf"]) for node in nodes])
    rules = []
    for at, node in enumerate(nodes):
        if node["flag_leaf"]:
            rules.append(NO_RULE)
        elif [node["idx_left"], node["idx_right"]] != [at + 2, int(right[at]) + 1]:
            raise InputError(f"the children of node {at + 1} are not in pre-order")
        elif not 1 <= (node["feaidx"] or 0) <= width:
            raise InputError(f"node {at + 1} tests no feature from 1 to {width}")
        else:
            rules.append(_numeric_rule(int(node["feaidx"]) - 1, node["threshold"]))
    masses = _per_class(document, "occur0")
    count = masses.sum(axis=1).astype(np.int64)
    if not count.all():
        raise InputError("a node has no rows")
    tree = Tree(Rules.join(rules), right, count, masses)
    settings = {k: v if k == "fsgt" else _number(v) for k, v in document["settings"].items()}
    return model_of(tree, width, document["classes"], settings)


def _imbtree(document: dict[str, Any]) -> Model:
    nodes, classes = document["nodes"], document["classes"]
    columns = tuple(
        Column(each["name"], None if each["levels"] is None else tuple(level_names(each["levels"])))
        for each in document["columns"]
    )
    positions = {column.name: position for position, column in enumerate(columns)}
    if len(positions) < len(columns):
        raise InputError("two columns have one name")
    right = _right_children([node["feature"] is None for node in nodes])
    rules = []
    for at, node in enumerate(nodes):
        if node["Class"] not in classes or node["feature"] not in (None, *positions):
            raise InputError(f"node {at + 1} has an unknown class, or tests an unknown column")
        if node["feature"] is None:
            rules.append(NO_RULE)
        else:
            position = positions[node["feature"]]
            names = nodes[at + 1]["name"], nodes[right[at]]["name"]
            rules.append(_named_rule(position, columns[position], *names))
    probabilities = _per_class(document, "Probability")
    count = np.array([node["Count"] for node in nodes], np.int64)
    decisions = np.array([int(node["Decision"] or 0) for node in nodes])
    # R keeps no masses, so each node's rows are shared out by its probabilities.
    tree = Tree(Rules.join(rules), right, count, probabilities * count[:, None])
    labels = np.array([classes.index(node["Class"]) for node in nodes])
    return Model(
        "ImbTreeEntropy",
        tree,
        columns,
        tuple(classes),
        probabilities,
        labels,
        settings=document["settings"],
        on_missing="refused",
        sized_by_rows=True,
        decisions=decisions if decisions.any() else None,
    )


def _named_rule(position: int, column: Column, left_name: str, right_name: str) -> Rules:
    """Return the rule that R reads from the names of a node's children."""
    prefix = column.name + (" <= " if column.levels is None else " = (")
    if not left_name.startswith(prefix):
        raise InputError(f"the name {left_name!r} is no test of {column.name!r}")
    left_text = left_name.removeprefix(prefix)
    if column.levels is None:
        return _numeric_rule(position, left_text)
    # As in R, a level that holds a comma is never found among those that go left.
    codes = {level: code for code, level in enumerate(column.levels)}
    left = [codes[x] for x in dict.fromkeys(left_text[:-1].split(",")) if x in codes]
    if not left:
        raise InputError(f"the name {left_name!r} lists no level of {column.name!r}")
    # R lists the level that `addNA` adds as "NA.", and never finds that either.
    listed = f",{right_name.removeprefix(prefix)[:-1]},{left_text[:-1]},"
    if "NA." not in codes:
        listed = listed.replace(",NA.,", f",{NA_LEVEL},")
    starts = {code: listed.find(f",{level},") for level, code in codes.items() if code not in left}
    lined_up = np.array(
        left + sorted((c for c in starts if starts[c] >= 0), key=starts.__getitem__)
    )
    order = np.argsort(lined_up)
    return Rules(
        np.array([position]),
        np.zeros(1),
        np.array([RIGHT], np.int8),
        np.array([len(order)]),
        lined_up[order],
        order - len(left),
    )


def _numeric_rule(position: int, threshold: str) -> Rules:
    return Rules.numeric(np.array([position]), np.array([_number(threshold)]))


def _number(text: str) -> float:
    try:
        if not math.isnan(value := float(text)):
            return value
    except ValueError:
        pass
    raise InputError(f"{text[:40]!r} is no number")


def _per_class(document: dict[str, Any], key: str) -> Array:
    rows = [node[key] for node in document["nodes"]]
    if any(len(row) != len(document["classes"]) or np.isnan(row).any() for row in rows):
        raise InputError(f"{key} must hold one number for each class")
    return np.array(rows, np.float64)


def _right_children(is_leaf: list[bool]) -> Array:
    """Link nodes that are in pre-order. Whatever follows a leaf is the latest open right child."""
    right = np.full(len(is_leaf), LEAF)
    waiting: list[int] = []
    for at, leaf in enumerate(is_leaf):
        if at and is_leaf[at - 1]:
            if not waiting:
                raise InputError(f"node {at + 1} has no parent")
            right[waiting.pop()] = at
        if not leaf:
            waiting.append(at)
    if waiting:
        raise InputError(f"node {waiting[-1] + 1} lacks a child")
    return right
