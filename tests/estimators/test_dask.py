"""Searches and ensembles on a real cluster of two worker processes, on loopback."""

import os

import joblib
import numpy as np
import pytest
from dask.distributed import Client, LocalCluster
from sklearn.datasets import make_classification
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV

import ported
from ported.registry import registry
from ported.sklearn import ImbTreeClassifier, TreeClassifier, TreeSearchCV

X, y = make_classification(300, 6, n_informative=4, n_classes=3, random_state=0)


@pytest.fixture(scope="module")
def cluster():
    places = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **places) as local,
        Client(local) as client,
    ):
        yield client


@pytest.fixture
def registered(cluster, monkeypatch):
    """A criterion that no plugin offers, named here and on the workers."""
    monkeypatch.setitem(registry()._entries, "criterion", registry().entries("criterion"))
    arguments = (lambda p: 1 - p.max(axis=1)), "misclassification"
    ported.register(*arguments)
    cluster.run(ported.register, *arguments)
    return "misclassification"


def in_parallel(estimator):
    with joblib.parallel_config(backend="dask"):
        return estimator.set_params(n_jobs=-1).fit(X, y)


@pytest.mark.parametrize(
    ("estimator", "name"),
    [(TreeClassifier(max_depth=4), "criterion"), (ImbTreeClassifier(), "type")],
)
def test_grid_search_equals_the_serial_run(cluster, registered, estimator, name):
    exponent = 0.7
    grid = {name: ["Renyi", "hellinger", lambda p: (p**exponent).sum(axis=1), registered]}
    scoring = {"accuracy": "accuracy", "process": lambda *_: os.getpid()}
    search = GridSearchCV(estimator, grid, scoring=scoring, refit=False, error_score="raise")
    serial, parallel = search.fit(X, y).cv_results_, in_parallel(search).cv_results_
    for fold in range(5):
        key = f"split{fold}_test_accuracy"
        assert parallel[key].tolist() == serial[key].tolist()
        assert os.getpid() not in parallel[f"split{fold}_test_process"]


def test_tree_search_equals_the_serial_grid_search(cluster, registered):
    grid = {"criterion": ["Renyi", registered], "max_depth": [1, 3, None], "ccp_alpha": [0, 0.02]}
    serial = GridSearchCV(TreeClassifier(), grid, cv=2).fit(X, y).cv_results_
    parallel = in_parallel(TreeSearchCV(TreeClassifier(), grid, cv=2)).cv_results_
    assert parallel["mean_test_score"].tolist() == serial["mean_test_score"].tolist()
    where = TreeSearchCV(TreeClassifier(), grid, cv=2, scoring=lambda *_: os.getpid())
    assert os.getpid() not in in_parallel(where).cv_results_["split0_test_score"]


def test_bagging_equals_the_serial_run(cluster, registered):
    for criterion in (registered, lambda p: np.sqrt(p).sum(axis=1)):
        bagging = BaggingClassifier(TreeClassifier(criterion), 8, random_state=0)
        serial = bagging.fit(X, y).predict_proba(X)
        assert in_parallel(bagging).predict_proba(X).tolist() == serial.tolist()
