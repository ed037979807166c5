"""Screening must never change a tree: compare it with scoring every cut exactly."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ported.criteria.shapes import as_criterion
from ported.imbtree import ImbTreeEntropy
from ported.sklearn import TreeClassifier
from ported.tree.screen import Screen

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
    unscreened = replace(as_criterion(name), quick_form=None)
    trees = [
        ImbTreeEntropy("y", data.columns[:-1], data, type=each, entropy_par=parameters, **settings)
        for each in (name, unscreened)
    ]
    assert shape(trees[0].model) == shape(trees[1].model)


@pytest.mark.parametrize(
    ("name", "parameters"), [("Shannon", None), ("gain_ratio", None), *ENTROPIES[1:]]
)
@pytest.mark.parametrize("seed", range(6))
def test_trees_without_quirks(name, parameters, seed):
    chance, data, _ = tied_table(seed)
    weights = [None, chance.integers(1, 5, len(data)), chance.uniform(0.1, 3, len(data))][seed % 3]
    criterion = as_criterion(name)
    unscreened = replace(criterion.without_quirks or criterion, quick_form=None)
    trees = [
        TreeClassifier(each, parameters, 6, 1 + seed % 2).fit(data.iloc[:, :-1], data.y, weights)
        for each in (name, unscreened)
    ]
    assert shape(trees[0].model_) == shape(trees[1].model_)


@pytest.mark.parametrize("name", ["Shannon", "gini", "gain_ratio"])
@pytest.mark.parametrize("class_count", [2, 3, 8, 9])
@pytest.mark.parametrize("weighted", [False, True])
def test_leaps_pass_over_no_best_cut(name, class_count, weighted):
    """Noise has narrow peaks of nearly one height, which a bound that is too low would miss."""
    chance = np.random.default_rng(class_count)
    X, shares = chance.normal(size=(6000, 12)), chance.dirichlet(np.full(class_count, 2))
    y = chance.choice(class_count, len(X), p=shares)
    y[np.abs(X[:, 0] - 0.3) < 0.01] = 0
    weights = chance.uniform(1, 4, len(X)) if weighted else None
    data = pd.DataFrame(X).assign(y=pd.Categorical(y))
    criterion = as_criterion(name)

    def shapes(form):
        plain = replace(criterion.without_quirks or criterion, quick_form=form)
        ours = TreeClassifier(plain, None, 7, 40).fit(X, y, weights)
        like_r = replace(criterion, quick_form=form)
        rs = ImbTreeEntropy("y", range(12), data, 7, 40, like_r, weights=weights, overfit="none")
        return shape(ours.model_), shape(rs.model)

    assert shapes(criterion.quick_form) == shapes(None)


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
