"""Why the port and IRootLab differ."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.verify.call import Answer, Args, Explanation, refused
from ported.verify.calls import irootlab
from ported.verify.calls.causes import departure, equivalent, first_unlike, weighed, without
from ported.verify.plain_agreement import close
from ported.verify.plain_values import numbers

Split = list[Any]
"""A feature from 1, or None for a leaf, and a threshold."""


def _from_input(run: Callable[..., Any], args: Args, ours: Answer) -> Explanation | None:
    """Return a departure that the input alone triggers."""
    dtype = args.get("dtype", "double")
    X, classes = numbers(args["X"], dtype), numbers(args["classes"]).ravel()
    if refused(ours) and np.isnan(X).any():
        return departure("nan-in-training")
    if refused(ours) and (len(classes) != len(X) or (classes % 1).any()):
        return departure("unchecked-classes")
    if X.dtype != np.float64:
        matrices = {name: numbers(args[name], dtype) for name in ("X", "use_X") if name in args}
        doubles = {name: values.astype(np.float64).tolist() for name, values in matrices.items()}
        return equivalent("narrow-types", run, ours, without(args, "dtype") | doubles)
    return None


def test(name: str, args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    found = _from_input(partial(irootlab.test, name), args, ours)
    if refused(ours) and np.max(args["classes"]) < 0 and np.isnan(theirs.get("grades", 0)).all():
        return departure("unchecked-classes")
    if found or refused(theirs) or refused(ours):
        return found
    splits = [[each["idx"], each["threshold"]] for each in (theirs, ours)]
    if first_unlike(*splits) is None:
        return None
    return _weigh("the split", name, numbers(args["X"]), numbers(args["classes"]), splits)


def tree(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    found = _from_input(irootlab.tree, args, ours)
    if found or refused(ours):
        return found
    name, nodes = args.get("fsgt", "fsgt_infgain"), ours["nodes"]
    X, classes = numbers(args["X"]), numbers(args["classes"]).ravel()
    rows, levels = _rows_and_levels(X, nodes)
    if not refused(theirs):
        splits = [[[n["feaidx"], n["threshold"]] for n in a["nodes"]] for a in (theirs, ours)]
        if (at := first_unlike(*splits)) is None:
            return None
        choices = [each[at] for each in splits]
        return _weigh(f"node {at + 1}", name, X[rows[at]], classes[rows[at]], choices)

    cause = theirs.get("raises", "")
    if "recursion" in cause.lower() and max(levels) > 200:
        return departure("deep-tree", args | {"pruningtype": 1, "no_levels_max": 100})
    if "use_classes" in args and len(set(args["classlabels"])) < len(args["classlabels"]):
        detour = without(args, "use_classes", "use_classlabels")
        return equivalent("use-repeated-labels", irootlab.tree, ours, detour)
    stuck = [
        level
        for node, among, level in zip(nodes, rows, levels, strict=True)
        if node["flag_leaf"] and len(set(classes[among])) > 1
        if name == "fsgt_maxentr" and _best(name, X[among], classes[among]) is None
    ]
    if stuck:  # The detour stops growing just above the first such node.
        return departure(
            "maxentr-aborts-tree", args | {"pruningtype": 1, "no_levels_max": min(stuck)}
        )
    return None


def _rows_and_levels(X: Array, nodes: list[Answer]) -> tuple[list[Array], list[int]]:
    rows, levels = [np.arange(len(X))] * len(nodes), [1] * len(nodes)
    for at, node in enumerate(nodes):
        if not node["flag_leaf"]:
            left = X[rows[at], node["feaidx"] - 1] <= node["threshold"]
            for child, side in ((node["idx_left"], left), (node["idx_right"], ~left)):
                rows[child - 1], levels[child - 1] = rows[at][side], levels[at] + 1
    return rows, levels


def _best(name: str, X: Array, classes: Array) -> tuple[float, float] | None:
    """Return the criterion's best grade and threshold, or None if it finds no cut."""
    try:
        grades, _, threshold = irootlab.criterion(name).test(X, classes)
    except InputError:
        return None
    return np.max(grades), threshold


def _weigh(place: str, name: str, X: Array, classes: Array, splits: list[Split]) -> Explanation:
    def grade(feature: int | None, threshold: float) -> float | None:
        if feature is None or not 1 <= feature <= X.shape[1]:
            return None
        column = X[:, [feature - 1]]
        best = _best(name, column, classes)
        # Fisher grades a feature. The others grade a cut, so show them nothing but the cut.
        if name != "fsgt_fisher" and not (best and close(best[1], threshold)):
            best = _best(name, (column > threshold) * 1.0, classes)
        return best[0] if best else None

    (feature, theirs), (our_feature, ours) = splits
    may_tie = True
    if feature == our_feature and not math.isclose(theirs, ours, rel_tol=1e-9):
        # Two thresholds that part the rows alike are not rival candidates: one is misplaced.
        column = X[:, feature - 1]
        may_tie = name != "fsgt_fisher" and ((column <= theirs) != (column <= ours)).any()
    choices = ["a leaf" if f is None else f"fea{f} <= {t!r}" for f, t in splits]
    return weighed(place, "grade", choices, [grade(*split) for split in splits], may_tie)
