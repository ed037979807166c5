"""Why the port and VLFeat differ."""

import numpy as np

from ported import vlfeat as mirror
from ported._base.checks import Array
from ported.verify.call import Answer, Args, Explanation, refused
from ported.verify.calls import vlfeat
from ported.verify.calls.causes import (
    departure,
    equivalent,
    first_unlike,
    repaired,
    weighed,
    without,
)
from ported.verify.plain_values import numbers


def _words(args: Args) -> set[str]:
    """Return the options in lower case, whether they came by position or by keyword."""
    keywords = args.get("keywords") or {}
    words = [*args.get("options", ()), *(k if v is True else v for k, v in keywords.items())]
    return {str(word).lower().replace("_", "") for word in words}


def _as_doubles(args: Args, name: str) -> Args | None:
    """Return the case with the same numbers as doubles, if they are of another type."""
    values = numbers(args[name], args.get("dtype", "float64"))
    if values.dtype == np.float64:
        return None
    return without(args, "dtype") | {name: values.astype(np.float64).tolist()}


def aib(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    table = np.atleast_2d(numbers(args["Pcx"]))
    if refused(ours):
        is_bad = (table < 0).any() or not 0 < table.sum() < np.inf
        return departure("bad-input-accepted") if is_bad else None
    if detour := _as_doubles(args, "Pcx"):
        return equivalent("number-type", vlfeat.aib, ours, detour)
    live = int(table.any(axis=0).sum())
    if live == 1:
        return departure("lone-value") if ours["parents"].count(1) == 1 else None
    if refused(theirs):
        return None
    if theirs.get("parents", ours["parents"]) != ours["parents"]:
        return _first_merge(table, theirs["parents"], ours["parents"])
    cost, nulls = theirs["cost"], table.shape[1] - live
    if np.isinf(cost).any():
        finite = [b if np.isinf(a) else a for a, b in zip(cost, ours["cost"], strict=True)]
        return repaired("cost-underflow", theirs | {"cost": finite}, ours)
    if nulls and "clusternull" in _words(args):
        mended = cost[:1] * (nulls + 1) + cost[nulls + 1 :]
        return repaired("null-merge-cost", theirs | {"cost": mended}, ours)
    return None


def _first_merge(table: Array, theirs: list[int], ours: list[int]) -> Explanation | None:
    size = table.shape[1]
    merges: list[list[list[int]]] = [[[] for _ in range(size - 1)] for _ in range(2)]
    for pairs, parents in zip(merges, (theirs, ours), strict=True):
        for node, parent in enumerate(parents, 1):
            if parent > size:
                pairs[parent - size - 1].append(node)
    step = first_unlike(*merges)
    if step is None:
        return None
    clusters = list(table.T / table.sum())
    for first, second in merges[1][:step]:
        clusters.append(clusters[first - 1] + clusters[second - 1])

    def loss(pair: list[int]) -> float | None:
        if len(pair) != 2 or max(pair) > len(clusters):
            return None
        both = np.column_stack([clusters[node - 1] for node in pair])
        # What a merge loses is the information within the pair, times the pair's mass.
        return mirror.vl_aib(both)[1][0] * both.sum() if both.any() else 0.0

    pairs = [each[step] for each in merges]
    choices = [f"nodes {' and '.join(map(str, pair))}" if pair else "none" for pair in pairs]
    return weighed(f"merge {step + 1}", "loss", choices, [loss(pair) for pair in pairs])


def cut(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    if refused(ours):
        return departure("bad-input-accepted") if args["n"] % 1 else None
    return departure("lone-value") if np.count_nonzero(args["parents"]) == 1 else None


def cut_hist(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    x, words = numbers(args["x"]), _words(args)
    if refused(ours) or refused(theirs) or not words & {"append", "first"}:
        return None
    has_nulls = 0 in vlfeat.push(args["map"], args["x"])["y"]
    if has_nulls and x.ndim == 2 and min(x.shape) > 1:
        detour = args | {"x": x.ravel().tolist()}
        return equivalent("matrix-nulls-dropped", vlfeat.cut_hist, ours, detour)
    if "append" in words and not has_nulls:
        return repaired("append-bin-missing", {"hist": [*theirs["hist"], 0]}, ours)
    return None


def hist(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    data = numbers(args["data"]).ravel()
    if refused(ours):
        is_bad = (data % 1).any() or (data > len(args["parents"])).any()
        return departure("bad-input-accepted") if is_bad else None
    if detour := _as_doubles(args, "data"):
        return equivalent("number-type", vlfeat.hist, ours, detour)
    if "hist" in _words(args) and refused(theirs):
        if data.sum() > 1e6:
            return departure("hist-mode")
        leaves = np.repeat(np.arange(1, len(data) + 1), data.astype(int)).tolist()
        detour = without(args, "options") | {"data": leaves}
        return equivalent("hist-mode", vlfeat.hist, ours, detour)
    return None
