"""The quickest trees and forests of other libraries, each on all cores. Most of them bin values.

A peer that is not installed is left out: scikit-learn-intelex, xgboost, ydf, lightgbm.
"""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from inputs import Table, table
from joblib import parallel_config
from sklearn.ensemble import BaggingClassifier
from timing import Workload
from trees import fitting

from ported._base.threads import thread_count
from ported.sklearn import TreeClassifier

_DEPTH, _TREES, _CORES = 10, 20, thread_count(-1)


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield one tree of depth 10, and then bagged trees beside random forests."""
    data = table(40_000 if quick else 200_000, 20)
    name, ours, *_ = fitting(data, "gini", _DEPTH)
    for module, peer_name, peer in [
        ("sklearnex", "oneDAL", _onedal_tree),
        ("xgboost", "XGBoost", _xgboost_tree),
        ("ydf", "YDF's CART", _ydf_tree),
        ("lightgbm", "LightGBM", _lightgbm_tree),
    ]:
        if find_spec(module):
            yield name, ours, f"{peer_name}, all cores", partial(peer, data)

    rows = 10_000 if quick else 50_000
    shapes = [(rows, 20), (rows // 5, 100), (rows // 5, 20), (rows, 20, 2, "tied"), (200, rows)]
    for shape in shapes:
        data = table(*shape)
        name, bagged = f"bag {_TREES} trees, {data.name}, max_features sqrt", partial(_bag, data)
        yield name, bagged, "scikit-learn's forest", partial(_forest, "sklearn", data, n_jobs=1)
        if find_spec("sklearnex"):
            peer = partial(_forest, "sklearnex", data, n_jobs=_CORES)
            yield name, bagged, "oneDAL's forest, all cores", peer


def _bag(data: Table, threads: int) -> object:
    tree = TreeClassifier("gini", max_features="sqrt", n_jobs=1)
    with parallel_config("threading"):
        return BaggingClassifier(tree, _TREES, n_jobs=threads, random_state=0).fit(data.X, data.y)


def _forest(library: str, data: Table, trees: int = _TREES, **more: Any) -> object:
    forest = import_module(f"{library}.ensemble").RandomForestClassifier
    return forest(trees, random_state=0, **more).fit(data.codes, data.y)


def _onedal_tree(data: Table) -> object:
    whole = {"bootstrap": False, "max_features": None}
    return _forest("sklearnex", data, 1, max_depth=_DEPTH, n_jobs=_CORES, **whole)


def _xgboost_tree(data: Table) -> object:
    xgboost = import_module("xgboost")
    settings = {"objective": "binary:logistic", "max_depth": _DEPTH, "min_child_weight": 0}
    rows = xgboost.QuantileDMatrix(data.codes, data.y, nthread=_CORES)
    return xgboost.train(settings | {"tree_method": "hist", "nthread": _CORES}, rows, 1)


def _ydf_tree(data: Table) -> object:
    settings = {"min_examples": 1, "validation_ratio": 0.0, "num_threads": _CORES}
    learner = import_module("ydf").CartLearner("y", max_depth=_DEPTH + 1, **settings)  # From 1.
    return learner.train({"x": data.codes, "y": data.y}, verbose=0)


def _lightgbm_tree(data: Table) -> object:
    lightgbm = import_module("lightgbm")
    settings = {"objective": "binary", "max_depth": _DEPTH, "num_leaves": 2**_DEPTH}
    settings |= {"min_data_in_leaf": 1, "num_threads": _CORES, "force_col_wise": True}
    return lightgbm.train(settings | {"verbose": -1}, lightgbm.Dataset(data.codes, data.y), 1)
