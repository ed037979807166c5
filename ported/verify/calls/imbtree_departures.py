"""Which of ImbTreeEntropy's named departures a case meets."""

import re
from collections.abc import Callable
from typing import Any

from ported.verify.call import Answer, Args, Explanation, refused
from ported.verify.calls import imbtree
from ported.verify.calls.causes import departure, equivalent, without
from ported.verify.plain_values import labelled_matrix, labels

_ODD_NAME = re.compile(r"\.\d|['\\/]")
_ODD_INTERACTIVE_NAME = re.compile(r".\d")
_ODD_LEVEL = re.compile(r"^$|[,'\\/]")
_EMPTY_CHILD = "subscript out of bounds"
_NO_CANDIDATE = "dim(X) must have a positive length"
_BLANK_OFFER = ("missing value where TRUE/FALSE", "undefined columns selected")


def columns_of(args: Args) -> tuple[list[Args], Args]:
    """Return the attributes that a case may split on, and its target."""
    by_name = {column["name"]: column for column in args["data"]["columns"]}
    target = by_name.pop(args.get("Y_name", args.get("target")))
    names = labels(args.get("X_names", args.get("variable", list(by_name))))
    return [by_name[name] for name in names], target


def with_columns(args: Args, change: Callable[[Args], Args]) -> Args:
    """Return the case with each attribute changed, and nothing to predict."""
    attributes = columns_of(args)[0]
    columns = [change(each) if each in attributes else each for each in args["data"]["columns"]]
    return without(args, "newdata") | {"data": {"columns": columns}}


def _shortened(column: Args) -> Args:
    """Keep a column's order and ties, but make its values small whole numbers."""
    order = labels(column["levels"]) if "levels" in column else sorted(set(column["values"]))
    values = labels(column["values"]) if "levels" in column else column["values"]
    ranks = {value: rank for rank, value in enumerate(order)}
    return {"name": column["name"], "type": "numeric", "values": [ranks[v] for v in values]}


def with_short_numbers(args: Args) -> Args:
    return with_columns(args, lambda c: _shortened(c) if c["type"] == "numeric" else c)


def with_numbers_only(args: Args) -> Args:
    return with_columns(args, _shortened)


def _with_plain_levels(column: Args) -> Args:
    if column["type"] not in ("character", "factor", "ordered"):
        return column
    codes = _shortened(column)["values"]
    return column | {
        "type": "ordered" if column["type"] == "ordered" else "factor",
        "levels": [f"l{code}" for code in sorted(set(codes))],
        "values": [f"l{code}" for code in codes],
    }


def _with_named_na(column: Args) -> Args:
    if None not in column.get("levels", []):
        return column
    named = ([x if x is not None else "<NA>" for x in column[key]] for key in ("levels", "values"))
    return column | dict(zip(("levels", "values"), named, strict=True))


def _with_plain_names(args: Args) -> Args:
    names = [column["name"] for column in columns_of(args)[0]]
    letters = str.maketrans("0123456789", "abcdefghij")
    plain = {name: f"x{position}".translate(letters) for position, name in enumerate(names)}
    renamed = with_columns(args, lambda column: column | {"name": plain[column["name"]]})
    return renamed | {"X_names": list(plain.values())}


def from_arguments(run: Callable[..., Any], args: Args, ours: Answer) -> Explanation | None:
    """Return a departure that the arguments alone trigger."""
    attributes, target = columns_of(args)
    if args.get("weights") is not None and set(args["weights"]) != {1}:
        return departure("weights-ignored", without(args, "weights"))
    if args.get("cost") is not None:
        if args.get("overfit") == "avoid":
            return departure("avoid-with-cost", args | {"overfit": "none"})
        cost, levels = labelled_matrix(args["cost"]), labels(target["levels"])
        if list(cost.index) != levels or list(cost.columns) != levels:
            values = cost.loc[levels, levels].to_numpy().tolist()
            ordered = {"rows": levels, "columns": levels, "values": values}
            return equivalent("cost-order", run, ours, args | {"cost": ordered})
    if args.get("type") == "Sharma-Taneja" and args["entropy_par"][0] == 1:
        swapped = args | {"entropy_par": args["entropy_par"][::-1]}
        return equivalent("taneja-alpha-one", run, ours, swapped)
    if any(column["type"] == "character" for column in attributes):
        return departure("text-column", with_columns(args, _with_plain_levels))
    return None


def in_tree(
    run: Callable[..., Any], args: Args, theirs: Answer, ours: Answer
) -> Explanation | None:
    """Return a departure that only the two learners have."""
    attributes = columns_of(args)[0]
    interactive = run is imbtree.interactive_tree
    if any(_ODD_NAME.search(column["name"]) for column in attributes):
        return departure("column-names", _with_plain_names(args))
    if interactive and any(_ODD_INTERACTIVE_NAME.search(column["name"]) for column in attributes):
        return departure("inter-column-names", _with_plain_names(args))
    if any(None in column.get("levels", []) for column in attributes):
        return equivalent("na-level", run, ours, with_columns(args, _with_named_na))
    if any(_ODD_LEVEL.search(x) for each in attributes for x in labels(each.get("levels", []))):
        return departure("level-names", with_columns(args, _with_plain_levels))
    if refused(theirs):
        return _behind_error(interactive, args, theirs.get("raises", ""), ours)
    if interactive and args.get("class_th") == "tuned":
        detour = without(args, "cost_bound") | {"class_th": "theoretical"}
        return departure("inter-tuned-ignored", detour)
    if len(theirs["nodes"]) == 1 and args.get("class_th", "equal") != "equal":
        label = theirs["nodes"][0]["Class"]
        predicted = theirs.get("fitted") or theirs.get("predict", {}).get("Class", [])
        if len(ours["nodes"]) == 1 and ours["nodes"][0]["Class"] == label not in predicted:
            return departure("root-only-class", args | {"class_th": "equal"})
    return None


def _behind_error(interactive: bool, args: Args, error: str, ours: Answer) -> Explanation | None:
    """Match R's error, where the port has a tree, with a fault that this case can trigger."""
    attributes, target = columns_of(args)
    has_factor = any("levels" in column for column in attributes)
    if ours.get("predict", {}).get("Class") == []:
        return departure("degenerate-input", without(args, "newdata"))
    if len(target["levels"]) == 1 and has_factor:
        return departure("degenerate-input", with_numbers_only(args))
    if _EMPTY_CHILD in error:
        numbers = [x for each in attributes if each["type"] == "numeric" for x in each["values"]]
        if any(float(f"{x:.15g}") != x for x in numbers):
            return departure("threshold-empties-child", with_short_numbers(args))
        if interactive and args.get("overfit") == "prune":
            return departure("inter-root-collapse", args | {"overfit": "none"})
    if not interactive:
        return None
    blank_offer = any(text in error for text in _BLANK_OFFER)
    one_class = len(set(target["values"])) == 1  # The cp test then divides 0 by 0.
    if args.get("cp", 0) > 0 and (_NO_CANDIDATE in error or (blank_offer and one_class)):
        return departure("inter-unsplittable", args | {"cp": 0})
    if blank_offer and args.get("type") == "Sharma-Mittal" and 1 in args["entropy_par"]:
        # Its values can be NaN, and R offers those too.
        return departure("inter-unsplittable", without(args, "type", "entropy_par"))
    if has_factor and (blank_offer or _EMPTY_CHILD in error):
        return departure("inter-unsplittable", with_numbers_only(args))
    return None
