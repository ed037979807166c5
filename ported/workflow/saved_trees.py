"""Trees that R or MATLAB saved in their own files. Nothing in a file is run.

Each is described as `ported_capture` would describe it, and then opened and checked as such.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ported._base.errors import InputError
from ported.files.guarded import refusing_damage
from ported.files.matfile import read_variables
from ported.files.options import listed
from ported.files.signatures import is_r_file
from ported.files.source import Source
from ported.model.model import Model
from ported.workflow.captured import FORMAT, VERSION, open_captured

if TYPE_CHECKING:
    from ported.files.r_objects import RValue

Found = Iterator[tuple[str, Callable[[], Model]]]

_R_SETTINGS = {
    "type": "Learning_type",
    "entropy_par": "Entropy_par",
    "min_obs": "Min_obs",
    "cp": "Cp",
    "class_th": "Thresholds_type",
    "overfit": "Overfitting",
    "cf": "Cf",
}
_MATLAB_SETTINGS = ("pruningtype", "no_levels_max", "chi2threshold")


def open_saved(source: Source, variable: str | None) -> Model:
    """Return the tree that `variable` names in an R or MAT file, or the only one."""
    if is_r_file(source):
        with refusing_damage("R file"):
            return _chosen(_r_trees(source), variable, "tree of ImbTreeEntropy")
    with refusing_damage("MAT file"):
        return _chosen(_matlab_trees(read_variables(source), ""), variable, "trained clssr_tree")


def _chosen(found: Found, variable: str | None, kind: str) -> Model:
    trees = dict(found)
    if not trees:
        raise InputError(f"it holds no {kind}")
    if (variable is None and len(trees) == 1) or "" in trees:  # A lone object has no name.
        return next(iter(trees.values()))()
    if variable in trees:
        return trees[variable]()
    trouble = "it holds several trees" if variable is None else f"it has no tree {variable!r}"
    raise InputError(f"{trouble}; set variable to one of {listed(trees)} (in a command, FILE:NAME)")


def _opened(kind: str, **content: Any) -> Model:
    return open_captured({"format": FORMAT, "version": VERSION, "kind": kind, **content})


def _r_trees(source: Source) -> Found:
    from ported.files.r_objects import read_r_object
    from ported.files.rfiles import full_name, scopes

    top = read_r_object(source.content[:])
    members = (
        (full_name(path, k), each) for path, scope in scopes(top) for k, each in scope.items()
    )
    for name, value in [("", top), *members]:
        if "Node" in value.classes and "Y_levels" in value.attributes:
            yield name, partial(_imbtree, value)


def _imbtree(root: "RValue") -> Model:
    features = root.attributes.get("Required_features")
    model = _opened(
        "ImbTreeEntropy",
        classes=root.attribute("Y_levels"),
        settings={},
        columns=[
            {"name": name, "levels": levels.values()}
            for name, levels in (features.members() if features else ())
        ],
        nodes=list(_r_nodes(root)),
    )
    given = {name: root.attribute(key) for name, key in _R_SETTINGS.items()}
    settings = {k: np.squeeze(each).tolist() for k, each in given.items() if each is not None}
    return replace(model, settings=settings)


def _r_nodes(root: "RValue") -> Iterator[dict[str, Any]]:
    """Describe data.tree's nodes in pre-order."""
    from ported.files.r_columns import column

    def first(bindings: dict[str, "RValue"], name: str) -> Any:
        value = bindings.get(name)
        is_given = value is not None and value.is_atomic and value.length()
        return np.asarray(column(value), object)[0] if value and is_given else None

    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        if id(node.item) in seen:
            raise InputError("the saved tree is damaged: a node has two parents")
        seen.add(id(node.item))
        own = dict(node.members())
        private = dict(dict(own[".__enclos_env__"].members())["private"].members())
        children = [child for _, child in private["p_children"].members()]
        waiting += reversed(children)
        decision = first(own, "Decision")
        yield {
            "name": first(private, "p_name"),
            "Count": first(own, "Count"),
            "Class": first(own, "Class"),
            "Probability": own["Probability"].values().tolist(),
            "Decision": str(int(decision)) if decision else "",
            "feature": first(dict(children[0].members()), "feature") if children else None,
        }


def _matlab_trees(value: Any, name: str) -> Found:
    """Search variables, structs, objects and cells. A tree turned into a struct counts too."""
    if isinstance(value, np.ndarray) and value.dtype == object:
        for place, cell in enumerate(value.ravel("F"), 1):
            yield from _matlab_trees(cell, f"{name}({place})")
    elif isinstance(value, dict):
        nodes = np.ravel(value.get("nodes", ()))
        if name and len(nodes) and isinstance(nodes[0], dict) and "feaidx" in nodes[0]:
            yield name, partial(_clssr_tree, value)
            return
        for key, member in value.items():
            yield from _matlab_trees(member, f"{name}.{key}" if name else key)


def _clssr_tree(tree: dict[str, Any]) -> Model:
    def scalar(value: Any) -> Any:
        return np.asarray(value).item() if np.size(value) else None

    settings = {name: str(scalar(tree[name])) for name in _MATLAB_SETTINGS if name in tree}
    if isinstance(tree.get("fsgt"), dict) and "__class__" in tree["fsgt"]:
        settings["fsgt"] = tree["fsgt"]["__class__"]
    return _opened(
        "clssr_tree",
        classes=[scalar(label) or "" for label in np.ravel(tree["classlabels"])],
        settings=settings,
        column_count=scalar(tree["nf"]),
        nodes=[
            {
                **{name: scalar(node[name]) for name in ("feaidx", "idx_left", "idx_right")},
                "flag_leaf": int(scalar(node["flag_leaf"])),
                "threshold": str(scalar(node["threshold"])),
                "occur0": np.ravel(node["occur0"]).tolist(),
            }
            for node in np.ravel(tree["nodes"])
        ],
    )
