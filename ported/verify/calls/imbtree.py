"""ImbTreeEntropy's calls, run on the port."""

import io
import math
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ported import imbtree as mirror
from ported.verify.call import Answer, Args, refuse_unknown
from ported.verify.plain_agreement import close
from ported.verify.plain_values import data_frame, labelled_matrix, labels, numbers

_SHARED = {"min_obs", "type", "entropy_par", "cp", "n_cores", "weights", "cost", "overfit"}
SPLIT_SETTINGS = _SHARED | {"indexes"}
TREE_SETTINGS = _SHARED | {"depth", "class_th", "cf"}
# Not tree_path: a fixture must not choose where files are written.
INTER_SETTINGS = TREE_SETTINGS | {"amb_prob", "top_split", "var_lev", "amb_class", "amb_class_freq"}

_CONVERTERS: dict[str, Callable[[Any], Any]] = {"cost": labelled_matrix, "amb_class": labels}


def _converted(settings: Args, known: set[str]) -> Args:
    refuse_unknown("argument", settings, sorted(known))
    return {
        name: _CONVERTERS[name](value) if name in _CONVERTERS and value is not None else value
        for name, value in settings.items()
    }


def entropy(target: Any, entropy_par: Any = 1, type: str = "Shannon") -> Answer:
    return {"value": mirror.Entropy(numbers(target), entropy_par, type)}


def local_split(
    data: Any, variable: str, target: str, measure_parent: Any, **settings: Any
) -> Answer:
    frame, settings = data_frame(data), _converted(settings, SPLIT_SETTINGS)
    refuse_unknown("column", [str(variable), str(target)], list(frame))
    best = mirror.BestSplitLocal(
        frame[str(variable)], frame[str(target)], measure_parent, **settings
    )
    return {"rows": best.to_dict("records")}


def global_split(data: Any, Y_name: str, measure_parent: Any, **settings: Any) -> Answer:
    settings = _converted(settings, SPLIT_SETTINGS)
    best = mirror.BestSplitGlobal(data_frame(data), Y_name, measure_parent, **settings)
    return {"attribute": best.index[0], "rows": best.to_dict("records")}


def tree(
    Y_name: str,
    X_names: Any,
    data: Any,
    newdata: Any = None,
    cost_bound: float | None = None,
    **settings: Any,
) -> Answer:
    frame, settings = data_frame(data), _converted(settings, TREE_SETTINGS)
    root = mirror.ImbTreeEntropy(Y_name, labels(X_names), frame, **settings)
    results = _results(root, frame, newdata, mirror.PrintTree)
    return _bounded(results, frame[Y_name], settings, cost_bound)


def interactive_tree(
    Y_name: str,
    X_names: Any,
    data: Any,
    choices: Any = None,
    newdata: Any = None,
    cost_bound: float | None = None,
    **settings: Any,
) -> Answer:
    frame, settings = data_frame(data), _converted(settings, INTER_SETTINGS)
    answers = choices if isinstance(choices, list) else [] if choices is None else [choices]
    with TemporaryDirectory() as folder:
        root = mirror.ImbTreeEntropyInter(
            Y_name, labels(X_names), frame, **settings, tree_path=folder, choices=answers
        )
        files = {f.name: f.read_text("utf-8").splitlines() for f in sorted(Path(folder).iterdir())}
    results = _results(root, frame, newdata, mirror.PrintTreeInter) | {"files": files}
    return _bounded(results, frame[Y_name], settings, cost_bound)


def _results(root: Any, frame: Any, newdata: Any, show: Callable[[Any], None]) -> Answer:
    def text() -> list[str]:
        with redirect_stdout(io.StringIO()) as printed:
            show(root)
        return printed.getvalue().splitlines()

    results = {
        "nodes": _nodes(root),
        "fitted": lambda: list(mirror.PredictTree(root, frame)["Class"]),
        "rules": lambda: mirror.ExtractRules(root).to_dict("list"),
        "text": text,
    }
    if newdata is not None:
        results["predict"] = mirror.PredictTree(root, data_frame(newdata)).to_dict("list")
    return results


def _nodes(root: Any) -> list[Answer]:
    fields = ("name", "Number", "Count", "Class", "Probability")
    return [{field: getattr(node, field) for field in fields} for node in root.walk()]


def _bounded(results: Answer, target: Any, settings: Args, bound: float | None) -> Answer:
    """Answer a case with `cost_bound`, which holds R's training cost in place of leaf labels."""
    if bound is None:
        return results
    cost = settings["cost"]
    pairs = zip(target, results["fitted"](), strict=True)
    total = math.fsum(cost.at[true, label] for true, label in pairs)
    parents = {node["Number"] // 2 for node in results["nodes"]}
    for node in results["nodes"]:
        if node["Number"] not in parents:
            del node["Class"]
    return results | {"cost_within_bound": bool(total <= bound or close(total, bound))}
