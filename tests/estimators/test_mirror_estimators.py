import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict

import ported
from ported.imbtree import ImbTreeEntropy, PredictTree
from ported.irootlab import clssr_tree, irdata
from ported.sklearn import ImbTreeClassifier, IRootLabClassifier

GROUPS = np.arange(150) % 7


def folds(data):
    for train, test in GroupKFold(3).split(data, groups=GROUPS):
        yield data.iloc[train], data.iloc[test]


def by_group(estimator, X, y, method="predict"):
    return cross_val_predict(estimator, X, y, groups=GROUPS, cv=GroupKFold(3), method=method)


def test_cross_validation_by_group_uses_rs_trees(iris):
    iris["Species"] = iris.Species.cat.reorder_categories(["virginica", "setosa", "versicolor"])
    iris["Size"] = pd.cut(iris["Sepal.Length"], 4, labels=list("dbca"), ordered=False)
    names, settings = ["Sepal.Width", "Size"], {"type": "Renyi", "entropy_par": 2, "min_obs": 3}
    direct = pd.concat(
        PredictTree(ImbTreeEntropy("Species", names, train, **settings), test)
        for train, test in folds(iris)
    ).sort_index()
    predicted = by_group(ImbTreeClassifier(**settings), iris[names], iris.Species)
    assert predicted.tolist() == direct["Class"].tolist()


@pytest.mark.parametrize("fsgt", ["fsgt_infgain", "fsgt_maxentr", "fsgt_fisher"])
def test_cross_validation_by_group_uses_irootlabs_trees(iris, fsgt):
    iris["Species"] = 2 - iris.Species.cat.codes
    direct = np.empty((150, 3))
    for train, test in folds(iris):
        data = irdata(train.iloc[:, :4], train.Species, list("abc"))
        direct[test.index] = clssr_tree(fsgt).boot().train(data).use(irdata(test.iloc[:, :4])).X
    found = by_group(IRootLabClassifier(fsgt), iris.iloc[:, :4], iris.Species, "predict_proba")
    assert found.tolist() == direct.tolist()


@pytest.mark.parametrize("y", [[1, 1, 2, 2], pd.Categorical(list("bbcc"), list("abc"))])
def test_a_fold_that_lacks_class_0_is_renumbered_as_in_irootlab(y):
    X = np.arange(4.0)[:, None]
    fitted = IRootLabClassifier("fsgt_fisher").fit(X, pd.Series(y))
    assert fitted.tree_.nodes[0].threshold == 1.5  # Midway between the two means.
    assert fitted.predict_proba(X[1:3]).tolist() == [[1, 0], [0, 1]]
    assert fitted.predict(X).tolist() == list(y)


def test_text_classes_are_sorted_as_r_sorts_them():
    fitted = ImbTreeClassifier().fit(np.zeros((2, 1)), ["B", "a"])
    assert fitted.tree_.Probability.index.tolist() == ["a", "B"]
    assert fitted.predict(np.zeros((1, 1))).tolist() == ["a"]


@pytest.mark.parametrize(
    ("estimator", "grid"),
    [(ImbTreeClassifier(), {"depth": [1, 3]}), (IRootLabClassifier(), {"no_levels_max": [2, 4]})],
)
def test_grid_search_and_saving(iris, estimator, grid, tmp_path):
    search = GridSearchCV(estimator, grid, error_score="raise").fit(iris.iloc[:, :4], iris.Species)
    assert search.best_index_ == 1  # One split cannot tell three classes apart.
    ported.save(search.best_estimator_, tmp_path / "tree.json")
    model = ported.load(tmp_path / "tree.json").to_model()
    assert [column.name for column in model.columns] == iris.columns[:4].tolist()
    assert model.target == "Species"
