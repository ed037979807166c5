"""`ported.r`, beyond what its fixtures hold."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import GridSearchCV, cross_validate

from ported import InputError
from ported.r import (
    confusionMatrix,
    createDataPartition,
    createFolds,
    createMultiFolds,
    runif,
    sample,
    set_seed,
)

AB = pd.Categorical(["a", "b"])


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
def test_the_stream_does_not_depend_on_how_it_is_cut_up(kind):
    whole, pieces = set_seed(5, kind), set_seed(5, kind)
    drawn = [pieces.sample(70_000, size, True) for size in (1, 0, 700, 99_299)]
    assert (whole.sample(70_000, 100_000, True) == np.concatenate(drawn)).all()
    copy = pickle.loads(pickle.dumps(pieces))
    assert whole.runif(700).tolist() == [*pieces.runif(1), *runif(699, rng=pieces)]
    assert (copy.runif(700) != pieces.runif(700)).all() and copy.runif(1) == whole.runif(1)


def test_a_sample_of_a_huge_count_has_no_repeats():
    assert len(set(sample(10**7 + 1, 50_000, rng=set_seed(1)).tolist())) == 50_000


@pytest.mark.parametrize(
    ("resample", "part"),
    [
        (lambda y, rng: createFolds(y, 3, rng=rng), "test"),
        (lambda y, rng: createFolds(y, 3, returnTrain=True, rng=rng), "train"),
        (lambda y, rng: createMultiFolds(y, 3, 2, rng=rng), "train"),
        (lambda y, rng: createDataPartition(y, 2, 0.8, rng=rng), "train"),
    ],
)
def test_folds_serve_as_cv(iris, resample, part):
    folds, X, y = resample(iris.Species, set_seed(1)), iris.iloc[:, :4], iris.Species
    cv = pickle.loads(pickle.dumps(folds))
    used = cross_validate(DummyClassifier(), X, y, cv=cv, return_indices=True)["indices"]
    assert [list(rows + 1) for rows in used[part]] == [list(rows) for rows in folds.values()]
    for train, test in zip(used["train"], used["test"], strict=True):
        assert sorted([*train, *test]) == list(range(150))
    search = GridSearchCV(DummyClassifier(), {"strategy": ["prior"]}, cv=folds)
    assert search.fit(X, y).n_splits_ == len(folds)
    with pytest.raises(InputError, match="made for 150 rows, not 100"):
        search.fit(X[:100], y[:100])


def test_every_form_of_text_gives_the_same_folds():
    labels = ["b", "B", "a"] * 5
    forms = (tuple, np.array, pd.Series, pd.Index, lambda x: pd.Series(x, range(30, 0, -2), object))
    wanted = createFolds(labels, 4, False, rng=set_seed(2)).tolist()
    for form in forms:
        assert createFolds(form(labels), 4, False, rng=set_seed(2)).tolist() == wanted


def test_the_confusion_matrix_is_labelled_as_in_r():
    result = confusionMatrix(pd.Series([1, 1, 2], dtype="category"), pd.Categorical([1, 2, 2]), "2")
    assert result.table.loc[1, 2] == 1 and result.table.index.name == "Prediction"
    assert (result.positive, result.byClass["Sensitivity"]) == (2, 0.5)
    three = pd.Categorical(list("abc"))
    assert confusionMatrix(three, three).byClass.loc["Class: c", "Prevalence"] == 1 / 3


def test_logical_levels_are_spelt_as_in_r():
    both = pd.Categorical([True, False, True])
    text = str(confusionMatrix(both, both, positive="TRUE"))
    assert "Prediction FALSE TRUE" in text and "'Positive' Class : TRUE" in text


def test_a_factor_of_one_number_is_no_count():
    assert set_seed(1).sample(pd.Categorical([5])).tolist() == [5]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda rng: set_seed(2**31), "seed"),
        (lambda rng: rng.runif(2**31), "n must"),
        (lambda rng: rng.runif(1, 2, 1), "max must"),
        (lambda rng: rng.sample(2.5), "whole number"),
        (lambda rng: rng.sample([], 1, True), "only 0"),
        (lambda rng: rng.sample(5, 2, "FALSE"), "True or False"),
        (lambda rng: rng.sample(np.eye(2)), "vector"),
        (lambda rng: createFolds(AB, rng=123), "set_seed"),
        (lambda rng: createFolds([1, 2, 1], rng=rng), "bin numbers"),
        (lambda rng: createFolds(["a", None], rng=rng), "missing value, in row 2"),
        (lambda rng: createFolds("ab", rng=rng), "vector of labels"),
        (lambda rng: createFolds([], rng=rng), "no rows"),
        (lambda rng: createFolds(AB, 2.5, rng=rng), "whole number"),
        (lambda rng: createFolds(AB.repeat(10**5), 10**6, True, True, rng=rng), "too many"),
        (lambda rng: createDataPartition(["a"], rng=rng), "two rows"),
        (lambda rng: confusionMatrix(["a", "b"], AB), "data must be a factor"),
        (lambda rng: confusionMatrix(AB[:1], AB), "has 1 values"),
        (lambda rng: confusionMatrix(AB[:0], AB[:0]), "no row"),
        (lambda rng: confusionMatrix(AB.add_categories("c"), AB), "more levels"),
        (lambda rng: confusionMatrix(*[pd.Categorical(["a"])] * 2), "two levels"),
        (lambda rng: confusionMatrix(AB, AB, mode="all"), "mode"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call(set_seed(1))


def test_nested_lists_are_refused():
    factor = pd.Categorical(["a", "b"])
    with pytest.raises(InputError, match="y must be"):
        createFolds([["a"], ["b"]], 2, rng=set_seed(1))
    with pytest.raises(InputError, match="x must be"):
        sample([[1], [1, 2]], rng=set_seed(1))
    with pytest.raises(InputError, match="positive"):
        confusionMatrix(factor, factor, positive=["a", "b"])
