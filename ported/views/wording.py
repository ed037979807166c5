"""The words that the text, the notebook view and the drawing share."""

import math
import re
from collections.abc import Sequence
from decimal import ROUND_DOWN, Context, Decimal
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.text import (
    clipped,
    counted,
    label_text,
    listed,
    percent,
    printable,
    quoted_if_unclear,
    shown,
)
from ported.model.arrays import LEFT, RIGHT, STOP
from ported.model.columns import Column
from ported.model.model import Model

_LEAST_DIGITS = 6
_MOST_LEVELS = 8
_MOST_SHARES = 3
_NUMBER = re.compile(r"[-+]?\.?\d[\d.]*([eE][-+]?\d+)?")

_MISSING_NOTES = {
    "routed": "Unless marked, missing values take the larger branch (the second if equal).",
    "refused": "A missing number is an error; a missing level takes the second branch.",
    "unclassified": "A row that meets a missing value gets no class.",
}


def subject(column: Column) -> str:
    """Write a column's name for a condition. A wavenumber is quoted, to tell it from a value."""
    return f'"{column.name}"' if _NUMBER.fullmatch(column.name) else quoted_if_unclear(column.name)


def level_set(levels: Sequence[Any], codes: Sequence[int], most: int | None = None) -> str:
    """Write levels as {a, b}, at most `most` of them by name."""
    names = [quoted_if_unclear(label_text(levels[code]), ',{}"') for code in codes[:most]]
    if most is not None:
        names = list(map(clipped, names))
        if len(codes) > most:
            names[-1] = f"and {len(codes) - most + 1:,} more"
    return "{" + ", ".join(names) + "}"


def class_names(model: Model) -> list[str]:
    """Write the classes. A `clssr_tree` may have classes without a label."""
    names = [f"class {n}" if _NUMBER.fullmatch(n) else n for n in map(shown, model.classes)]
    unlabelled = range(len(names), model.probabilities.shape[1])
    return names + [f"unlabelled class {index}" for index in unlabelled]


def shares(p: list[float], names: list[str]) -> str:
    """Write a node's greatest probabilities."""
    present = sorted((j for j, share in enumerate(p) if share), key=p.__getitem__, reverse=True)
    return listed((f"{percent(p[j])} {names[j]}" for j in present), _MOST_SHARES)


def headline(model: Model) -> str:
    """Say what the tree predicts, and how large it is."""
    tree = model.tree
    title = "Tree" if model.target is None else shown(model.target)
    rows, leaves = counted(tree.count[0], "row"), counted(len(tree) // 2 + 1, "leaf", "leaves")
    return f"{title}: {rows}, {leaves}, depth {tree.depth.max():,}"


def footnote(model: Model) -> str:
    """Say where missing values go when a condition does not."""
    has_sets = model.tree.rules.level_count.any()
    return _MISSING_NOTES[model.on_missing] + " Unlisted levels count as missing." * bool(has_sets)


def largest_nodes(model: Model, most_splits: int | None, max_depth: int | None = None) -> Array:
    """Return the nodes to show, in pre-order: the root, and the children of the largest splits."""
    tree = model.tree
    inner = np.flatnonzero(~tree.is_leaf & (max_depth is None or tree.depth < max_depth))
    closed = np.ones(len(tree), bool)
    closed[inner[np.argsort(-tree.count[inner], kind="stable")[:most_splits]]] = False
    return tree.survivors(closed)


def conditions(model: Model, nodes: Array) -> dict[int, tuple[str, str]]:
    """Return the column and the test that lead to each of these nodes, the root apart."""
    tree, rules = model.tree, model.tree.rules
    splits = np.unique(tree.parent[nodes[nodes > 0]])
    rights, threshold = tree.right[splits], rules.threshold[splits]
    if model.on_missing == "routed":
        usual = np.where(tree.count[splits + 1] > tree.count[rights], LEFT, RIGHT)
    else:
        usual = np.where(rules.level_count[splits] > 0, RIGHT, STOP)
    marked = np.where(rules.missing[splits] == usual, STOP, rules.missing[splits])
    gaps = _gaps(rules.column[splits], threshold)
    subjects = {
        j: printable(clipped(subject(model.columns[j]))) for j in set(rules.column[splits].tolist())
    }
    found = {}
    for node, right, place, side, gap in zip(
        *(each.tolist() for each in (splits, rights, rules.column[splits], marked, gaps)),
        strict=True,
    ):
        tests = _tests(model, node, gap)
        if side != STOP and not {"is present", "is missing"} & set(tests):
            tests[side] += " or missing"
        found[node + 1], found[right] = ((subjects[place], printable(test)) for test in tests)
    return found


def level_sides(model: Model, node: int) -> tuple[list[int], list[int]]:
    """Return the level codes that a categorical column's rule sends left and right, ascending."""
    rules = model.tree.rules
    if rules.level_count[node]:
        left, right = rules.level_sides(node)
        return sorted(left), sorted(right)
    codes = np.arange(len(model.columns[rules.column[node]].levels or ()))
    goes_left = codes <= rules.threshold[node]
    return codes[goes_left].tolist(), codes[~goes_left].tolist()


def _tests(model: Model, node: int, gap: float) -> list[str]:
    rules = model.tree.rules
    column, threshold = model.columns[rules.column[node]], float(rules.threshold[node])
    levels = column.levels
    is_numeric = not rules.level_count[node]
    if is_numeric and threshold == math.inf and rules.missing[node] == RIGHT:
        return ["is present", "is missing"]
    if column.time:
        return [f"{sign} {column.threshold_text(threshold)}" for sign in ("<=", ">")]
    if levels is None:
        return _comparisons(threshold, gap, model.midpoints)
    if is_numeric and 0 <= threshold < len(levels):
        return [f"{sign} {shown(levels[int(threshold)])}" for sign in ("<=", ">")]
    return [
        f"in {level_set(levels, codes, _MOST_LEVELS)}" if codes else "is missing"
        for codes in level_sides(model, node)
    ]


def _gaps(columns: Array, thresholds: Array) -> Array:
    """Return the distance from each threshold to the nearest other one on its column."""
    pairs = np.empty(len(columns), complex)  # Complex numbers sort by one part, then the other.
    pairs.real, pairs.imag = columns, thresholds
    distinct, places = np.unique(pairs, return_inverse=True)
    steps = np.full(len(distinct) + 1, np.inf)
    with np.errstate(all="ignore"):
        steps[1:-1] = np.where(np.diff(distinct.real), np.inf, np.diff(distinct.imag))
    return np.fmin(steps[:-1], steps[1:])[places]


def _comparisons(threshold: float, gap: float, is_midpoint: bool) -> list[str]:
    """Write both sides of a threshold. Digits are cut off, never rounded, and dots show the cut."""
    exact, round_number = Decimal(repr(threshold)), float(f"{threshold:.12g}")
    text = label_text(threshold)
    if threshold != round_number and gap > 4 * math.ulp(threshold):
        # The midpoint of two decimals often misses a short number by one bit.
        if round_number == math.nextafter(threshold, math.inf):
            return [f"{sign} {label_text(round_number)}" for sign in ("<", ">=")]
        if is_midpoint and round_number == math.nextafter(threshold, -math.inf):
            return [f"{sign} {label_text(round_number)}" for sign in ("<=", ">")]
    last_place = Decimal(min(gap, 1.0)).adjusted() - 1
    digits = max(_LEAST_DIGITS, exact.adjusted() - last_place + 1)
    if len(exact.as_tuple().digits) > digits + 3:
        cut = Context(digits, ROUND_DOWN).create_decimal(exact)
        mantissa, mark, exponent = f"{cut:g}".partition("e")
        text = f"{mantissa}...{mark}{exponent}"
    return [f"<= {text}", f"> {text}"]
