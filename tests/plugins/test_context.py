"""Criteria that ask for labels, costs, the column, side columns or row numbers."""

import numpy as np
import pandas as pd
import pytest

import ported
from ported import InputError, PluginError, check_criterion
from ported.imbtree import ImbTreeEntropy
from ported.irootlab import clssr_tree, irdata
from ported.plugin import Impurity, SplitScore
from ported.sklearn import TreeClassifier

LEARNERS = ["TreeClassifier", "ImbTreeEntropy", "clssr_tree"]


def fit(learner, criterion, X, y, depth=1, side=None, **settings):
    """Return the model. `y` is a Categorical, and X a frame."""
    if learner == "TreeClassifier":
        return TreeClassifier(criterion, max_depth=depth, **settings).fit(X, y, side=side).model_
    if learner == "ImbTreeEntropy":
        settings |= {"type": criterion, "overfit": "none", "side": side}
        return ImbTreeEntropy("y", X.columns, X.assign(y=y), depth, 1, **settings).to_model()
    data = irdata(X.to_numpy(), y.codes, list(y.categories))
    return clssr_tree(criterion, no_levels_max=depth + 1).boot().train(data, side=side).to_model()


def table(seed=0, rows=60, labels="ab"):
    chance = np.random.default_rng(seed)
    X = pd.DataFrame(chance.normal(size=(rows, 3)).round(4), columns=["fea1", "fea2", "fea3"])
    return X, pd.Categorical(chance.choice(list(labels), rows)), chance


def went_left(model, X):
    rules = model.tree.rules
    return X.iloc[:, rules.column[0]].to_numpy() <= rules.threshold[0]


def every_cut(X):
    return [X[name].to_numpy() <= value for name in X for value in np.unique(X[name])[:-1]]


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_score_gets_the_labels_and_the_columns(learner):
    def third_column_only(left, right, labels, column, column_names):
        assert labels == ("a", "b")
        allowed = np.array(column_names)[column] == "fea3"
        return np.where(allowed, left.sum(axis=1) * right.sum(axis=1), -np.inf)

    tree = fit(learner, third_column_only, *table()[:2], depth=2).tree
    assert set(tree.rules.column) == {-1, 2}
    assert tree.count[:2].tolist() == [60, 30]


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_node_whose_cuts_are_all_vetoed_is_a_leaf(learner):
    assert len(fit(learner, lambda left, right: left[:, 0] - np.inf, *table()[:2]).tree) == 1


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("seed", range(4))
def test_side_columns_are_summed_by_side_and_class(learner, seed):
    def score(left, right, left_sums, right_sums):
        return np.sin(left_sums["u"] @ [1, 2] + 3 * right_sums["group=n"][:, 1])

    X, y, chance = table(seed)
    u, group = chance.normal(size=60), chance.choice(["m", "n"], 60)

    def by_rows(left):
        return np.sin(
            u[left] @ (y.codes[left] + 1) + 3 * (~left & (group == "n") & (y == "b")).sum()
        )

    model = fit(learner, score, X, y, side={"u": u, "group": group})
    assert by_rows(went_left(model, X)) == pytest.approx(max(map(by_rows, every_cut(X))))


@pytest.mark.parametrize("learner", LEARNERS[:2])
def test_a_side_column_of_ones_sums_to_the_masses(learner):
    """With weights or R's costs, missing values, levels, and more cuts than one batch holds."""

    def score(left, right, left_sums, right_sums):
        np.testing.assert_allclose([left_sums["one"], right_sums["one"]], [left, right], 1e-9)
        calls.append(len(left))
        return left.max(axis=1) + right.max(axis=1)

    (X, y, chance), calls = table(rows=30_000, labels="abc"), []
    X["f"], side = chance.choice(list("pqrstu"), len(X)), {"one": np.ones(len(X))}
    if learner == "TreeClassifier":
        weights = chance.random(len(X)) * (chance.random(len(X)) > 0.1)
        TreeClassifier(score, max_depth=3).fit(X.mask(X.isin([0.1, "p"])), y, weights, side=side)
    else:
        cost = pd.DataFrame([[0, 1, 2], [3, 0, 1], [5, 5, 0]], list("abc"), list("abc"))
        fit(learner, score, X, y, 3, side, cost=cost)
    assert sum(calls) > 100_000


@pytest.mark.parametrize("learner", LEARNERS[:2])
def test_a_criterion_gets_the_costs_in_the_order_of_its_columns(learner):
    def impurity(p, cost, labels):
        seen.add((labels, str(cost.tolist()), cost.flags.writeable))
        return (p @ cost).min(axis=1)

    seen, cost = set(), pd.DataFrame([[0, 7], [2, 0]], ["b", "a"], ["b", "a"])
    fit(learner, impurity, *table()[:2], cost=cost)
    assert seen == {(("a", "b"), "[[0.0, 2.0], [7.0, 0.0]]", False)}


@pytest.mark.parametrize("weights", [None, np.arange(60) % 3])
def test_a_test_gets_the_callers_rows(weights):
    def median(X, classes, rows, side):
        assert X.tolist() == data.to_numpy()[rows].tolist()
        assert (classes.tolist(), side["id"].tolist()) == (y.codes[rows].tolist(), rows.tolist())
        return None, 1, np.median(X[:, 0])

    data, y, _ = table()
    side = {"id": np.arange(60)}
    assert TreeClassifier(median, max_depth=2).fit(data, y, weights, side=side).get_n_leaves() == 4
    assert len(fit("clssr_tree", median, data, y, 2, side).tree) == 7


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(
    ("criterion", "side", "cause"),
    [
        (lambda p, cost: p[:, 0], None, "asks for `cost`"),
        (lambda left, right, left_sums: left[:, 0], None, "given no `side`"),
        (lambda left, right, left_sums: left_sums["v"], {"u": np.ones(60)}, "no side column 'v'"),
        ("gini", {"u": np.ones(59)}, "side has 59 rows"),
        ("gini", {"u": np.full(60, np.nan)}, "'u' has a missing"),
        (Impurity("three", lambda p: p[:, 2], class_counts=[3]), None, "for 3 classes, not 2"),
        (lambda p, column: p[:, 0], None, "cannot ask for `column`"),
        (lambda p, alpha: p[:, 0], None, "default for its parameter alpha"),
    ],
)
def test_what_a_fit_cannot_give_is_named(learner, criterion, side, cause):
    with pytest.raises((InputError, PluginError), match=cause):
        fit(learner, criterion, *table()[:2], side=side)


def test_a_default_or_a_value_makes_a_name_of_context_a_parameter():
    def fixed(p, cost=3):
        seen.append(cost)
        return p.min(axis=1)

    def optional(p, cost=None):
        return fixed(p, cost)

    (X, y, _), matrix = table(), [[0, 1], [2, 0]]
    for criterion, params, cost, expected in [
        (fixed, None, matrix, 3),
        (optional, {"cost": 4}, matrix, 4),
        (optional, None, None, None),
        (optional, None, matrix, matrix),
    ]:
        seen = []
        TreeClassifier(criterion, params, cost=cost).fit(X, y)
        np.testing.assert_equal(seen[0], expected)


def test_criteria_that_ask_pass_the_contract():
    def score(left, right, left_sums, cost, column):
        return left_sums["any name"].sum(axis=1) * cost.max() + column

    def test(X, classes, rows, side, labels):
        return None, 1, X[side["any name"][rows] > 0, 0].mean()

    assert check_criterion(SplitScore("score", score)) == check_criterion(test)


def distance_weighted(p, distances=None):
    return ((p @ distances.T) * p).sum(axis=1)


def test_a_matrix_parameter_stays_a_matrix(cli, tmp_path, iris):
    ported.register(distance_weighted)
    X, matrix = iris.iloc[:, :4], np.array([[0, 1, 1], [1, 0, 99.5], [1, 99.5, 0]])
    fitted = TreeClassifier("distance_weighted", {"distances": matrix}).fit(X, iris.Species)
    assert fitted.model_.tree.count[1] != 50  # Gini's impurity would part setosa first.
    ported.save(fitted, tmp_path / "python.json")
    iris.to_csv(tmp_path / "iris.csv", index=False)
    options = "--criterion", "distance_weighted", "--param", f"distances={matrix.tolist()}"
    assert cli("fit", tmp_path / "iris.csv", *options, "-o", tmp_path / "cli.json")[0] == 0
    for name in ("python.json", "cli.json"):
        loaded = ported.load(tmp_path / name)
        assert np.array_equal(loaded.criterion_params["distances"], matrix)
        assert loaded.apply(X).tolist() == fitted.apply(X).tolist()
        assert loaded.fit(X, iris.Species).apply(X).tolist() == fitted.apply(X).tolist()
