"""Every built-in criterion against its formula, written here again one number at a time."""

from itertools import combinations, pairwise
from math import log, log2, sqrt
from statistics import mean, pvariance, variance

import numpy as np
import pandas as pd
import pytest

from ported.criteria.shapes import as_criterion
from ported.imbtree import ImbTreeEntropy
from ported.irootlab import clssr_tree, irdata
from ported.registry import registry
from ported.sklearn import TreeClassifier

P = np.array([[1 / 2, 1 / 4, 1 / 4, 0]])  # Its squares sum to 3/8, and its cubes to 5/32.


@pytest.mark.parametrize(
    ("name", "params", "textbook", "in_r"),
    [
        ("Shannon", None, 1.5, None),
        ("entropy", None, 1.5, None),
        ("gini", None, 5 / 8, None),
        ("Renyi", None, log2(8 / 3), None),
        ("Renyi", [0.5], 2 * log2(1 + sqrt(0.5)), None),
        ("Renyi", [1], 1.5, None),
        ("Renyi", [0], log2(3), 2),  # entropy-forms
        ("Tsallis", None, 5 / 8, None),
        ("Tsallis", [3], 27 / 64, None),
        ("Tsallis", [1], 1.5, None),
        ("Sharma-Mittal", None, 2 * sqrt(8 / 3) - 2, 2 * sqrt(8 / 3)),
        ("Sharma-Mittal", [3, 2], 1 - sqrt(5 / 32), -sqrt(5 / 32)),
        ("Sharma-Mittal", [1, 2], 1 - 2**-1.5, 1.5),  # mittal-q-one
        ("Sharma-Mittal", [2, 1], log2(8 / 3), np.inf),
        ("Sharma-Taneja", None, 7 / 8, None),
        ("Sharma-Taneja", [1, 3], 9 / 8, None),
        ("Kapur", None, log(8 / 3), None),
        ("Kapur", [2, 2], log(12 / 5), None),
    ],
)
def test_impurities_of_one_node(name, params, textbook, in_r):
    mirrored = as_criterion(name)
    assert (mirrored.without_quirks or mirrored).bind(params)(P) == pytest.approx([textbook], 1e-14)
    assert mirrored.bind(params)(P) == pytest.approx([in_r or textbook], 1e-14)
    if params != [1, 2]:
        assert mirrored.bind(params).at_root(P) == pytest.approx([in_r or textbook], 1e-14)


@pytest.mark.parametrize(
    ("name", "left", "right", "value"),
    [
        ("gain_ratio", [2, 0, 0], [2, 2, 2], (1.5 - 0.75 * log2(3)) / (2 - 0.75 * log2(3))),
        ("twoing", [2, 0, 0], [2, 2, 2], (1 / 4) * (3 / 4) / 4 * (4 / 3) ** 2),
        # The classes divide as (9, 16)/25 and (16, 9)/25, whose roots are 1/5 apart on each side.
        ("hellinger", [9, 32], [16, 18], sqrt(2) / 5),
        ("hellinger", [9, 32, 0], [16, 18, 0], sqrt(2) / 5),
        ("hellinger", [9, 32, 7], [16, 18, 0], sqrt((2 / 25 + 20 / 25 + 10 / 25) / 3)),
    ],
)
def test_scores_of_one_cut(name, left, right, value):
    sides = np.array([[left], [right]], float)
    assert as_criterion(name).bind()(*sides) == pytest.approx([value], 1e-14)


def shares(masses):
    return [each / sum(masses) for each in masses]


def powers(p, exponent):
    return sum(each**exponent for each in p)


def shannon(p):
    return -sum(each * log2(each) for each in p if each)


IMPURITIES = {
    "Shannon": (None, shannon),
    "entropy": (None, shannon),
    "gini": (None, lambda p: 1 - powers(p, 2)),
    "Renyi": ([3], lambda p: -log2(powers(p, 3)) / 2),
    "Tsallis": ([0.5], lambda p: 2 * (powers(p, 0.5) - 1)),
    "Sharma-Mittal": ([3, 0.5], lambda p: 2 * (powers(p, 3) ** -0.25 - 1)),
    "Sharma-Taneja": ([0.5, 3], lambda p: (powers(p, 0.5) - powers(p, 3)) / (sqrt(2) - 0.25)),
    "Kapur": ([3, 0.5], lambda p: -log(powers(p, 2.5) / powers(p, 0.5)) / 2),
}


def gain(impurity, left, right):
    both = [a + b for a, b in zip(left, right, strict=True)]
    after = sum(sum(side) * impurity(shares(side)) for side in (left, right)) / sum(both)
    return impurity(shares(both)) - after


def ratio(impurity, left, right):
    return gain(impurity, left, right) / shannon(shares([sum(left), sum(right)]))


def twoing(left, right):
    distance = sum(abs(a - b) for a, b in zip(shares(left), shares(right), strict=True))
    return sum(left) * sum(right) / (sum(left) + sum(right)) ** 2 / 4 * distance**2


def hellinger(left, right):
    roots = [[sqrt(each) for each in shares(pair)] for pair in zip(left, right, strict=True)]
    return sqrt(mean((a - c) ** 2 + (b - d) ** 2 for (a, b), (c, d) in combinations(roots, 2)))


SPLIT_SCORES = {
    "gain_ratio": lambda left, right: ratio(shannon, left, right),
    "twoing": twoing,
    "hellinger": hellinger,
}


def tables(count=30, class_count=4):
    """Weak signals and unequal classes, on which the criteria disagree."""
    for seed in range(count):
        chance = np.random.default_rng(seed)
        y = chance.permutation(chance.permutation(class_count).repeat([20, 12, 5, 3][:class_count]))
        X = chance.normal(size=(len(y), 3)) + chance.normal(size=(class_count, 3))[y] * 0.6
        yield X.round(6), y, chance.integers(1, 5, len(y))


def sides(goes_left, y, weights=None):
    weights = np.ones(len(y)) if weights is None else weights
    return [np.bincount(y, weights * side).tolist() for side in (goes_left, ~goes_left)]


def root_rule(learner, name, params, X, y, weights=None):
    if learner == "TreeClassifier":
        fitted = TreeClassifier(name, params, max_depth=1).fit(X, y, weights)
    elif learner == "clssr_tree":
        untrained = clssr_tree(as_criterion(name).bind(params), no_levels_max=2)
        fitted = untrained.boot().train(irdata(X, y))
    else:
        data = pd.DataFrame(X).rename(columns=str).assign(y=pd.Categorical(y))
        settings = {"type": name, "entropy_par": params or 1, "weights": weights, "overfit": "none"}
        fitted = ImbTreeEntropy("y", data.columns[:-1], data, depth=1, min_obs=1, **settings)
    return fitted.to_model().tree.rules


@pytest.mark.parametrize("name", [*IMPURITIES, *SPLIT_SCORES])
@pytest.mark.parametrize("learner", ["TreeClassifier", "clssr_tree", "ImbTreeEntropy"])
def test_each_learner_makes_the_cut_that_the_formula_ranks_first(learner, name):
    params, impurity = IMPURITIES.get(name, (None, None))
    measure = ratio if learner == "ImbTreeEntropy" else gain
    score = SPLIT_SCORES.get(name) or (lambda left, right: measure(impurity, left, right))
    for place, (X, y, weights) in enumerate(tables()):
        weights = weights if place % 2 and learner != "clssr_tree" else None
        best = max(score(*sides(x <= v, y, weights)) for x in X.T for v in np.unique(x)[:-1])
        rule = root_rule(learner, name, params, X, y, weights)
        made = sides(X[:, rule.column[0]] <= rule.threshold[0], y, weights)
        assert score(*made) == pytest.approx(best, 1e-10)


def fisher_in_irootlab(X, y):
    pairs = [(x[y == 0].tolist(), x[y == 1].tolist()) for x in X.T]
    grades = [(mean(a) - mean(b)) ** 2 / (variance(a) + variance(b)) for a, b in pairs]
    return grades, np.argmax(grades), mean(map(mean, pairs[np.argmax(grades)]))


def fisher(X, y):
    groups = [[x[y == j].tolist() for j in set(y)] for x in X.T]
    grades = [
        sum((mean(a) - mean(b)) ** 2 for a, b in combinations(each, 2)) / sum(map(pvariance, each))
        for each in groups
    ]
    means = sorted(map(mean, groups[np.argmax(grades)]))
    return grades, np.argmax(grades), mean(max(pairwise(means), key=lambda two: two[1] - two[0]))


def most_even_edge(X, y, first_class=0):
    cuts = []
    for column, x in enumerate(X.T):
        for j in range(first_class, y.max() + 1):
            low, high = x[y == j].min(), x[y == j].max()
            for edge, beyond, nearest in ((low, x[x < low], max), (high, x[x > high], min)):
                threshold = (edge + nearest(beyond, default=0)) / 2
                cuts.append((len(beyond) * (len(x) - len(beyond)), column, threshold))
    return max(cuts, key=lambda cut: cut[0])


def least_entropy(X, y):
    per_column = []
    for x in X.T:
        middles = [(low + high) / 2 for low, high in pairwise(sorted(x))]
        gains = [gain(shannon, *sides(x <= middle, y)) for middle in middles]
        per_column.append((max(gains), middles[np.argmax(gains)]))
    grades = [1 - shannon(shares(np.bincount(y))) + each for each, _ in per_column]
    return grades, np.argmax(grades), per_column[np.argmax(grades)][1]


TESTS = {
    "fsgt_fisher": (fisher, fisher_in_irootlab),
    "fsgt_maxentr": (most_even_edge, lambda X, y: most_even_edge(X, y, first_class=1)),
    "fsgt_infgain": (least_entropy, least_entropy),
}


@pytest.mark.parametrize("name", TESTS)
@pytest.mark.parametrize("learner", ["TreeClassifier", "clssr_tree"])
def test_a_test_grades_and_cuts_by_its_formula(learner, name):
    is_mirror = learner == "clssr_tree"
    test = as_criterion(name) if is_mirror else as_criterion(name).without_quirks
    for X, y, _ in tables(12, class_count=3):
        grades, column, threshold = TESTS[name][is_mirror](X, y)
        rule = root_rule(learner, name, None, X, y)
        assert (rule.column[0], rule.threshold[0]) == pytest.approx((column, threshold), 1e-10)
        if test.shape == "test":
            assert test(X, y)[0] == pytest.approx(grades, 1e-10)


@pytest.mark.parametrize("name", ["fsgt_fisher", "fsgt_maxentr"])
def test_a_test_counts_weights_as_repeated_rows(name):
    for X, y, weights in tables(12, class_count=3):
        _, column, threshold = TESTS[name][0](X.repeat(weights, axis=0), y.repeat(weights))
        rule = root_rule("TreeClassifier", name, None, X, y, weights / 4)
        assert (rule.column[0], rule.threshold[0]) == pytest.approx((column, threshold), 1e-10)


def test_no_built_in_criterion_is_left_out():
    built_in = {entry.name for entry in registry().entries("criterion") if entry.owner == "ported"}
    assert built_in == {*IMPURITIES, *SPLIT_SCORES, *TESTS}


def level_table(seed):
    """Class counts of 14 levels of unequal sizes, whose profiles are scattered along a line."""
    chance = np.random.default_rng(seed)
    along = chance.random((14, 1))
    ends = np.array([[0.6, 0.05, 0.3, 0.05], [0.05, 0.5, 0.05, 0.4]])[:, chance.permutation(4)]
    profiles = along * ends[0] + (1 - along) * ends[1]
    return np.array([chance.multinomial(chance.integers(20, 300), each) for each in profiles])


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("learner", ["TreeClassifier", "ImbTreeEntropy"])
def test_many_levels_are_cut_along_their_first_principal_component(learner, seed):
    counts = level_table(seed)
    profiles = counts / counts.sum(axis=1, keepdims=True)
    covariance = np.cov(profiles.T, aweights=counts.sum(axis=1))
    order = (profiles @ np.linalg.eigh(covariance)[1][:, -1]).argsort().tolist()
    levels, y = np.divmod(np.arange(counts.size).repeat(counts.ravel()), counts.shape[1])
    X = pd.DataFrame({"f": pd.Categorical(levels)})

    left, right = root_rule(learner, "Shannon", None, X, y).level_sides(0)
    assert left + right in (order, order[::-1])
    measure = ratio if learner == "ImbTreeEntropy" else gain
    scores = [
        measure(shannon, *sides(np.isin(levels, (left + right)[:size]), y)) for size in range(1, 14)
    ]
    assert len(left) == 1 + np.argmax(scores)
    if learner == "ImbTreeEntropy":  # pca-order
        axis = np.linalg.svd(covariance - covariance.mean(axis=0))[2][0]
        assert left + right == (profiles @ axis).argsort().tolist()
