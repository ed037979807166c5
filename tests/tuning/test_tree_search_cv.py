"""`TreeSearchCV` must give what `GridSearchCV` gives, to the last bit."""

import pickle
import warnings

import joblib
import numpy as np
import pytest
from hypothesis import Phase, given, settings, strategies as st
from scipy import sparse
from search_tables import costs, random_table
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from ported.learner.registered import PlainLearner
from ported.sklearn import (
    ImbTreeClassifier,
    IRootLabClassifier,
    LearnerClassifier,
    TreeClassifier,
    TreeSearchCV,
)

GRID = {"max_depth": [1, 3, None], "ccp_alpha": [0.0, 0.03]}


def agree(estimator, grid, X, y, params=None, **options):
    """Return our search, after comparing it with scikit-learn's."""
    searches, kinds = [], []
    for search in (TreeSearchCV, GridSearchCV):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            made = search(estimator, grid, **{"cv": 3, **options})
            searches.append(made.fit(X, y, **params or {}))
        kinds.append({each.category for each in caught})
    ours, theirs = searches
    assert kinds[0] == kinds[1]
    assert list(ours.cv_results_) == list(theirs.cv_results_)
    for key, expected in theirs.cv_results_.items():
        if "_test_" in key or "_train_" in key:
            np.testing.assert_array_equal(ours.cv_results_[key], expected, key)
    public = {name for name in vars(theirs) if not name.startswith("_")}
    assert public == {name for name in vars(ours) if not name.startswith("_")}
    for name in public & {"best_index_", "best_score_", "n_splits_", "multimetric_"}:
        np.testing.assert_equal(getattr(ours, name), getattr(theirs, name))
    if theirs.refit:
        assert ours.predict(X).tolist() == theirs.predict(X).tolist()
    return ours


def some(*values):
    return st.lists(st.sampled_from(values), min_size=1, max_size=2, unique=True)


SEARCHES = {
    TreeClassifier: {
        "max_depth": some(1, 2, 4, None),
        "ccp_alpha": some(0.0, 0.01, 0.05),
        "pruning": some(None, "chi2", "pessimistic"),
        "max_features": st.sampled_from([[None], [None], [2]]),
        "random_state": some(0, 1),
    },
    ImbTreeClassifier: {
        "depth": some(1, 2, 5),
        "cp": some(0, 0.02, 0.1),
        "overfit": some("none", "leafcut", "prune", "avoid"),
    },
    IRootLabClassifier: {"no_levels_max": some(1, 2, 4), "pruningtype": some(0, 1, 3)},
}


@pytest.mark.parametrize("kind", SEARCHES)
@settings(max_examples=6, phases=[Phase.generate])
@given(data=st.data(), seed=st.integers(0, 999), weighed=st.booleans())
def test_scores_and_choice_are_equal(kind, data, seed, weighed):
    is_matlab = kind is IRootLabClassifier
    X, y = random_table(seed, labels=not is_matlab, gaps=kind is TreeClassifier)
    weights = np.random.default_rng(seed).uniform(0.5, 3, len(y))
    agree(
        kind(),
        data.draw(st.fixed_dictionaries(SEARCHES[kind])),
        X,
        y,
        {"sample_weight": weights} if weighed and not is_matlab else None,
        scoring=data.draw(st.sampled_from([None, "balanced_accuracy", "f1_macro", "neg_log_loss"])),
        return_train_score=seed % 2 == 0,
    )


@pytest.mark.parametrize("class_count", [2, 9])
def test_several_scorers(class_count):
    X, y = random_table(3, class_count=2)
    names = ["accuracy", "balanced_accuracy", "f1_weighted", "recall_macro", "precision_weighted"]
    names += ["matthews_corrcoef", "neg_log_loss"]
    if class_count == 2:
        names, y = [*names, "f1", "precision", "recall", "roc_auc"], (y == "b").astype(int)
    else:
        y = (X["x1"] + X["x2"]).rank(method="first").astype(int) * 9 // (len(X) + 1)
    agree(TreeClassifier(), GRID, X, y, scoring=names, refit=names[-1])
    weighed = {"sample_weight": np.random.default_rng(0).uniform(0.1, 3, len(y))}
    by_row = ["accuracy", "balanced_accuracy", "neg_log_loss"]
    agree(TreeClassifier(), GRID, X, y, weighed, scoring=by_row, refit=False)
    agree(TreeClassifier(), GRID, X, y, scoring={"a": "f1_macro"}, refit=False)


def only_for_its_own(fit):
    def checked(search, *given, **params):
        assert type(search) is GridSearchCV
        return fit(search, *given, **params)

    return checked


def test_the_usual_scorers_need_no_estimators(monkeypatch):
    monkeypatch.setattr("ported.sklearn.search_scoring._score", None)
    monkeypatch.setattr("ported.sklearn.search_folds._fit_and_score", None)
    monkeypatch.setattr(
        "ported.sklearn.search.GridSearchCV.fit", only_for_its_own(GridSearchCV.fit)
    )
    X, y = random_table(4, class_count=2)
    for scoring in (None, "balanced_accuracy", "f1_macro", "roc_auc", "neg_log_loss"):
        agree(TreeClassifier(), GRID, X, y, scoring=scoring)
    agree(
        make_pipeline(PCA(2), TreeClassifier()),
        {"treeclassifier__max_depth": [1, 2]},
        X.iloc[:, :4],
        y,
    )


def test_a_scorer_sees_each_settings_own_estimator():
    def size(fitted, X, y):
        saved = fitted.model_.settings
        return {"leaves": fitted.get_n_leaves(), "alpha": fitted.ccp_alpha + saved["ccp_alpha"]}

    agree(TreeClassifier(), GRID, *random_table(5), scoring=size, refit="leaves")
    agree(TreeClassifier(), GRID, *random_table(5), refit=lambda results: 3)


def test_groups_lists_of_grids_costs_and_sparse_rows():
    X, y = random_table(6)
    grids = [
        {"type": ["Renyi"], "entropy_par": [0.5, 2], "depth": [1, 3]},
        {"cost": [costs(y)]},
        {},
    ]
    groups = {"groups": np.arange(len(y)) // 7}
    agree(LearnerClassifier("ImbTreeEntropy"), grids, X, y, groups, cv=GroupKFold(3))
    agree(TreeClassifier(), GRID, sparse.csr_matrix(X.iloc[:, :4]), y.tolist())


def test_a_fold_that_lacks_a_class_or_meets_a_gap():
    X, y = random_table(7, labels=False, class_count=3)
    order = y.argsort()
    for scoring in (None, "balanced_accuracy"):
        agree(TreeClassifier(), GRID, X.iloc[order], y.iloc[order], cv=KFold(3), scoring=scoring)
    X.loc[0, ["x0", "x1", "x2", "x3"]] = np.nan
    held_out = [(np.arange(20, len(y)), np.arange(20))]
    search = agree(IRootLabClassifier(), {"no_levels_max": [1, 3]}, X, y, cv=held_out, refit=False)
    assert np.isnan(search.cv_results_["mean_test_score"]).tolist() == [False, True]


def test_failing_settings():
    X, y = random_table(8)
    grid = {"max_depth": [0, 2], "pruning": ["pessimistic"], "confidence": [0.2, 0.9]}
    agree(TreeClassifier(), grid, X, y)
    agree(TreeClassifier(), grid, X, y, error_score=-1, scoring=["accuracy"], refit="accuracy")
    with pytest.raises(ValueError, match="All the"):
        TreeSearchCV(TreeClassifier(), {"max_depth": [0]}).fit(X, y)
    with pytest.raises(ValueError, match="max_depth"):
        TreeSearchCV(TreeClassifier(), grid, error_score="raise").fit(X, y)
    with pytest.raises(ValueError, match="Invalid parameter"):
        TreeSearchCV(TreeClassifier(), {"deep": [1]}).fit(X, y)


class Stump(PlainLearner):
    def fit(self, rows, settings, hooks=None):
        if settings["max_depth"] == 3:
            raise ZeroDivisionError
        return super().fit(rows, {**settings, "max_depth": 1}, hooks)


class Contrary(TreeClassifier):
    def predict(self, X):
        return super().predict(X)[::-1]


class StopsLate:
    def ported_prune(self, tree):
        return tree.depth >= tree.depth.max() - 1


@pytest.mark.parametrize(
    "estimator",
    [
        LearnerClassifier(Stump()),
        Contrary(),
        TreeClassifier(hooks=[StopsLate()]),
        TreeClassifier(max_features=1, random_state=np.random.RandomState(0)),
        DecisionTreeClassifier(random_state=0),
    ],
)
def test_what_cannot_be_shared(estimator):
    agree(estimator, GRID, *random_table(9, labels=False))


def test_pipelines():
    X, y = random_table(10, labels=False)
    steps = make_pipeline(PCA(3), TreeClassifier())
    grid = {"treeclassifier__max_depth": [1, 2, 5]}
    agree(steps, grid, X, y, scoring="jaccard_macro")
    agree(steps, grid | {"pca__n_components": [1, 2]}, X, y)


def test_it_nests_pickles_and_runs_in_parallel():
    X, y = random_table(11)
    ours = agree(TreeClassifier(), GRID, X, y)
    assert pickle.loads(pickle.dumps(ours)).best_params_ == ours.best_params_
    theirs = GridSearchCV(TreeClassifier(), GRID, cv=3)
    nested = [cross_val_score(each, X, y, cv=2).tolist() for each in (clone(ours), theirs)]
    assert nested[0] == nested[1]
    with joblib.parallel_config(backend="threading"):
        agree(TreeClassifier(), GRID | {"min_samples_leaf": [1, 4]}, X, y, n_jobs=6)


class CannotShare(PlainLearner):
    def fit_many(self, rows, many, hooks):
        raise ZeroDivisionError


def test_a_fault_that_only_the_shared_growth_has_is_not_hidden():
    with pytest.raises(ZeroDivisionError):
        TreeSearchCV(LearnerClassifier(CannotShare()), GRID).fit(*random_table(8))
