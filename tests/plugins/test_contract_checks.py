"""`check_criterion`: the built-in criteria pass, and each check catches its own fault."""

import itertools
import re
from functools import partial

import numpy as np
import pytest

from ported import InputError, PluginError, check_criterion
from ported.criteria.shapes import as_criterion
from ported.plugin import Impurity, NoSplit, PowerForm, ShannonForm, SplitScore
from ported.registry import registry

CHECKS = [
    "shape",
    "finite values",
    "determinism",
    "inputs untouched",
    "empty classes",
    "independent rows",
    "two sides",
    "direction",
    "concavity",
    "quick form",
]
TICKS = itertools.count()


def gini(p):
    return 1 - (p * p).sum(axis=1)


def failed(criterion, params=None):
    with pytest.raises(PluginError) as caught:
        check_criterion(criterion, params)
    assert str(caught.value).startswith(f"criterion {as_criterion(criterion).name!r} fails ")
    return re.findall(f"(?:fails|;) ({'|'.join(CHECKS)}): ", str(caught.value))


@pytest.mark.parametrize("name", [entry.name for entry in registry().entries("criterion")])
def test_registered_criteria_pass(name):
    assert check_criterion(name) == CHECKS
    if textbook := as_criterion(name).without_quirks:
        assert check_criterion(textbook) == CHECKS


def squares_in_place(p):
    p *= p
    return 1 - p.sum(axis=1)


def normalises_in_place(left, right):
    right /= right.sum(axis=1, keepdims=True)
    return right.max(axis=1)


def sorts_in_place(X, classes):
    X.sort(axis=0)
    return None, 1, X[1, 0]


def middle_of_class_means(X, classes):
    means = [X[classes == j, 0].sum() / (classes == j).sum() for j in range(classes.max() + 1)]
    return None, 1, np.mean(means)


@pytest.mark.parametrize(
    ("check", "criterion"),
    [
        ("shape", lambda p: 1 - (p * p).sum()),
        ("shape", lambda p: 1 - (p * p).sum(axis=0)),
        ("shape", lambda p: gini(p)[:, None]),
        ("shape", lambda p: gini(p) + 0j),
        ("shape", lambda p: None),
        ("shape", lambda p: p[:, 2]),
        ("shape", lambda left, right: left - right),
        ("shape", lambda X, classes: (1, 0.5)),
        ("shape", lambda X, classes: (None, 0, 0.5)),
        ("finite values", lambda p: np.where(p.min(axis=1) > 0, np.inf, 0)),
        ("determinism", lambda p: gini(p) * (1 + next(TICKS) % 2 * 1e-15)),
        ("determinism", lambda X, classes: (None, 1, next(TICKS))),
        ("inputs untouched", squares_in_place),
        ("inputs untouched", normalises_in_place),
        ("inputs untouched", sorts_in_place),
        ("empty classes", lambda p: -(p * np.log(p)).sum(axis=1)),
        ("empty classes", lambda left, right: (left / (left + right)).max(axis=1)),
        ("empty classes", middle_of_class_means),
        ("independent rows", lambda p: gini(p) - gini(p).mean()),
        ("two sides", lambda shares, alpha: (shares**2 / (alpha + 1)).sum(axis=1)),
        ("direction", lambda p: (p * p).sum(axis=1)),
        ("direction", lambda p: p.max(axis=1)),
        ("direction", lambda left, right: -left.max(axis=1) - right.max(axis=1)),
        ("concavity", Impurity("mine", lambda p: gini(p) ** 2, concave=True)),
        ("concavity", Impurity("mine", lambda p: -np.log((p**2).sum(axis=1)), concave=True)),
        ("concavity", Impurity("mine", lambda p: gini(p) ** 1.05, concave=True)),
        ("quick form", Impurity("mine", gini, quick_form=ShannonForm)),
        ("quick form", Impurity("mine", gini, quick_form=partial(PowerForm, (3,), np.negative))),
    ],
)
def test_a_fault_fails_its_own_check_alone(check, criterion):
    assert failed(criterion) == [check]


def test_every_failed_check_is_named():
    def careless(p):
        p *= np.log(p)
        return -p.sum(axis=1)

    assert failed(careless) == ["inputs untouched", "empty classes"]


def test_the_parameters_given_are_the_ones_checked():
    def powers(p, exponent=2.0):
        return -(p**exponent).sum(axis=1)

    assert check_criterion(powers) == CHECKS
    assert failed(powers, {"exponent": -1}) == ["empty classes"]
    with pytest.raises(InputError, match="did you mean 'exponent'"):
        check_criterion(powers, {"exponant": 3})


def test_a_test_may_find_no_split_but_not_always():
    def two_classes_only(X, classes):
        if classes.max() > 1:
            raise NoSplit("more than two classes")
        return None, 1, X[:, 0].mean()

    def never(X, classes):
        raise NoSplit("no cut")

    assert check_criterion(two_classes_only) == CHECKS
    assert failed(never) == ["shape"]


@pytest.mark.parametrize(
    "concave", [gini, lambda p: 1 - p.max(axis=1), lambda p: np.sqrt(p * (1 - p)).sum(axis=1)]
)
def test_concave_impurities_pass(concave):
    assert check_criterion(Impurity("mine", concave, concave=True)) == CHECKS


@pytest.mark.parametrize(
    "tsallis",
    [
        lambda p, alpha: (1 - (p**alpha).sum(axis=1)) / (alpha - 1),
        lambda p, alpha: ((p - p**alpha) / (alpha - 1)).sum(axis=1),
        lambda shares, alpha: (1 - (shares**alpha).sum(axis=1)) / (alpha - 1),
        lambda shares, alpha: 1 - (shares**alpha).sum(axis=1),
        lambda p, q: 1 - (p**q).sum(axis=1),
    ],
)
def test_a_forgotten_default_is_named(tsallis):
    with pytest.raises(PluginError, match=r"default for its parameter alpha|give it a default"):
        check_criterion(tsallis)


def test_a_criterion_can_be_for_certain_class_counts():
    def two(p):
        first, second = p.T
        return first * second

    def three(p):
        return (p * (p @ np.array([[0, 1, 4], [1, 0, 1], [4, 1, 0]]))).sum(axis=1)

    assert failed(two) == failed(three) == failed(Impurity("3", three, class_counts=[2, 3]))
    assert check_criterion(Impurity("2", two, class_counts=[2])) == CHECKS
    assert check_criterion(Impurity("3", three, class_counts=[3])) == CHECKS


def test_a_split_score_can_say_that_it_vetoes():
    def large_sides(left, right, veto=-np.inf):
        is_large = np.minimum(left.sum(axis=1), right.sum(axis=1)) >= 30
        return np.where(is_large, left.max(axis=1) + right.max(axis=1), veto)

    with pytest.raises(PluginError, match="vetoes=True"):
        check_criterion(large_sides)
    declared = SplitScore("mine", large_sides, vetoes=True)
    assert check_criterion(declared) == CHECKS
    assert failed(declared, {"veto": np.inf}) == ["finite values", "empty classes"]


def test_a_criterion_that_looks_for_a_label_is_tried_on_the_labels_given():
    def chance_of_ill(p, labels):
        return p[:, labels.index("ill")] * (1 - p[:, labels.index("ill")])

    assert failed(chance_of_ill) == ["shape"]
    assert check_criterion(chance_of_ill, labels=["ill", "well"]) == CHECKS


def test_the_checks_need_two_labels():
    with pytest.raises(InputError, match="at least two"):
        check_criterion("gini", labels=["a"])
