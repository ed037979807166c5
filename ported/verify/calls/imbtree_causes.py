"""Why the port and ImbTreeEntropy differ."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any

import numpy as np

from ported import imbtree as mirror
from ported._base.checks import Array
from ported.verify.call import Answer, Args, Explanation, refused
from ported.verify.calls import imbtree, imbtree_departures as departures
from ported.verify.calls.causes import departure, first_unlike, weighed, without
from ported.verify.plain_values import data_frame, labelled_matrix

_ROUNDING = 1e-9


def split(run: Callable[..., Any], args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    if refused(ours):
        return None
    if (found := departures.from_arguments(run, args, ours)) or refused(theirs):
        return found
    names = [each.get("attribute", args.get("variable")) for each in (theirs, ours)]
    if found := _degenerate_order(args, [data_frame(args["data"])], names):
        return found
    rows = [each["rows"][0] for each in (theirs, ours)]
    rules = [[name, row["split"]] for name, row in zip(names, rows, strict=True)]
    if first_unlike(*rules) is None:
        return None
    choices = [f"{name} at {split}" for name, split in rules]
    may_tie = names[0] != names[1] or rows[0]["n_left"] != rows[1]["n_left"]
    return weighed("the split", "value", choices, [row["value"] for row in rows], may_tie)


def tree(run: Callable[..., Any], args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    found = None
    if not refused(ours):
        found = departures.from_arguments(run, args, ours)
        found = found or departures.in_tree(run, args, theirs, ours)
    if found:
        return found
    frame, nodes = data_frame(args["data"]), (theirs if refused(ours) else ours)["nodes"]
    frames, numbers = _rows_by_number(frame, nodes), [node["Number"] for node in nodes]
    left_names = [_left_names(each.get("nodes") or nodes) for each in (theirs, ours)]
    at = first_unlike(*([names.get(number) for number in numbers] for names in left_names))
    number = 1 if at is None else numbers[at]
    rows, choices = frames[number], [names.get(number) for names in left_names]

    # A false offer shifts the answers, so either side may refuse `choices`. But it cannot change
    # an earlier node's rule, other than through pruning.
    so_far = numbers if at is None or None in choices else numbers[: at + 1]
    if run is imbtree.interactive_tree and any(_has_false_offer(args, frames[n]) for n in so_far):
        return departure("inter-unsplittable", departures.with_numbers_only(args))
    if refused(theirs) or refused(ours):
        return None
    pruned = args.get("overfit", "leafcut") in ("leafcut", "prune")
    if found := _misread(args, [name for names in left_names for name in names.values()]):
        return found

    if run is imbtree.interactive_tree or (pruned and at is not None):
        # Previews, and subtrees since pruned away, have a say in this node too.
        grown = without(args, *imbtree.INTER_SETTINGS - imbtree.TREE_SETTINGS, "choices")
        more = _rows_by_number(frame, _unpruned_nodes(grown))
        suspects = list(frame) if run is imbtree.interactive_tree or None in choices else []
        found = _degenerate_order(args, [*more.values(), *frames.values()], suspects)
    if at is None:  # The order of levels also shows in the names of right children.
        pairs = zip(nodes, theirs["nodes"], strict=False)
        parents = [frames[a["Number"] // 2] for a, b in pairs if a["name"] != b["name"]]
        return found or _degenerate_order(args, parents[:1], list(frame))
    columns = [_column_of(rows, name) for name in choices if name]
    if found := _degenerate_order(args, [rows], columns) or found:
        return found
    sides = [_goes_left(rows, name) if name else None for name in choices]
    scores = [None if side is None else _value(args, rows, side) for side in sides]
    # Two thresholds that part the rows alike are not rival candidates: one is misplaced.
    may_tie = len(set(columns)) > 1 or not np.array_equal(*sides)  # type: ignore[arg-type]
    return weighed(f"node {number}", "value", [x or "a leaf" for x in choices], scores, may_tie)


def unpromised(args: Args, part: Args) -> Explanation | None:
    """Look for what rounding decides anywhere in the tree of `part`, some of the case's rows."""
    frame, nodes = data_frame(part["data"]), _unpruned_nodes(part)
    misread = _misread(args, list(_left_names(nodes).values()))
    return misread or _degenerate_order(args, [*_rows_by_number(frame, nodes).values()], [*frame])


def _unpruned_nodes(args: Args) -> list[Answer]:
    overfit = "avoid" if args.get("overfit") == "avoid" else "none"
    grown: Args = args | {"overfit": overfit}
    return imbtree.tree(**grown)["nodes"]


def _misread(args: Args, rules: list[str]) -> Explanation | None:
    for rule in rules:
        if " <= " in rule and _r_misreads(text := rule.rpartition(" <= ")[2]):
            detour = departures.with_short_numbers(args)
            return Explanation("not promised", f"R does not read {text} correctly rounded", detour)
    return None


def _left_names(nodes: list[Answer]) -> dict[int, str]:
    """Return each inner node's rule, which is the name of its left child."""
    return {int(node["Number"]) // 2: node["name"] for node in nodes if node["Number"] % 2 == 0}


def _column_of(frame: Any, rule: str) -> str:
    return max((name for name in frame if rule.startswith((f"{name} <= ", f"{name} = ("))), key=len)


def _goes_left(frame: Any, rule: str) -> Array:
    name = _column_of(frame, rule)
    condition = rule.removeprefix(name)
    if condition.startswith(" <= "):
        return frame[name].to_numpy(float) <= float(condition.removeprefix(" <= "))
    return frame[name].isin(condition.removeprefix(" = (")[:-1].split(",")).to_numpy()


def _rows_by_number(frame: Any, nodes: list[Answer]) -> dict[int, Any]:
    frames = {1: frame}
    for number, rule in sorted(_left_names(nodes).items()):
        left = _goes_left(frames[number], rule)
        frames[2 * number], frames[2 * number + 1] = frames[number][left], frames[number][~left]
    return frames


def _value(args: Args, rows: Any, left: Array) -> float | None:
    """Score one way of parting a node, by offering the mirror no other."""
    target = rows[args["Y_name"]]
    entropy = {name: args[name] for name in ("type", "entropy_par") if name in args}
    cost = None if args.get("cost") is None else labelled_matrix(args["cost"])
    masses = target.value_counts(sort=False).to_numpy() * (1 if cost is None else cost.sum(axis=1))
    parent = mirror.Entropy(masses, **entropy)
    if left.all() or not left.any() or not np.isfinite(parent):
        return None
    best = mirror.BestSplitLocal(~left, target, parent, 1, cost=cost, **entropy)
    return best["value"].iloc[0] if len(best) else None


def _has_false_offer(args: Args, rows: Any) -> bool:
    """Tell whether an unsplittable column can make R offer too much at a node, with no error."""
    attributes, target = departures.columns_of(args)
    factors = [column["name"] for column in attributes if "levels" in column]
    limits = {name: args[name] for name in ("min_obs", "overfit") if name in args}
    y = rows[target["name"]]
    stuck = [
        name
        for name in (column["name"] for column in attributes)
        if not mirror.BestSplitLocal(rows[name], y, 1, **limits)["n_left"].any()
    ]
    if not factors or len(stuck) == len(attributes):
        return False
    # A factor with one level keeps splits of value 0 on offer. A row of zeros becomes `x <= 0`.
    return any(
        rows[x].nunique() == y.nunique() == 1 if x in factors else min(rows[x]) <= 0 < max(rows[x])
        for x in stuck
    )


def _r_misreads(text: str) -> bool:
    """R scales the digits by a power of ten in extended precision, and so rounds twice."""
    _, digits, exponent = Decimal(text).as_tuple()
    if not isinstance(exponent, int):
        return False
    whole = np.longdouble(int("".join(map(str, digits))))
    scale = np.longdouble(10) ** abs(exponent)
    return float(whole / scale if exponent < 0 else whole * scale) != abs(float(text))


def _degenerate_order(args: Args, frames: list[Any], names: list[Any]) -> Explanation | None:
    """Look for a factor, among `names`, whose order of levels in a node is left to rounding."""
    attributes, target = departures.columns_of(args)
    factors = [c["name"] for c in attributes if c["type"] == "factor" and c["name"] in names]
    for name in factors if len(target["levels"]) > 2 else ():
        for frame in frames:
            pairs = frame.groupby([name, target["name"]], observed=True).size()
            if _is_degenerate(pairs.unstack(fill_value=0).to_numpy(float)):
                ordered = departures.with_columns(
                    args, lambda c: c | {"type": "ordered"} if c["type"] == "factor" else c
                )
                text = f"rounding in LAPACK decides the order of the levels of {name}"
                return Explanation("not promised", text, ordered)
    return None


def _is_degenerate(counts: Array) -> bool:
    """Tell whether the first principal component fails to order the levels' class profiles."""
    totals = counts.sum(axis=1)
    profiles = counts / totals[:, None]
    distinct = np.unique(profiles, axis=0)
    if len(distinct) < 2:
        return False
    covariance = np.cov(profiles.T, aweights=totals)
    _, strengths, directions = np.linalg.svd(covariance - covariance.mean(axis=0))
    gaps = np.diff(np.sort(distinct @ directions[0]))
    return min(gaps.min(), abs(directions[0, 0]), 1 - strengths[1] / strengths[0]) < _ROUNDING
