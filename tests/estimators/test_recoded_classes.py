"""Labelled costs and weights, inside the tools of scikit-learn that recode y."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    StackingClassifier,
    VotingClassifier,
)
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from ported import InputError
from ported.sklearn import ImbTreeClassifier, IRootLabClassifier, TreeClassifier, TreeSearchCV

COSTS = [[0, 1, 9], [2, 0, 1], [1, 30, 0]]


def rows(labels):
    chance = np.random.default_rng(0)
    codes = chance.integers(3, size=240)
    return chance.normal(size=(240, 2)) + codes[:, None] * 0.7, np.array(labels)[codes]


def estimators(labels):
    cost = pd.DataFrame(COSTS, labels, labels)
    return [
        TreeClassifier(lambda p, cost: ((p @ cost) * p).sum(axis=1), max_depth=3, cost=cost),
        TreeClassifier(max_depth=3, cost=cost.to_dict("index"), pruning="pessimistic"),
        TreeClassifier(max_depth=3, class_weight=dict(zip(labels, [1, 7, 3], strict=True))),
        ImbTreeClassifier(depth=3, cost=cost),
    ]


@pytest.mark.parametrize("labels", [["well", "dead", "ill"], [3, 1, 2], [1, -1, 0]], ids=str)
@pytest.mark.parametrize("which", range(4))
def test_cross_validated_probabilities_are_those_of_direct_fits(labels, which):
    (X, y), estimator = rows(labels), estimators(labels)[which]
    direct = [
        estimator.fit(X[train], y[train]).predict_proba(X[test]) for train, test in KFold().split(X)
    ]
    found = cross_val_predict(estimator, X, y, cv=KFold(), method="predict_proba")
    assert found.tolist() == np.concatenate(direct).tolist()


@pytest.mark.parametrize(
    "wrap",
    [
        lambda each: BaggingClassifier(each, 3, random_state=0),
        lambda each: CalibratedClassifierCV(each, cv=2, ensemble=False),
        lambda each: VotingClassifier([("tree", make_pipeline(each))], voting="soft"),
        lambda each: StackingClassifier([("tree", each)], cv=2),
    ],
)
@pytest.mark.parametrize("which", range(4))
def test_bagging_and_calibration_equal_those_on_numbered_classes(wrap, which):
    named, numbered = (
        wrap(estimators(labels)[which]).fit(*rows(labels)).predict_proba(rows(labels)[0])
        for labels in (["well", "dead", "ill"], [2, 0, 1])
    )
    assert named.tolist() == numbered.tolist()


@pytest.mark.parametrize("which", range(4))
def test_labels_are_never_matched_by_a_guess(which):
    X, y = rows([0, 1, 2])
    named = estimators(["well", "dead", "ill"])[which]
    for estimator, codes in [
        (named, y),  # The user's own codes.
        (clone(named), y),
        (GridSearchCV(named, {}, error_score="raise"), y),
        (AdaBoostClassifier(named), y),
        (BaggingClassifier(named), y % 2),  # Any of the three may be the absent one.
    ]:
        with pytest.raises(InputError, match=r"cost|class_weight"):
            estimator.fit(X, codes)
    with pytest.raises(InputError, match=r"cost|class_weight"):
        cross_val_predict(named, X, y)


@pytest.mark.parametrize("search", [GridSearchCV, TreeSearchCV])
def test_a_search_matches_places_only_within_a_tool_that_recodes(search):
    labels, codes = ["well", "dead", "ill"], [2, 0, 1]
    named, numbered = (
        search(estimators(each)[1], {"max_depth": [1, 3]}, cv=2, error_score="raise")
        for each in (labels, codes)
    )
    found, expected = (
        cross_val_predict(each, *rows(names), cv=2, method="predict_proba")
        for each, names in ((named, labels), (numbered, codes))
    )
    assert found.tolist() == expected.tolist()
    with pytest.raises(InputError, match="cost"):
        named.set_params(refit=False).fit(*rows([0, 1, 2]))


def test_weights_for_some_classes_only_cannot_be_placed():
    with pytest.raises(InputError, match="must name every class"):
        BaggingClassifier(TreeClassifier(class_weight={"b": 2})).fit(*rows(list("abc")))


def test_rs_learner_takes_zero_and_fractional_weights():
    (X, y), weights = rows([0, 1, 2]), np.arange(240) % 3
    kept, tree = weights > 0, ImbTreeClassifier()
    expected = tree.fit(X[kept], y[kept], weights[kept]).predict_proba(X)
    assert tree.fit(X, y, weights / 8).predict_proba(X).tolist() == expected.tolist()
    assert tree.fit(X, y).predict_proba(X).tolist() != expected.tolist()
    stump = ImbTreeClassifier(depth=1)
    assert len(AdaBoostClassifier(stump, n_estimators=5).fit(X, y).estimators_) == 5


def test_beside_costs_rs_learner_takes_weights_as_repeats():
    (X, y), weights, tree = rows([0, 1, 2]), np.arange(240) % 3, estimators([0, 1, 2])[3]
    expected = tree.fit(X.repeat(weights, axis=0), y.repeat(weights)).predict_proba(X)
    assert tree.fit(X, y, weights).predict_proba(X).tolist() == expected.tolist()
    with pytest.raises(InputError, match="whole"):
        tree.fit(X, y, weights / 2)


def test_irootlabs_learner_can_be_bagged():
    X, y = rows(["well", "dead", "ill"])
    assert BaggingClassifier(IRootLabClassifier(), random_state=0).fit(X, y).score(X, y) > 0.55
