"""What scikit-learn's users expect, with its own tree as the oracle."""

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

from ported import InputError, load, save
from ported.sklearn import TreeClassifier

VERSION = tuple(map(int, sklearn.__version__.split(".")[:2]))


@parametrize_with_checks(
    [TreeClassifier(), TreeClassifier("gini", max_features="sqrt"), TreeClassifier("fsgt_fisher")]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_column_names_are_checked():
    check_dataframe_column_names_consistency("TreeClassifier", TreeClassifier())


def tie_free(seed, rows=600):
    """Random weights make equal scores improbable, except between cuts that part rows alike.

    They are whole, since with fractions scikit-learn's rounding makes it split pure nodes.
    """
    X, y = make_classification(rows, 6, n_informative=4, n_classes=3, flip_y=0.2, random_state=seed)
    return X.astype(np.float32), y, np.random.default_rng(seed).integers(10_000, 40_000, rows)


def parts(leaves):
    return pd.factorize(leaves)[0].tolist()


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"max_depth": 4},
        {"min_samples_leaf": 7},
        {"min_samples_leaf": 0.05},
        {"min_samples_split": 40},
        {"min_weight_fraction_leaf": 0.03},
        {"min_impurity_decrease": 0.004},
        {"ccp_alpha": 0.005},
        {"max_leaf_nodes": 2},
        {"max_leaf_nodes": 25},
        {"max_leaf_nodes": 40, "min_samples_leaf": 5, "ccp_alpha": 0.004},
        {"max_leaf_nodes": 9999},
        {"class_weight": {0: 3, 2: 0.5}, "max_depth": 6},
    ],
    ids=str,
)
@pytest.mark.parametrize("seed", range(3))
def test_rows_are_partitioned_alike(criterion, settings, seed):
    X, y, weights = tie_free(seed)
    ours = TreeClassifier(criterion, **settings).fit(X, y, weights)
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0, **settings)
    theirs.fit(X, y, weights)
    assert parts(ours.apply(X)) == parts(theirs.apply(X))
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_unweighted_trees_have_the_same_nodes_paths_and_importances(criterion, class_weight):
    X, y, _ = tie_free(4, 5000)
    settings = {"max_depth": 4, "min_samples_leaf": 50, "class_weight": class_weight}
    ours = TreeClassifier(criterion, **settings).fit(X, y)
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0, **settings).fit(X, y)
    assert ours.apply(X).tolist() == theirs.apply(X).tolist()
    assert (ours.decision_path(X) != theirs.decision_path(X)).nnz == 0
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-12)


@pytest.mark.skipif(VERSION < (1, 8), reason="scikit-learn's trees misplace missing values")
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_missing_values_are_routed_alike(criterion):
    X, y, weights = tie_free(5, 3000)
    X[np.random.default_rng(0).random(X.shape) < 0.1 + 0.1 * y[:, None]] = np.nan
    ours = TreeClassifier(criterion, max_depth=4).fit(X, y, weights)
    theirs = DecisionTreeClassifier(criterion=criterion, max_depth=4, random_state=0)
    assert parts(ours.apply(X)) == parts(theirs.fit(X, y, weights).apply(X))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_the_pruning_path_is_the_same(criterion):
    X, y, weights = tie_free(6)
    ours = TreeClassifier(criterion).cost_complexity_pruning_path(X, y, weights)
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0)
    path = theirs.cost_complexity_pruning_path(X, y, weights)
    np.testing.assert_allclose(ours.ccp_alphas, path.ccp_alphas, atol=1e-12)
    np.testing.assert_allclose(ours.impurities, path.impurities, atol=1e-12)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("signs", [[1, 0, -1, 0, 0, 1], [-1] * 6, [0, 1, 0, 0, 0, 0]], ids=str)
@pytest.mark.parametrize("seed", range(3))
def test_monotonic_constraints_give_the_same_probabilities(criterion, signs, seed):
    X, y, weights = tie_free(seed)
    settings = {"monotonic_cst": signs, "min_samples_leaf": 5, "max_depth": 6}
    ours = TreeClassifier(criterion, **settings).fit(X, y % 2, weights)
    theirs = DecisionTreeClassifier(criterion=criterion, random_state=0, **settings)
    theirs.fit(X, y % 2, weights)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)
    assert ours.predict(X).tolist() == theirs.predict(X).tolist()


@pytest.mark.parametrize("criterion", ["Shannon", "hellinger", "fsgt_fisher"])
@pytest.mark.parametrize("order", [["no", "yes"], ["yes", "no"]])
def test_the_positive_class_never_falls_along_a_rising_column(criterion, order, tmp_path):
    chance = np.random.default_rng(0)
    X = pd.DataFrame({"x": chance.normal(size=500), "z": chance.normal(size=500)})
    X["f"] = chance.choice(list("abcd"), 500)
    y = np.where(X.x + np.sin(5 * X.x) + X.z + chance.normal(size=500) > 0, "yes", "no")
    X.loc[::9, "x"] = np.nan
    tree = TreeClassifier(criterion, monotonic_cst={"x": 1}, max_leaf_nodes=60)
    save(tree.fit(X, pd.Series(pd.Categorical(y, order, True))), tmp_path / "tree.json")
    loaded = load(tmp_path / "tree.json")
    rates = [loaded.predict_proba(X.assign(x=x))[:, 1] for x in np.linspace(-3, 3, 60)]
    assert np.diff(rates, axis=0).min() == 0 < np.diff(rates, axis=0).max()
    assert loaded.monotonic_cst == [1, 0, 0]


@pytest.mark.parametrize(
    ("signs", "y", "cause"),
    [
        ([1], "aab", "each of 2 columns"),
        ([2, 0], "aab", "-1, 0 or 1"),
        ([1, 0], "abc", "two classes"),
        ([0, 1], "aab", "'f', which has no order"),
        ({"X": 1}, "aab", "'X'"),
    ],
)
def test_impossible_monotonic_constraints_are_refused(signs, y, cause):
    with pytest.raises(InputError, match=cause):
        TreeClassifier(monotonic_cst=signs).fit(pd.DataFrame({"x": 1, "f": [*"ppq"]}), list(y))


def test_balanced_class_weights_count_rows():
    fitted = TreeClassifier(class_weight="balanced").fit(
        np.zeros((4, 1)), [0, 0, 1, 1], [1, 1, 9, 9]
    )
    assert fitted.predict_proba([[0]]).tolist() == [[0.1, 0.9]]


@pytest.mark.parametrize(
    "settings",
    [
        {"min_samples_leaf": 0.05},
        {"min_samples_split": 0.2},
        {"class_weight": "balanced", "min_samples_leaf": 20},
    ],
    ids=str,
)
def test_rows_of_no_weight_count_as_they_do_there(settings):
    X, y, weights = tie_free(3)
    weights[::2] = 0
    ours = TreeClassifier("gini", **settings).fit(X, y, weights)
    theirs = DecisionTreeClassifier(random_state=0, **settings).fit(X, y, weights)
    assert parts(ours.apply(X[1::2])) == parts(theirs.apply(X[1::2]))


def test_each_alpha_of_the_path_gives_the_tree_that_it_names():
    X, y, _ = tie_free(7, 200)
    path = TreeClassifier().cost_complexity_pruning_path(X, y)
    assert TreeClassifier(ccp_alpha=path.ccp_alphas[-1]).fit(X, y).get_n_leaves() == 1
    assert TreeClassifier(ccp_alpha=path.ccp_alphas[-1] * 0.999).fit(X, y).get_n_leaves() > 1


def test_max_features_follows_random_state():
    X, y, _ = tie_free(8)
    first, again, other = (
        TreeClassifier(max_features=2, random_state=seed).fit(X, y).apply(X) for seed in (1, 1, 2)
    )
    assert first.tolist() == again.tolist() != other.tolist()


def test_grid_search_over_entropy_parameters_in_a_pipeline(iris):
    grid = {"treeclassifier__criterion_params": [{"alpha": 0.5}, {"alpha": 2}]}
    pipeline = make_pipeline(StandardScaler(), TreeClassifier("Renyi", max_depth=3))
    search = GridSearchCV(pipeline, grid, error_score="raise").fit(iris.iloc[:, :4], iris.Species)
    assert search.best_score_ > 0.9


def test_adaboost_of_stumps_equals_scikit_learns():
    X, y, weights = tie_free(9)
    ours, theirs = (
        AdaBoostClassifier(stump, n_estimators=15, random_state=0).fit(X, y, weights)
        for stump in (TreeClassifier("gini", max_depth=1), DecisionTreeClassifier(max_depth=1))
    )
    np.testing.assert_allclose(ours.estimator_errors_, theirs.estimator_errors_, 1e-10)


def test_bagging_beats_one_tree():
    X, y, _ = tie_free(10, 1500)
    alone, bagged = TreeClassifier(), BaggingClassifier(TreeClassifier(), 25, random_state=0)
    scores = [each.fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) for each in (alone, bagged)]
    assert scores[1] > scores[0] + 0.05
