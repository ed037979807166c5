"""Columns that only tell rows apart are not learnt by heart, and real ones are still used."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score

import ported
from ported import workflow
from ported.sklearn import TreeClassifier

ROWS = 600


def signal(seed, rows=ROWS):
    chance = np.random.default_rng(seed)
    x = chance.normal(size=rows)
    return (
        chance,
        pd.DataFrame({"x": x}),
        np.where(x + 0.4 * chance.normal(size=rows) > 0, "a", "b"),
    )


def accuracy(X, y):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_score(TreeClassifier(), X, y, cv=folds, error_score="raise").mean()


LABELS = {
    "unique": lambda chance: np.arange(ROWS),
    "one repeat": lambda chance: np.r_[0, np.arange(ROWS - 1)],
    "pairs": lambda chance: chance.permutation(ROWS) // 2,
    "about three each": lambda chance: chance.integers(ROWS // 3, size=ROWS),
    "about eight each": lambda chance: chance.integers(ROWS // 8, size=ROWS),
    "a placeholder": lambda chance: np.arange(ROWS) * (chance.random(ROWS) > 0.3),
}


@pytest.mark.parametrize("dtype", [object, "category"])
@pytest.mark.parametrize("kind", LABELS)
def test_labels_that_hardly_recur_cost_no_accuracy(kind, dtype):
    chance, X, y = signal(1)
    names = pd.Series([f"T{each}x" for each in LABELS[kind](chance)], dtype=dtype)
    assert accuracy(X.assign(name=names), y) >= accuracy(X, y) - 0.02


@pytest.mark.parametrize("rows", [180, 300, 3000])
def test_sixty_levels_that_matter_are_used_in_full(rows):
    codes = np.random.default_rng(2).integers(60, size=rows)
    table = pd.DataFrame({"site": [f"s{code}" for code in codes], "y": codes % 2})
    tree = TreeClassifier(max_depth=1).fit(table[["site"]], table.y)
    assert tree.score(table[["site"]], table.y) == 1
    assert workflow.assign_roles(table).features == ["site"]


def test_common_levels_are_used_beside_a_tail_of_unique_ones():
    titles = ["Mr"] * 100 + ["Mrs"] * 100 + [f"other {i}" for i in range(100)]
    X, y = pd.DataFrame({"title": titles}), [0] * 100 + [1] * 100 + [0, 1] * 50
    p = TreeClassifier().fit(X, y).predict_proba(X)[:, 1]
    assert p.tolist() == [0] * 100 + [1] * 100 + [0.5] * 100


COUNTERS = {
    "from 1": np.arange(1, ROWS + 1),
    "as doubles": np.arange(ROWS) + 1000.0,
    "reversed": np.arange(ROWS)[::-1],
    "with rows deleted": np.delete(np.arange(ROWS + 100), np.s_[:700:7]),
    "shuffled": np.random.default_rng(0).permutation(ROWS),
    "two files joined": np.r_[np.arange(400), np.arange(200)],
}


@pytest.mark.parametrize("kind", COUNTERS)
def test_a_row_counter_is_left_out_unless_it_is_named(kind):
    _, X, y = signal(3)
    table = X.assign(n=COUNTERS[kind], y=y)
    assert workflow.assign_roles(table).features == ["x"]
    assert workflow.assign_roles(table, features="n,x").features == ["n", "x"]


def test_whole_numbers_that_measure_are_kept():
    chance, X, y = signal(4)
    table = X.assign(
        sorted_age=np.sort(chance.integers(18, 90, ROWS)),
        income=chance.choice(10**6, ROWS, replace=False),
        month=np.arange(ROWS) % 12,
        day=pd.date_range("2020-01-01", periods=ROWS),
        y=y,
    )
    assert workflow.assign_roles(table).left_out == {}


def test_named_labels_are_used_however_rare():
    table = pd.DataFrame({"name": [f"n{i}x" for i in range(40)], "y": [0, 1] * 20})
    with pytest.raises(ported.InputError, match="'name' needs --features"):
        workflow.assign_roles(table)
    model = workflow.fit(workflow.assign_roles(table, features="name"))
    assert model.predict(table).labels.tolist() == table.y.tolist()
