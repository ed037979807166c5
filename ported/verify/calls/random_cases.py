"""Small random cases for live runs, made to be full of ties and edge cases."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from ported import imbtree
from ported._base.checks import Array
from ported.verify.call import Args
from ported.verify.calls.irootlab import CRITERIA


def pick(rng: Generator, *options: Any) -> Any:
    return options[rng.integers(len(options))]


def sometimes(rng: Generator, chance: float, **args: Any) -> Args:
    return args if rng.random() < chance else {}


def _classes(rng: Generator, rows: int, count: int) -> Array:
    """Return classes from 0: even or lopsided, some absent, and often one with a single row."""
    classes = rng.choice(count, rows, p=rng.dirichlet(np.full(count, pick(rng, 1, 5, 50))))
    if count > 2 and rng.random() < 0.25:
        lone = rng.integers(count)
        classes[classes == lone] = (lone + 1) % count
        classes[rng.integers(rows)] = lone
    return classes


def _column(rng: Generator, classes: Array) -> Array:
    """Return numbers that say much, little or nothing about the classes."""
    signal = rng.permutation(classes.max() + 1)[classes] * pick(rng, 0, 0.5, 1, 2, 3)
    values = signal + rng.normal(size=len(classes))
    rounded = np.round(values) + 0.0
    if rng.random() < 0.06:
        extremes = np.where(np.abs(values) > 2, np.copysign(np.inf, values), rounded)
        return pick(rng, np.ones(len(classes)), extremes, 1e9 + rounded / 8, rounded * 1e-20)
    scaled = rounded * pick(rng, 1e5, 1e-4, 0.1, 1 / 3)
    return pick(rng, rounded, rounded, (values > 0.5) * 1.0, np.round(values, 1), scaled, values)


def _table(rng: Generator, rows: int, columns: int, count: int) -> tuple[Array, Array]:
    """Return a matrix and its classes, often with repeated rows and twin or mirrored columns."""
    classes = _classes(rng, rows, count)
    X = np.column_stack([_column(rng, classes) for _ in range(columns)])
    if rng.random() < 0.3:
        X[:, rng.integers(columns)] = X[:, rng.integers(columns)] * pick(rng, 1, -1) + 0.0
    if rng.random() < 0.3:
        repeated = rng.integers(rows // 2 + 1, size=rows)
        return X[repeated], pick(rng, classes[repeated], classes)
    return X, classes


# VLFeat


def aib(rng: Generator) -> Args:
    shape = (pick(rng, 1, 2, 2, 3, 5, 9), int(rng.integers(1, 25)))
    counts = rng.integers(pick(rng, 2, 3, 6), size=shape) * 1.0
    table = pick(rng, counts, counts, counts / 7, counts * rng.random(shape))
    if rng.random() < 0.4:
        table = table[:, rng.integers(shape[1], size=shape[1])] * pick(rng, 1, counts[0] + 1)
    table = table * (rng.random(shape[1]) > pick(rng, 0, 0, 0.3))
    table[0, 0] += not table.any()
    return {"Pcx": table.tolist()} | sometimes(rng, 0.3, options=["ClusterNull"])


def _hierarchy(rng: Generator) -> tuple[list[int], int]:
    """Return a merge tree with some null values, and its number of values."""
    size = int(rng.integers(2, 16))
    live = int(pick(rng, size, rng.integers(2, size + 1)))
    waiting = (rng.permutation(size)[:live] + 1).tolist()
    parents = [0] * (2 * size - 1)
    for node in range(size + 1, size + live):
        for _ in range(2):
            parents[waiting.pop(rng.integers(len(waiting))) - 1] = node
        waiting.append(node)
    parents[waiting[0] - 1] = 1
    return parents, size


def _nodes(rng: Generator, highest: int) -> list[Any]:
    shape = pick(rng, int(rng.integers(12)), 20, (2, 3), (4, 1))
    return rng.integers(1, highest + 1, size=shape).tolist()


def cut(rng: Generator) -> Args:
    parents, size = _hierarchy(rng)
    return {"parents": parents, "n": int(rng.integers(1, size + 3))}


def push(rng: Generator) -> Args:
    size = int(rng.integers(2, 12))
    lookup = rng.integers(pick(rng, 0, 1), 5, size=size)
    lookup[rng.integers(size)] = 1
    return {"map": lookup.tolist(), "x": _nodes(rng, size + (rng.random() < 0.1))}


def cut_hist(rng: Generator) -> Args:
    mode = pick(rng, "drop", "append", "first", "APPEND")
    return push(rng) | sometimes(rng, 0.8, options=["Nulls", mode])


def hist(rng: Generator) -> Args:
    parents, size = _hierarchy(rng)
    if rng.random() < 0.2:
        counts = rng.integers(4, size=rng.integers(1, size + 1)).tolist()
        return {"parents": parents, "data": counts, "options": ["hist"]}
    return {"parents": parents, "data": _nodes(rng, pick(rng, size, len(parents)))}


# IRootLab


def test(rng: Generator) -> Args:
    X, classes = _table(rng, int(rng.integers(2, 30)), pick(rng, 1, 2, 4, 6), pick(rng, 2, 3, 5))
    return {"X": X.tolist(), "classes": (classes - (rng.random() < 0.05)).tolist()}


def clssr_tree(rng: Generator) -> Args:
    count = pick(rng, 2, 2, 3, 4, 6)
    X, classes = _table(rng, int(rng.integers(2, 60)), pick(rng, 1, 2, 3, 5), count)
    fresh = X[rng.integers(len(X), size=6)] + rng.choice([0, 0, 0.5, -0.5, np.nan], (6, X.shape[1]))
    return {
        "X": X.tolist(),
        "classes": classes.tolist(),
        "classlabels": ["ash", "oak", "no", "007", "Ulme é", "it's", "spare"][
            : count + pick(rng, 0, 0, 1)
        ],
        "fsgt": pick(rng, *CRITERIA, "fsgt_infgain"),
        "pruningtype": pick(rng, *[0, 1, 3] * 15, 2, 4),
        "no_levels_max": pick(rng, 1, 2, 3, 4, 5, 8),
        "chi2threshold": pick(rng, 0, 1.5, 2, 3, 8),
        "use_X": fresh.tolist(),
    }


# ImbTreeEntropy

_ENTROPIES: dict[str, Sequence[Any]] = {
    "Shannon": [1],
    "Renyi": [0, 0.3, 1, 2, 5],
    "Tsallis": [0, 0.5, 1, 2, 4],
    "Sharma-Mittal": [[0.5, 2], [2, 1.5], [3, 3], [2, 0.5], [1, 2], [2, 1]],
    "Sharma-Taneja": [[0.3, 0.8], [2, 3], [0.5, 1.5], [2, 1], [1, 3]],
    "Kapur": [[0.5, 1], [2, 1], [2, 3], [0.7, 0.6]],
}


def _entropy(rng: Generator) -> Args:
    family = pick(rng, *_ENTROPIES, "Shannon")
    return {"type": family, "entropy_par": pick(rng, *_ENTROPIES[family])}


def _factor(name: str, kind: str, levels: list[str], codes: Array) -> Args:
    return {"name": name, "type": kind, "levels": levels, "values": [levels[c] for c in codes]}


def _attribute(rng: Generator, name: str, kind: str, values: Array) -> Args:
    ranks = np.unique(values, return_inverse=True)[1]
    if kind in ("factor", "ordered"):
        used = pick(rng, 2, 3, 4, 6)
        levels = rng.permutation(["p", "Q", "r", "no", "10", "2", "t u"])[: used + pick(rng, 0, 1)]
        return _factor(name, kind, levels.tolist(), ranks * used // (ranks.max() + 1))
    typed = {"numeric": values, "integer": ranks - 2, "logical": values > 0}[kind]
    return {"name": name, "type": kind, "values": typed.tolist()}


def split_settings(rng: Generator) -> Args:
    """Return a mixed table with the target `y`, and the settings that shape a split."""
    count, rows = pick(rng, 2, 2, 3, 3, 4), int(rng.integers(6, 45, 2).max())
    X, classes = _table(rng, rows, pick(rng, 1, 2, 3, 3, 4), count)
    kinds = ["numeric"] * 4 + pick(rng, [], ["factor"] * 3 + ["ordered", "integer", "logical"])
    names = rng.permutation(["dose", "Age", "mass", "Site", "age.class"]).tolist()
    columns = [_attribute(rng, n, pick(rng, *kinds), x) for n, x in zip(names, X.T, strict=False)]
    levels = rng.permutation(["ash", "oak", "elm", "Yew"])[:count].tolist()
    args = {"data": {"columns": [*columns, _factor("y", "factor", levels, classes)]}}
    if rng.random() < 0.4:
        costs = rng.integers(1, 6, (count, count)) * (1 - np.eye(count)) * pick(rng, 1, 0.15, 0.1)
        order = levels[:: -1 if rng.random() < 0.1 else 1]
        args["cost"] = {"rows": order, "columns": order, "values": costs.tolist()}
    else:
        args |= sometimes(rng, 0.1, weights=rng.integers(1, 4, rows).tolist())
    # Beside costs, R's avoid never splits, so there is little to compare.
    overfits = ["none", "leafcut", "prune"] * (9 if "cost" in args else 2)
    return {
        **args,
        **_entropy(rng),
        "min_obs": pick(rng, 1, 1, 1, 2, 2, 3, 5),
        "cp": pick(rng, 0, 0, 0, 0, 0.01, 0.05, 0.1, 0.25),
        "overfit": pick(rng, "avoid", *overfits),
    }


def entropy(rng: Generator) -> Args:
    counts = rng.integers(pick(rng, 3, 30), size=rng.integers(2, 7)) * 1.0
    counts[0] += not counts.any()
    masses = pick(rng, counts, counts / counts.sum(), counts * rng.random(len(counts)))
    return {"target": masses.tolist()} | _entropy(rng)


def _with_parent(rng: Generator, args: Args) -> Args:
    # The table's own entropy, so that gains of exactly 0 occur. It is an input like any other.
    counts = np.unique(args["data"]["columns"][-1]["values"], return_counts=True)[1]
    own = float(imbtree.Entropy(counts, args["entropy_par"], args["type"]))
    return args | {"measure_parent": pick(rng, 1.0, own, own) if np.isfinite(own) else 1.0}


def local_split(rng: Generator) -> Args:
    args = _with_parent(rng, split_settings(rng))
    first, *_, target = args["data"]["columns"]
    return args | {"data": {"columns": [first, target]}, "variable": first["name"], "target": "y"}


def global_split(rng: Generator) -> Args:
    return _with_parent(rng, split_settings(rng)) | {"Y_name": "y"}


def tree(rng: Generator) -> Args:
    args = split_settings(rng)
    attributes = args["data"]["columns"][:-1]
    if "cost" in args:
        args["class_th"] = pick(rng, "tuned", "equal", "theoretical")
    fresh = [
        column | {"values": [pick(rng, *column["values"]) for _ in range(5)]}
        for column in attributes
    ]
    for column in fresh:
        column["values"][0] = (
            pick(rng, None, *column["levels"]) if "levels" in column else column["values"][0]
        )
    return args | {
        "Y_name": "y",
        "X_names": rng.permutation([column["name"] for column in attributes]).tolist(),
        "depth": pick(rng, 1, 2, 3, 4, 4, 6),
        "cf": pick(rng, 0.25, 0.25, 0.01, 0.5),
        "newdata": {"columns": fresh},
    }


def interactive_tree(rng: Generator) -> Args:
    args = tree(rng)
    classes = sorted(set(args["data"]["columns"][-1]["values"]))[: pick(rng, 1, 2)]
    shares = [pick(rng, 0.1, 0.5, 0.9) for _ in classes]
    top_split = pick(rng, 2, 2, 3, 4)
    return args | {
        "depth": pick(rng, 1, 2, 2, 3),
        "top_split": top_split,
        "var_lev": pick(rng, True, False),
        "amb_prob": pick(rng, 1, 1, 0.5, 0.2),
        "choices": rng.integers(1, pick(rng, 2, 2, top_split) + 1, size=15).tolist(),
        **sometimes(rng, 0.25, amb_class=classes, amb_class_freq=shares),
    }
