"""Screening must never change a tree: compare it with scoring every cut exactly."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest

from ported.criteria.shapes import Impurity, as_criterion
from ported.imbtree import ImbTreeEntropy
from ported.sklearn import TreeClassifier
from ported.tree import concave
from ported.tree.quick.screen import Screen

ENTROPIES = [
    ("Shannon", 1),
    ("Renyi", 0.3),
    ("Renyi", 7),
    ("Renyi", 1.000001),
    ("Tsallis", 2),
    ("Sharma-Mittal", (3, 0.5)),
    ("Sharma-Mittal", (1, 2)),
    ("Sharma-Taneja", (1, 2.5)),
    ("Kapur", (0.5, 1.5)),
    ("gini", None),
]
SPLIT_SCORES = ["gain_ratio", "twoing", "hellinger"]


def tied_table(seed):
    chance = np.random.default_rng(seed)
    count, class_count = chance.choice([30, 200, 1500]), chance.integers(2, 6)
    y = chance.integers(0, class_count, count)
    base = chance.integers(0, 6, count)
    data = pd.DataFrame(
        {
            "few": base,
            "mirrored": -base,
            "informative": (y + chance.normal(size=count)).round(chance.integers(0, 4)),
            "factor": pd.Categorical((y + chance.integers(0, 5, count)) % 7),
            "y": pd.Categorical(y, range(class_count)),
        }
    )
    return chance, data, class_count


def exhaustive(criterion):
    """Return the same formula, with nothing declared that would let a cut be skipped."""
    declared = {"concave": False} if isinstance(criterion, Impurity) else {}
    return replace(criterion, quick_form=None, **declared)


def shape(model):
    rules = model.tree.rules
    return [
        each.tolist()
        for each in (rules.column, rules.threshold, rules.levels, rules.places, model.tree.count)
    ]


@pytest.mark.parametrize(("name", "parameters"), ENTROPIES)
@pytest.mark.parametrize("seed", range(10))
def test_r_trees(name, parameters, seed):
    chance, data, class_count = tied_table(seed)
    cost = chance.integers(1, 9, (class_count,) * 2) * (1 - np.eye(class_count))
    extra = [
        {},
        {"cost": pd.DataFrame(cost), "class_th": "theoretical"},
        {"cost": pd.DataFrame(cost * 0.37)},
        {"weights": chance.integers(1, 5, len(data))},
        {"weights": 10 ** chance.uniform(0, 3, len(data))},
    ][seed % 5]
    settings = {
        "depth": 7,
        "min_obs": 1 + seed % 3,
        "overfit": ("none", "avoid")[seed // 5],
        **extra,
    }
    unscreened = exhaustive(as_criterion(name))
    trees = [
        ImbTreeEntropy("y", data.columns[:-1], data, type=each, entropy_par=parameters, **settings)
        for each in (name, unscreened)
    ]
    assert shape(trees[0].model) == shape(trees[1].model)


@pytest.mark.parametrize(
    ("name", "parameters"), [*((name, None) for name in ("Shannon", *SPLIT_SCORES)), *ENTROPIES[1:]]
)
@pytest.mark.parametrize("seed", range(6))
def test_trees_without_quirks(name, parameters, seed):
    chance, data, _ = tied_table(seed)
    weights = [None, chance.integers(1, 5, len(data)), chance.uniform(0.1, 3, len(data))][seed % 3]
    criterion = as_criterion(name)
    unscreened = exhaustive(criterion.without_quirks or criterion)
    trees = [
        TreeClassifier(each, parameters, 6, 1 + seed % 2).fit(data.iloc[:, :-1], data.y, weights)
        for each in (name, unscreened)
    ]
    assert shape(trees[0].model_) == shape(trees[1].model_)


@pytest.mark.parametrize("name", ["Shannon", "gini", *SPLIT_SCORES])
@pytest.mark.parametrize("class_count", [2, 3, 8, 9])
@pytest.mark.parametrize("weighted", [None, "whole", "fractions"])
def test_leaps_pass_over_no_best_cut(name, class_count, weighted):
    """Noise has narrow peaks of nearly one height, which a bound that is too low would miss."""
    chance = np.random.default_rng(class_count)
    X, shares = chance.normal(size=(6000, 12)), chance.dirichlet(np.full(class_count, 2))
    y = chance.choice(class_count, len(X), p=shares)
    y[np.abs(X[:, 0] - 0.3) < 0.01] = 0
    weights = chance.uniform(1, 4, len(X)) if weighted else None
    weights = weights.round() if weighted == "whole" else weights
    data = pd.DataFrame(X).assign(y=pd.Categorical(y))
    criterion = as_criterion(name)

    def shapes(change):
        ours = TreeClassifier(change(criterion.without_quirks or criterion), None, 7, 40)
        if name in SPLIT_SCORES:  # R's search screens none of them.
            return shape(ours.fit(X, y, weights).model_)
        settings = {"weights": weights, "overfit": "none"}
        rs = ImbTreeEntropy("y", range(12), data, 7, 40, change(criterion), **settings)
        return shape(ours.fit(X, y, weights).model_), shape(rs.model)

    assert shapes(replace) == shapes(exhaustive)


@pytest.mark.parametrize(
    ("name", "weighted"),
    [
        *product(["Shannon", "gini", *SPLIT_SCORES], [None, "whole", "fractions"]),
        # Light rows then change only digits that count as tied. Shannon's ties have another width.
        *product(["gini", *SPLIT_SCORES], ["far apart"]),
    ],
)
@pytest.mark.parametrize("least", [1, 7])
def test_runs_of_one_class_hide_no_best_cut(name, least, weighted):
    """One class prevails, so runs are long. Columns have no ties, some, or little else."""
    chance = np.random.default_rng(least)
    X, y = chance.normal(size=(1500, 4)), chance.choice(3, 1500, p=[0.85, 0.1, 0.05])
    X[:, 1], X[:, 2], X[::9, 3] = X[:, 1].round(3), X[:, 2].round(1), np.nan
    weights = {
        "whole": chance.integers(1, 4, len(y)),
        "fractions": chance.uniform(1, 4, len(y)),
        "far apart": 10.0 ** chance.choice([0, 15], len(y)),
    }.get(weighted)
    criterion = as_criterion(name)
    trees = [
        TreeClassifier(each, min_samples_leaf=least).fit(X, y, weights).model_
        for each in (name, exhaustive(criterion.without_quirks or criterion))
    ]
    assert shape(trees[0]) == shape(trees[1])


@pytest.mark.parametrize("seed", range(20))
def test_gini_takes_the_first_best_cut_in_exact_arithmetic(seed):
    chance = np.random.default_rng(seed)
    X, y = chance.integers(0, 12, (24, 30)), np.arange(24) % 3
    weights = chance.integers(1, 3, len(y)) * [1, 3, 100_003][seed % 3]

    def purity(cut):
        is_left = X[:, cut[0]] <= cut[1]
        sides = [np.bincount(y[side], weights[side]).astype(int) for side in (is_left, ~is_left)]
        return sum(Fraction(int(masses @ masses), int(masses.sum())) for masses in sides)

    cuts = [(j, value) for j in range(X.shape[1]) for value in np.unique(X[:, j])[:-1]]
    column, value = max(cuts, key=purity)
    rules = TreeClassifier("gini", max_depth=1).fit(X, y, weights).model_.tree.rules
    assert rules.column[0] == column
    assert X[X[:, column] <= rules.threshold[0], column].max() == value


@pytest.mark.parametrize(("name", "parameters"), ENTROPIES[1:-1])
@pytest.mark.parametrize("class_count", [2, 5])
@pytest.mark.parametrize("weighted", [False, True])
def test_leaps_by_power_sums_pass_over_no_best_cut(name, parameters, class_count, weighted):
    """The columns are nearly as good as each other, and good enough for the loose bound to act."""
    chance = np.random.default_rng(class_count)
    y = chance.integers(0, class_count, 8000)
    X = y[:, None] + chance.normal(size=(len(y), 12)) * np.linspace(0.52, 0.5, 12)
    weights = chance.uniform(1, 4, len(X)) if weighted else None
    criterion = as_criterion(name)
    trees = [
        TreeClassifier(each, parameters, 3).fit(X, y, weights).model_
        for each in (name, exhaustive(criterion.without_quirks or criterion))
    ]
    assert shape(trees[0]) == shape(trees[1])


CONCAVE = {
    "smooth": lambda p: np.sqrt(p * (1 - p)).sum(axis=1),
    "flat in places": lambda p: 1 - p.max(axis=1),
    "uneven when pure": lambda p: (
        3 * p[:, 0] - 5 - (p * p * np.arange(1, p.shape[1] + 1)).sum(axis=1)
    ),
}


@pytest.mark.parametrize("name", CONCAVE)
@pytest.mark.parametrize("seed", range(12))
def test_declaring_an_impurity_concave_changes_no_tree(name, seed, monkeypatch):
    monkeypatch.setattr(concave, "_ENTRIES_WORTH_SAMPLING", 0)
    monkeypatch.setattr(concave, "_SHORTEST_SAMPLED", 16)
    chance, data, _ = tied_table(seed)
    X = data.iloc[:, :3].assign(noise=chance.normal(size=len(data)))
    X = X.mask(chance.random(X.shape) < 0.1 * (seed % 2))
    weights = [None, chance.uniform(0.1, 3, len(X)), 10 ** chance.uniform(-9, 9, len(X))][seed % 3]
    trees = [
        TreeClassifier(Impurity(name, CONCAVE[name], concave=declared), None, 6, 1 + seed // 4)
        for declared in (True, False)
    ]
    assert shape(trees[0].fit(X, data.y, weights).model_) == shape(
        trees[1].fit(X, data.y, weights).model_
    )


def test_only_a_declared_function_is_spared_most_cuts():
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    y, seen = (X.sum(axis=1) > 0) * 1, {True: [], False: []}
    for declared, sizes in seen.items():

        def gini(p, note=sizes.append):
            note(len(p))
            return 1 - (p * p).sum(axis=1)

        TreeClassifier(Impurity("mine", lambda p: gini(p), concave=declared), max_depth=1).fit(X, y)
    assert sum(seen[False]) >= 2 * 2 * 19_999
    assert sum(seen[True]) < sum(seen[False]) / 10


@pytest.mark.parametrize("name", ["gini", "Renyi", *SPLIT_SCORES[1:]])
@pytest.mark.parametrize("orders", [6, 12, 40])
def test_many_classes_with_weights_over_many_orders(name, orders):
    chance = np.random.default_rng(orders)
    X, y = chance.normal(size=(300, 4)).round(1), chance.integers(0, 60, 300)
    weights, criterion = 10 ** chance.uniform(0, orders, 300), as_criterion(name)
    trees = [
        TreeClassifier(each).fit(X, y, weights).model_
        for each in (name, exhaustive(criterion.without_quirks or criterion))
    ]
    assert shape(trees[0]) == shape(trees[1])


@pytest.mark.parametrize(("name", "parameters"), [("Shannon", 1), ("Kapur", (2, 1))])
def test_the_screen_rules_out_nearly_everything(name, parameters, monkeypatch):
    found, original = [], Screen.contenders

    def spy(*arguments, **keywords):
        found.append(original(*arguments, **keywords))
        return found[-1]

    monkeypatch.setattr(Screen, "contenders", spy)
    chance = np.random.default_rng(0)
    data = pd.DataFrame(chance.normal(size=(5000, 3))).assign(y=pd.Categorical(np.arange(5000) % 2))
    ImbTreeEntropy("y", range(3), data, depth=1, type=name, entropy_par=parameters)
    assert 1 <= len(found[0].scores) <= 10


@pytest.mark.parametrize("name", ["Shannon", "gini", "hellinger"])
@pytest.mark.parametrize("seed", range(8))
def test_monotonic_trees(name, seed):
    chance, data, _ = tied_table(seed)
    X = data.iloc[:, :3].assign(noise=chance.normal(size=len(data)))
    X, y = X.mask(chance.random(X.shape) < 0.1 * (seed % 2)), data.y.cat.codes % 2
    weights, signs = [None, chance.uniform(0.1, 3, len(X))][seed // 4], chance.integers(-1, 2, 4)
    criterion = as_criterion(name)
    trees = [
        TreeClassifier(each, monotonic_cst=signs).fit(X, y, weights).model_
        for each in (name, exhaustive(criterion.without_quirks or criterion))
    ]
    assert shape(trees[0]) == shape(trees[1])
