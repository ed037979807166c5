"""Why the port's blocks and IRootLab's differ."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

import numpy as np

from ported.verify.call import Answer, Args, Explanation, refused
from ported.verify.calls.causes import departure, equivalent, repaired, without
from ported.verify.tolerance import Tolerance

Run = Callable[..., Any]
_SETS = ("use", "train", "data", "test")


def explain(run: Run, args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    """Name the first departure whose trigger the case holds."""
    for name, remove_trigger in _EQUIVALENTS.items():
        detour = deepcopy(args)
        remove_trigger(detour)
        if detour != args:
            return equivalent(name, run, without(ours, "parts"), detour, tolerance(args))
    if refused(ours):
        X = np.array((args.get("train") or {}).get("X", ()), float)
        if np.isnan(X).any():
            return departure("nan-in-training")
        if any(_objects(args, "pre_bc_rubber")) and np.isinf(_main_set(args).get("X", 0)).any():
            return departure("rubber-infinity")
        return departure("std-one-row") if len(X) == 1 and any(_objects(args, "pre_std")) else None
    if refused(theirs):
        return _without_axis(args)
    if "log" in args:
        return _in_the_log(args, theirs, ours)
    if any(_objects(args, "grag_mean")) and ours.get("classes", 0) is None:
        is_invented = theirs["classes"] and not any(theirs["classes"])
        return (
            repaired("invented-classes", theirs | {"classes": None}, ours) if is_invented else None
        )
    return None


def tolerance(args: Args) -> Tolerance | None:
    """Return the wider promise for cases whose numbers pass through LAPACK."""
    is_solved = any(_objects(args, "fcon_pca")) or any(_objects(args, "pre_diff_sg"))
    return Tolerance(relative=1e-9, absolute=1e-10) if is_solved else None


def _objects(value: Any, prefix: str) -> Iterator[Args]:
    """Yield every `{block, settings}` within a value whose name starts like this."""
    if isinstance(value, dict):
        if str(value.get("block")).startswith(prefix):
            yield value
        value = [each for key, each in value.items() if key not in _SETS]
    for each in value if isinstance(value, list) else ():
        yield from _objects(each, prefix)


def _settings(args: Args, prefix: str) -> list[Args]:
    return [entry.get("settings") or {} for entry in _objects(args, prefix)]


def _main_set(args: Args) -> Args:
    return args.get("use") or args.get("data") or {}


def _turn_ranges(args: Args) -> None:
    axis = _main_set(args).get("fea_x") or [0]
    for settings in _settings(args, "fsel"):
        if (v_type := settings.get("v_type")) in ("ri", "rx"):
            pairs = np.sort(settings["v"])
            settings["v"] = (
                pairs[..., ::-1] if v_type == "rx" and axis[0] > axis[-1] else pairs
            ).tolist()
    if axis[0] < axis[-1] and axis[0] <= 1680 and axis[-1] >= 1610:
        first, last = (int(np.abs(np.subtract(axis, end)).argmin()) + 1 for end in (1610, 1680))
        for entry in _objects(args, "pre_norm_amide1"):
            band = list(range(first, last + 1))
            entry.update(block="pre_norm", settings={"types": "v", "idxs_fea": band})


def _drop_centring(args: Args) -> None:
    for settings in _settings(args, "pre_norm"):
        if "s" in settings.get("types", ""):
            settings["types"] = settings["types"].replace("c", "")


def _give_groups_one_class(args: Args) -> None:
    data, generator = args.get("data", {}), args.get("sgs", {}).get("settings") or {}
    if generator.get("flag_group") and generator.get("flag_perclass") and data.get("groupcodes"):
        first: dict[str, int] = {}
        data["classes"] = [
            number if number < 0 else first.setdefault(code, number)
            for code, number in zip(data["groupcodes"], data["classes"], strict=True)
        ]


def _list_test_labels(args: Args) -> None:
    if args.get("test") and not args.get("prepare") and not any(_objects(args, "estlog")):
        known = args["data"]["classlabels"]
        if new := [label for label in args["test"]["classlabels"] if label not in known]:
            settings = dict.fromkeys(("testlabels", "estlabels"), known + new)
            args["rater"]["settings"]["ttlog"] = {
                "block": "estlog_classxclass",
                "settings": settings,
            }


def _name_the_decider(args: Args) -> None:
    for settings in _settings(args, "rater"):
        if settings.get("postpr_test") and not settings.get("postpr_est"):
            settings["postpr_est"] = {"block": "decider"}


_EQUIVALENTS = {
    "reversed-range": _turn_ranges,
    "norm-drops-s": _drop_centring,
    "group-straddles": _give_groups_one_class,
    "test-label-dropped": _list_test_labels,
    "postpr-test-dropped": _name_the_decider,
}
"""Each rewrites a case so that the original does what was asked of it."""


def _without_axis(args: Args) -> Explanation | None:
    bare = [key for key in _SETS if args.get(key) and not args[key].get("fea_x")]
    complements = (each.get("flag_complement") for each in _settings(args, "fsel"))
    if not bare or not (any(_objects(args, "pre_diff_sg")) or any(complements)):
        return None
    axis = list(range(1, len(args[bare[0]]["X"][0]) + 1))
    return departure("no-axis", args | {key: args[key] | {"fea_x": axis} for key in bare})


def _in_the_log(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    def detour(**changes: Any) -> Args:
        return args | {"log": args["log"] | {"settings": settings | changes}}

    settings = args["log"]["settings"]
    first, second = np.array(theirs["hits"]), np.array(ours["hits"])
    if first.shape != second.shape or (first[..., 1:] != second[..., 1:]).any():
        return None
    if settings.get("flag_inc_t") == 0 and (first != second).any():
        return departure("refusals-overwritten", detour(flag_inc_t=1))
    is_reordered = settings["estlabels"] != settings["testlabels"]
    if is_reordered and repaired("rate-by-position", without(theirs, "rate", "rates"), ours):
        return departure("rate-by-position", detour(estlabels=settings["testlabels"]))
    return None
