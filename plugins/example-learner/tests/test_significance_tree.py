import numpy as np
import pytest
from ported_significance_tree import best_cut, kruskal_wallis
from scipy import stats

from ported.sklearn import LearnerClassifier


def test_the_statistic_is_scipys():
    chance = np.random.default_rng(0)
    X, classes = chance.integers(6, size=(60, 4)).astype(float), chance.integers(3, size=60)
    expected = stats.kruskal(*(X[classes == label] for label in range(3)))
    np.testing.assert_allclose(kruskal_wallis(X, classes), tuple(expected))


def test_the_cut_parts_the_classes_within_the_leaf_size():
    values, classes = np.arange(8.0), np.array([0, 0, 1, 1, 1, 1, 1, 1])
    assert [best_cut(values, classes, size) for size in (1, 3, 5)] == [1.5, 2.5, None]


@pytest.mark.parametrize(("alpha", "leaves"), [(0.05, 2), (0.01, 1)])
def test_a_split_needs_its_p_value(alpha, leaves):
    # Four rows of each class, wholly apart: H = 16/3, whose p-value is 0.021.
    X, y = np.arange(8.0)[:, None], list("aaaabbbb")
    tree = LearnerClassifier("SignificanceTree", alpha=alpha).fit(X, y)
    assert len(set(tree.apply(X))) == leaves
