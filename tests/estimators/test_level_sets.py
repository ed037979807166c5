"""With few levels, `TreeClassifier` finds the best of all sets. Brute force is the oracle."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

from ported.sklearn import TreeClassifier


def rows_of(counts):
    counts = np.array(counts)
    return np.divmod(np.arange(counts.size).repeat(counts.ravel()), counts.shape[1])


def test_a_leaf_size_can_need_a_set_that_no_order_by_rate_gives():
    levels, y = rows_of([[3, 0], [0, 4], [1, 0], [5, 0]])
    X = pd.DataFrame({"f": np.array(list("abcd"))[levels]})
    leaves = TreeClassifier(min_samples_leaf=5).fit(X, y).apply(pd.DataFrame({"f": list("abcd")}))
    assert leaves[0] == leaves[3] != leaves[1] == leaves[2]


def gain(impurity):
    def score(left, right):
        return -sum(side.sum(1) * impurity(side / side.sum(1)[:, None]) for side in (left, right))

    return score


def rugged(left, right):
    return np.cos(left @ np.arange(1, left.shape[1] + 1)) + np.cos(
        right @ np.arange(1, left.shape[1] + 1)
    )


SCORES = {
    "Shannon": gain(lambda p: entropy(p, axis=1)),
    "gini": gain(lambda p: 1 - (p**2).sum(axis=1)),
    "Renyi": gain(lambda p: -np.log((p**2).sum(axis=1))),
    rugged: rugged,
}


@pytest.mark.parametrize("criterion", SCORES)
@pytest.mark.parametrize("class_count", [2, 3, 6])
@pytest.mark.parametrize(
    "limit", [{}, {"min_samples_leaf": 0.4}, {"min_weight_fraction_leaf": 0.42}], ids=str
)
def test_every_node_gets_the_best_set_within_the_limits(criterion, class_count, limit):
    for seed, level_count in enumerate([3, 5, 7, 9, 10, 10]):
        chance = np.random.default_rng(seed)
        levels, y = rows_of(chance.integers(0, 5, (level_count, class_count)) ** 2 * 3 + 3)
        weights = [np.ones(len(y)), chance.integers(1, 4, len(y)), chance.random(len(y))][seed % 3]
        X = pd.DataFrame({"f": pd.Categorical(np.where(levels == 1, np.nan, levels))})
        fitted = TreeClassifier(criterion, max_depth=2, **limit).fit(X, y, weights)
        tree, paths = fitted.model_.tree, fitted.decision_path(X).toarray() > 0
        for node in np.flatnonzero(tree.depth < 2):
            here = paths[:, node]
            sets = np.array(list(product([False, True], repeat=level_count)))[:, levels[here]]
            masses = np.eye(class_count)[y[here]] * weights[here, None]
            left, right = sets @ masses, ~sets @ masses
            rows = np.minimum(sets.sum(axis=1), (~sets).sum(axis=1))
            mass = np.minimum(left.sum(axis=1), right.sum(axis=1)) / weights.sum()
            fits = rows >= max(1, limit.get("min_samples_leaf", 0) * len(y))
            fits &= mass >= limit.get("min_weight_fraction_leaf", 0)
            assert tree.is_leaf[node] != fits.any()
            if fits.any():
                made = SCORES[criterion](*tree.masses[[node + 1, tree.right[node]], None])
                assert made[0] == pytest.approx(SCORES[criterion](left[fits], right[fits]).max())
