"""The call `CrossValid`: running it on the port, and telling why R differs."""

from typing import Any

from ported import imbtree as mirror, r
from ported.verify.call import Answer, Args, Explanation, FixtureCall, refused
from ported.verify.calls import imbtree, imbtree_causes, imbtree_departures as departures
from ported.verify.calls.causes import departure, first_unlike
from ported.verify.plain_values import data_frame, labelled_matrix, labels
from ported.verify.runner import answer

ONE_PARAMETER = ("Shannon", "Renyi", "Tsallis")
TWO_PARAMETERS = ("Sharma-Mittal", "Sharma-Taneja", "Kapur")


def run(
    Y_name: str,
    X_names: Any,
    dat: Any,
    type: Any,
    depth: Any,
    min_obs: Any,
    Qval: Any,
    Alpha: Any,
    Beta: Any,
    weights: Any,
    cost: Any,
    overfit: Any,
    cp: Any,
    cf: Any,
    k_fold: Any,
    seed: Any,
) -> Answer:
    prices = None if cost is None else labelled_matrix(cost)
    grid = (type, depth, min_obs, Qval, Alpha, Beta, weights, prices, overfit, cp, cf)
    tables = mirror.CrossValid(Y_name, labels(X_names), data_frame(dat), *grid, k_fold, seed)
    return {name: table.to_dict("list") for name, table in tables.items()}


def explain(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    types = labels(args["type"])
    if refused(ours):
        known = [each for each in types if each in ONE_PARAMETER + TWO_PARAMETERS]
        return None if known == types else departure("unknown-type-skipped", args | {"type": known})
    betas = args["Beta"] if isinstance(args["Beta"], list) else [args["Beta"]]
    if refused(theirs) and "Kapur" in types and min(betas) <= 0:
        return departure("kapur-grid", args | {"Beta": [each for each in betas if each > 0] or 1})
    for row in _suspects(theirs, ours):
        case = _tree_case(args, row)
        tree = answer(FixtureCall("ImbTreeEntropy", imbtree.tree), case)
        found = departures.from_arguments(imbtree.tree, case, tree)
        if refused(theirs):
            found = found or departures.in_tree(imbtree.tree, case, theirs, tree)
        else:
            found = found or imbtree_causes.unpromised(case, _in_training(args, case, row["Cross"]))
        if found:
            return Explanation(found.cause, found.text, _detour(args, case, found.detour))
    return None


def _rows(results: Answer) -> list[Args]:
    """Return each fold's settings, with its scores on the training rows and on the fold."""
    train, valid = results["Train"], results["Valid"]
    return [
        {key: column[i] for key, column in valid.items()}
        | {"Train": [x[i] for x in train.values()]}
        for i in range(len(valid["Cross"]))
    ]


def _suspects(theirs: Answer, ours: Answer) -> list[Args]:
    """Return the first fit that differs, or all of them if R's fits are not known."""
    if not {"Train", "Valid"} <= theirs.keys():
        return _rows(ours)
    at = first_unlike(_rows(theirs), _rows(ours))
    return [] if at is None else [_rows(ours)[at]]


def _tree_case(args: Args, row: Args) -> Args:
    """Return a case of `ImbTreeEntropy` for one setting, on all rows."""
    return {
        **{name: args[name] for name in ("Y_name", "X_names", "weights", "cost")},
        **{name.lower(): row[name] for name in ("Type", "Depth", "Min_obs", "Overfit", "Cp", "Cf")},
        "data": args["dat"],
        "entropy_par": [row["Alpha"], row["Beta"]] if row["Type"] in TWO_PARAMETERS else row["Q"],
    }


def _in_training(args: Args, case: Args, fold: int) -> Args:
    target, rng = data_frame(args["dat"])[args["Y_name"]], r.set_seed(args["seed"])
    folds = r.createFolds(target, args["k_fold"], returnTrain=True, rng=rng)
    rows = list(folds.values())[fold - 1] - 1
    columns = [c | {"values": [c["values"][i] for i in rows]} for c in args["dat"]["columns"]]
    return case | {"data": {"columns": columns}, "weights": None}


def _detour(args: Args, case: Args, detour: Args | None) -> Args | None:
    """Change the whole grid search as `detour` changes one tree's case."""
    if detour is None:
        return None
    changed = {name: detour.get(name) for name in case if detour.get(name) != case[name]}
    if "data" in changed:
        changed["dat"] = changed.pop("data")
    if parameters := changed.pop("entropy_par", None):
        changed |= dict(zip(("Alpha", "Beta"), parameters, strict=True))
    return args | changed
