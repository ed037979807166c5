"""What `TreeClassifier` adds. Expected values are worked out by hand or by brute force."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, entropy

from ported import InputError
from ported.sklearn import TreeClassifier

ALL = [
    *("Shannon", "Renyi", "Tsallis", "Sharma-Mittal", "Sharma-Taneja", "Kapur", "gini"),
    *("gain_ratio", "twoing", "hellinger", "fsgt_maxentr", "fsgt_infgain", "fsgt_fisher"),
]


def column(*values):
    return np.array(values, float)[:, None]


def sides(counts_left, counts_right):
    """Return rows at x = 0 and x = 1 with these class counts."""
    y = np.concatenate([np.arange(len(each)).repeat(each) for each in (counts_left, counts_right)])
    return np.repeat([0.0, 1.0], [sum(counts_left), sum(counts_right)])[:, None], y


@pytest.mark.parametrize("criterion", ALL)
@pytest.mark.parametrize("low", [1.0, 1 + 2**-52, -1e308, 0.0, 1e9])
def test_adjacent_doubles_are_separated(criterion, low):
    X = column(low, np.nextafter(low, np.inf))
    assert TreeClassifier(criterion).fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize("criterion", ALL)
def test_every_criterion_sees_all_classes_and_one_row_classes(criterion):
    X, y = column(0, 1, 10, 11, 20, 30, 31), [3, 3, 0, 0, 2, 1, 1]
    assert TreeClassifier(criterion).fit(X, y).predict(X).tolist() == y


def test_maximum_entropy_includes_class_0():
    X, y = column(1, 2, 3), [1, 0, 1]  # IRootLab finds no cut here.
    assert TreeClassifier("fsgt_maxentr").fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize("criterion", ["Shannon", "gini", "Renyi", "twoing"])
def test_ties_go_to_the_lowest_column_then_the_lowest_threshold(criterion):
    X = np.hstack([column(1, 2, 3, 4)] * 2)
    rules = TreeClassifier(criterion).fit(X, [0, 1, 1, 0]).model_.tree.rules
    assert (rules.column[0], rules.threshold[0]) == (0, 1.5)


@pytest.mark.parametrize("seed", range(10))
def test_two_classes_get_the_best_subset_of_levels(seed):
    chance = np.random.default_rng(seed)
    codes = chance.choice(7, 200, p=chance.dirichlet(np.ones(7) * 3))
    y = (chance.random(200) < chance.random(7)[codes]).astype(int)

    def burden(left):
        return sum(side.sum() * entropy(np.bincount(y[side])) for side in (left, ~left))

    levels = np.unique(codes)
    subsets = (s for size in range(1, len(levels)) for s in combinations(levels, size))
    X = pd.DataFrame({"f": pd.Categorical(codes)})
    left = TreeClassifier(max_depth=1).fit(X, y).apply(X) == 1
    assert burden(left) == pytest.approx(min(burden(np.isin(codes, s)) for s in subsets), 1e-12)


def test_unseen_levels_go_where_missing_values_did_or_else_to_the_heavier_side():
    new = pd.DataFrame({"f": ["new", None]})
    plain = TreeClassifier().fit(pd.DataFrame({"f": list("aaab")}), list("xxxy"))
    assert plain.predict(new).tolist() == ["x", "x"]
    gappy = TreeClassifier().fit(pd.DataFrame({"f": [*"aaab", None]}), list("xxxyy"))
    assert gappy.predict(new).tolist() == ["y", "y"]


def test_levels_are_matched_by_label_not_by_code():
    fitted = TreeClassifier().fit(pd.DataFrame({"f": pd.Categorical(list("abc"))}), [0, 1, 2])
    new = pd.DataFrame({"f": pd.Categorical(["c", "a"], ["c", "z", "a"])})
    assert fitted.predict(new).tolist() == [2, 0]


def test_an_ordered_column_is_only_cut_in_its_order():
    X = pd.DataFrame({"f": pd.Categorical(["low", "mid", "top"], ["low", "mid", "top"], True)})
    assert TreeClassifier().fit(X, [0, 1, 0]).get_n_leaves() == 3
    assert TreeClassifier().fit(X.astype(str), [0, 1, 0]).get_n_leaves() == 2


@pytest.mark.parametrize(("miss", "label"), [(3, "well"), (5, "ill")])
def test_costs_choose_the_cheapest_class_by_label(miss, label):
    cost = pd.DataFrame([[1, 0], [0, miss]], index=["well", "ill"], columns=["ill", "well"])
    X, y = np.zeros((5, 1)), ["ill"] + ["well"] * 4
    for given in (cost, cost.to_dict("index"), [[0, miss], [1, 0]]):
        fitted = TreeClassifier(cost=given).fit(X, y)
        assert fitted.predict(X[:1]).tolist() == [label]
        assert fitted.predict_proba(X[:1]).tolist() == [[0.2, 0.8]]


@pytest.mark.parametrize("criterion", ALL)
@pytest.mark.parametrize("weights", [None, [1, 1, 2, 2], [0.1, 0.1, 0.2, 0.2]])
def test_no_leaf_is_lighter_than_its_share(criterion, weights):
    X, y = column(1, 2, 3, 4), [0, 1, 1, 1]
    free, bound = (TreeClassifier(criterion, min_weight_fraction_leaf=f) for f in (0.15, 0.3))
    assert free.fit(X, y, weights).predict_proba(X)[0].tolist() == [1, 0]
    mass = bound.fit(X, y, weights).model_.tree.masses.sum(axis=1)
    assert mass.min() >= 0.3 * mass[0]


def test_chi_square_pruning_turns_at_the_p_value():
    table = [[20, 10, 5], [12, 14, 11]]
    p = chi2_contingency(table, correction=False).pvalue
    trees = (TreeClassifier(pruning="chi2", confidence=p * f) for f in (0.999, 1.001))
    assert [tree.fit(*sides(*table)).get_n_leaves() for tree in trees] == [1, 2]


def test_pessimistic_pruning_keeps_only_splits_that_lower_the_bound():
    # At z = 0.674, 1 error in 16 is bounded by 1.84; 0 in 14 and 1 in 2 by 0.44 + 1.43.
    tree = TreeClassifier(pruning="pessimistic")
    assert tree.fit(*sides([14, 0], [1, 1])).get_n_leaves() == 1
    assert tree.fit(*sides([15, 0], [0, 1])).get_n_leaves() == 2  # 0.44 + 0.31


@pytest.mark.parametrize("pruning", ["pessimistic", "chi2"])
def test_the_units_of_costs_and_weights_change_nothing(pruning):
    chance = np.random.default_rng(0)
    X, weights = chance.normal(size=(400, 3)), chance.uniform(1, 2, 400)
    y = X[:, 0] + chance.normal(size=400) > 1
    small, large = (
        TreeClassifier(pruning=pruning, cost=np.array([[0, 1], [4, 0]]) * unit)
        .fit(X, y, weights * unit)
        .apply(X)
        for unit in (2.0**-10, 2.0**20)
    )
    assert small.tolist() == large.tolist()
    assert 1 < len(set(small)) < TreeClassifier().fit(X, y, weights).get_n_leaves()


def test_a_plain_function_gives_the_tree_of_the_built_in(iris):
    def shannon(p):
        return entropy(p, axis=1)

    X = iris.iloc[:, :4]
    mine, built_in = (TreeClassifier(each).fit(X, iris.Species) for each in (shannon, "Shannon"))
    assert mine.apply(X).tolist() == built_in.apply(X).tolist()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"criterion": "Shanon"}, "did you mean 'Shannon'"),
        ({"criterion": 3}, "criterion"),
        ({"criterion": "Renyi", "criterion_params": {"alfa": 2}}, "did you mean 'alpha'"),
        ({"criterion": "Kapur", "criterion_params": [1, 1]}, "Kapur needs"),
        ({"criterion": "Renyi", "criterion_params": [2000]}, "infinity"),
        ({"max_depth": 0}, "max_depth"),
        ({"min_samples_leaf": 1.5}, "min_samples_leaf"),
        ({"min_samples_split": 1}, "min_samples_split"),
        ({"max_features": "all"}, "max_features"),
        ({"ccp_alpha": -1}, "ccp_alpha"),
        ({"pruning": "hard"}, "pruning"),
        ({"pruning": "chi2", "confidence": 2}, "confidence"),
        ({"class_weight": {"Setosa": 2}}, "'Setosa'"),
        ({"cost": [[0, 1], [1, 0]]}, "cost has shape"),
        ({"cost": -np.ones((3, 3))}, "negative"),
        ({"hooks": [object()]}, "hooks"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_settings_are_named(iris, settings, cause):
    with pytest.raises(InputError, match=cause):
        TreeClassifier(**settings).fit(iris.iloc[:, :4], iris.Species)


def test_too_many_classes_are_refused():
    with pytest.raises(InputError, match="the limit is 4,096"):
        TreeClassifier().fit(np.zeros((4097, 1)), np.arange(4097))


def test_the_most_classes_allowed_do_not_wrap_round():
    X = np.arange(4096.0)[:, None]
    fitted = TreeClassifier(max_depth=1).fit(X, np.arange(4096))
    assert fitted.predict_proba(X[-1:])[0].tolist() == [0] * 2048 + [1 / 2048] * 2048
