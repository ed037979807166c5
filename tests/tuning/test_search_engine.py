"""A tree that is cut from a shared growth must be the tree of a fit of its own."""

from unittest.mock import Mock

import numpy as np
import pytest
from search_tables import costs, random_table

from ported import InputError
from ported.learner.registered import PlainLearner
from ported.learning.grid import expand
from ported.learning.learner import find_learner
from ported.learning.search import Failed, Search, folds_of
from ported.tree.layouts import dense
from ported.workflow import assign_roles
from ported.workflow.saving import model_json

PLAIN = {
    "max_depth": [1, 3, None],
    "min_samples_split": [2, 0.2],
    "min_impurity_decrease": [0, 0.02],
    "ccp_alpha": [0, 0.015],
    "pruning": [None, "pessimistic", "chi2"],
}
R = {
    "depth": [1, 2.5, 6],
    "cp": [0, 0.02, 0.1],
    "overfit": ["none", "leafcut", "prune", "avoid"],
    "cf": [0.05, 0.4],
}
MATLAB = {"pruningtype": [0, 1, 3], "no_levels_max": [1, 2, 4], "chi2threshold": [1, 6]}


def rows_for(learner, seed, weighed=False, **kind):
    X, y = random_table(seed, **kind)
    table = X.assign(y=y)
    if weighed:
        table["w"] = 1 + np.random.default_rng(seed).integers(7, size=len(y)) / 3
    return assign_roles(table, "y", weights="w" if weighed else None).training(learner), y


def check(learner, rows, base, grid, growths):
    search = Search.of(learner, expand(learner, base, grid).settings)
    results = list(search.fit(rows, [rows.X]))
    assert len(results) == growths
    for members, trees, (nodes,) in results:
        for index, member in enumerate(members):
            alone = learner.train(rows, search.settings[member])
            assert model_json(trees.model(index)) == model_json(alone), search.settings[member]
            predicted = alone.predict(rows.X)
            assert np.array_equal(trees.labels(nodes)[index], predicted.labels)
            assert np.array_equal(trees.probabilities(index, nodes), predicted.probabilities)
            assert trees.leaves[index].sum() == alone.tree.is_leaf.sum()


@pytest.mark.parametrize(
    ("seed", "base", "growths"),
    [
        (0, {}, 1),
        (1, {"criterion": "Renyi", "criterion_params": [2], "min_samples_leaf": 3}, 1),
        (2, {"class_weight": "balanced", "min_weight_fraction_leaf": 0.03}, 1),
        (3, {"cost": ...}, 1),
        (4, {"monotonic_cst": {"x1": 1, "x3": 1}}, 1),
        (5, {"max_features": 2}, 12),
        (6, {"max_leaf_nodes": 6}, 12),
        (7, {"criterion": "fsgt_infgain"}, 1),
    ],
)
def test_plain_trees(seed, base, growths):
    learner, by_test = find_learner(), seed == 7
    kind = {"labels": not by_test, "gaps": not by_test, "class_count": 2 if seed == 4 else None}
    rows, y = rows_for(learner, seed, weighed=seed in (1, 3), **kind)
    check(learner, rows, {"cost": costs(y)} if "cost" in base else base, PLAIN, growths)


@pytest.mark.parametrize("seed", range(4))
def test_r_trees(seed):
    learner = find_learner("ImbTreeEntropy")
    rows, y = rows_for(learner, seed, weighed=seed == 1)
    priced = {"cost": costs(y), "class_th": ["equal", "theoretical"][seed % 2]} if seed > 1 else {}
    check(learner, rows, {"min_obs": 1 + seed, **priced}, R, 4)


def test_tuned_thresholds_are_fitted_alone():
    learner = find_learner("ImbTreeEntropy")
    rows, y = rows_for(learner, 0, class_count=2)
    check(learner, rows, {"cost": costs(y), "class_th": "tuned"}, {"depth": [1, 2, 4]}, 3)


@pytest.mark.parametrize("fsgt", ["fsgt_infgain", "fsgt_maxentr", "fsgt_fisher"])
def test_matlab_trees(fsgt):
    learner = find_learner("clssr_tree")
    rows, _ = rows_for(learner, 1, labels=False, class_count=2)
    check(learner, rows, {"fsgt": fsgt}, MATLAB, 1)
    check(learner, rows, {"fsgt": fsgt, "pruningtype": 3}, {"chi2threshold": [2, 9]}, 1)
    check(learner, rows, {"fsgt": "Renyi"}, {"alpha": [0.5, 3], "no_levels_max": [2, 3]}, 2)


def test_a_gap_costs_a_class_only_in_trees_that_test_it():
    learner = find_learner("clssr_tree")
    rows, _ = rows_for(learner, 1, labels=False)
    search = Search.of(learner, expand(learner, {}, {"no_levels_max": [1, 2]}).settings)
    ((_, trees, (nodes,)),) = search.fit(rows, [np.full((1, 4), np.nan)])
    assert (trees.labels(nodes)[:, 0] >= 0).tolist() == [True, False]
    assert [trees.probabilities(i, nodes).sum().round() for i in (0, 1)] == [1, 0]


def test_a_bad_setting_fails_alone():
    learner = find_learner()
    grid = expand(learner, {"pruning": "pessimistic"}, {"confidence": [0.1, 0.9, 0.3]})
    results = list(Search.of(learner, grid.settings).fit(rows_for(learner, 0)[0], []))
    assert [isinstance(each, Failed) for each in results] == [False, True, False]
    assert isinstance(results[1].error, InputError)


def test_what_may_give_other_trees_shares_nothing():
    class Own(PlainLearner):
        def fit(self, rows, settings, hooks=None):
            raise NotImplementedError

    def batches(learner, base, hooks=None):
        grid = expand(learner, base, {"ccp_alpha": [0, 0.1]})
        return len(Search.of(learner, grid.settings, hooks).batches)

    plain = find_learner()
    assert batches(plain, {}) == 1
    assert batches(Own(), {}) == batches(plain, {}, [object()]) == 2
    assert batches(plain, {"max_features": 1, "random_state": None}) == 2
    leaves = expand(plain, {}, {"min_samples_leaf": [1, 1.0]})  # A row, and all rows.
    assert len(Search.of(plain, leaves.settings).batches) == 2


@pytest.mark.parametrize(
    ("name", "grid"),
    [
        ("TreeClassifier", {"min_samples_leaf": [1, 4]}),
        ("ImbTreeEntropy", {"min_obs": [1, 4]}),
        ("clssr_tree", {"fsgt": ["fsgt_infgain", "fsgt_maxentr"]}),
    ],
)
def test_each_fold_is_sorted_once(name, grid, monkeypatch):
    learner, sort = find_learner(name), Mock(wraps=dense.sort_columns)
    monkeypatch.setattr(dense, "sort_columns", sort)
    X, y = random_table(2, labels=False)
    data = assign_roles((X + np.random.default_rng(0).random(X.shape)).assign(y=y), "y")
    search = Search.of(learner, expand(learner, {}, grid).settings)
    results = list(search.cross(data.training(learner), folds_of(np.arange(len(y)) % 3)))
    assert (len(results), sort.call_count) == (6, 3)
