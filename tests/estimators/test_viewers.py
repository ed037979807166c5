import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.tree import export_text, plot_tree

from ported import InputError
from ported.imbtree import ImbTreeEntropy, PredictTree
from ported.sklearn import TreeClassifier, to_sklearn


@pytest.fixture
def fitted(iris):
    return TreeClassifier(max_depth=3).fit(iris.iloc[:, :4], iris.Species), iris.iloc[:, :4]


def test_scikit_learns_viewers_accept_the_tree(fitted):
    tree, X = fitted
    converted = to_sklearn(tree, X)
    assert converted.apply(X).tolist() == tree.apply(X).tolist()
    assert "feature_2 <= 2.45" in export_text(converted)
    boxes = plot_tree(converted, ax=FigureCanvasAgg(Figure()).figure.subplots())
    assert "entropy = 1.585" in boxes[0].get_text()


def test_shap_values_add_up_to_the_probabilities(fitted):
    shap = pytest.importorskip("shap")
    tree, X = fitted
    explained = shap.TreeExplainer(to_sklearn(tree, X))(X)
    total = explained.base_values + explained.values.sum(axis=1)
    np.testing.assert_allclose(total, tree.predict_proba(X), atol=1e-12)


def test_thresholds_on_data_values_survive_float32(iris):
    X = iris.iloc[:, :4]
    tree = ImbTreeEntropy("Species", X.columns, iris, min_obs=1)  # float32(4.9) is above 4.9.
    assert to_sklearn(tree, X).predict(X).tolist() == PredictTree(tree, X)["Class"].tolist()


@pytest.mark.parametrize(
    ("X", "settings", "reason"),
    [
        (pd.DataFrame({"f": ["a", "b", "b"]}), {}, "categorical"),
        (np.array([[1], [1 + 1e-12], [2]]), {}, "float32"),
        (np.zeros((3, 1)), {"cost": [[0, 9], [1, 0]]}, "costs"),
    ],
)
def test_an_unfaithful_conversion_is_refused(X, settings, reason):
    with pytest.raises(InputError, match=reason):
        to_sklearn(TreeClassifier(**settings).fit(X, [0, 1, 1]), X)


def test_an_ordered_target_keeps_the_estimators_classes(iris):
    X = iris.iloc[:, :4]
    y = iris.Species.cat.reorder_categories(["virginica", "setosa", "versicolor"], ordered=True)
    tree = TreeClassifier(max_depth=1).fit(X, y)  # One leaf is a tie.
    converted = to_sklearn(tree, X)
    assert converted.predict(X).tolist() == tree.predict(X).tolist()
    assert converted.predict_proba(X).tolist() == tree.predict_proba(X).tolist()
    assert converted.predict(X[-1:]).tolist() == ["versicolor"]
