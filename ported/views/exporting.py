"""What the MATLAB and R functions share. Both walk a table of nodes, so any depth will do."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import label_text
from ported.model.model import Model
from ported.views.text import tree_text

_LINES_IN_COMMENT = 40

NODE_LEGEND = """\
A row per node: column, threshold, right child (0 in a leaf), whether it splits by levels,
side of a missing value, class, probabilities. The left child is the next node.
Sides: 1 is left, 2 is right, 3 ends the path. A value at most the threshold goes left.
Dates count days since 1970, dates with times count seconds since then, and times count seconds."""
SIDE_LEGEND = "A row per level that a split lists: node, level, side."


def node_rows(model: Model) -> Array:
    """Return the table that `NODE_LEGEND` describes. Numbers count from 1; no class is 0."""
    tree, rules = model.tree, model.tree.rules
    splits = [
        rules.column + 1,
        rules.threshold,
        tree.right + 1,
        rules.level_count > 0,
        rules.missing + 1,
    ]
    outcomes = np.column_stack([model.labels + 1, model.probabilities])
    return np.column_stack([*splits, outcomes * tree.is_leaf[:, None]])


def side_rows(model: Model) -> Array:
    """Return the table that `SIDE_LEGEND` describes. Levels count from 0, as thresholds need."""
    rules = model.tree.rules
    nodes = np.arange(1, len(model.tree) + 1).repeat(rules.level_count)
    return np.column_stack([nodes, rules.levels, 1 + (rules.places >= 0)]).astype(np.float64)


def written_rows(rows: Array, write: Callable[[float], str]) -> list[str]:
    """Return each row's numbers, separated by commas."""
    distinct, places = np.unique(rows, return_inverse=True)
    texts = np.array(list(map(write, distinct.tolist())), object)
    return list(map(", ".join, texts[places.reshape(rows.shape)].tolist()))


def are_doubles(labels: Sequence[Any]) -> bool:
    """Tell whether doubles can stand for these labels."""
    return all(
        isinstance(each, float) or (isinstance(each, int) and abs(each) <= 2**53) for each in labels
    )


def comment(mark: str, text: str) -> str:
    """Return text as comment lines in ASCII, which every encoding of a source file can hold."""
    lines = text.encode("ascii", "backslashreplace").decode().split("\n")
    return "\n".join(f"{mark} {line}".rstrip() for line in lines)


def outline(model: Model) -> str:
    """Return the top of the tree, for the function's help."""
    return "Written by ported. The tree:\n\n" + tree_text(model, _LINES_IN_COMMENT)


def checked_text(label: Any) -> str:
    """Return a label's text, unless it has NUL or half a surrogate pair, which R's cannot hold."""
    text = label_text(label)
    if re.search(r"[\0\ud800-\udfff]", text):
        raise InputError(f"the name {text!a:.80} has a character that cannot be exported")
    return text
