"""The measures, against scikit-learn's and against figures worked out by hand."""

import json
import warnings
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from ported import InputError, scores
from ported.views import confusion_picture, plot_confusion, plot_roc, roc_picture


def predictions(seed, class_count, row_count=300, decimals=1):
    chance = np.random.default_rng(seed)
    actual = chance.integers(class_count, size=row_count)
    p = chance.random((row_count, class_count)) + 0.4 * np.eye(class_count)[actual]
    p = p.round(decimals) + 0.01
    return actual, p.argmax(axis=1), p / p.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(("count", "rows", "decimals"), [(2, 300, 1), (3, 50, 1), (9, 6000, 9)])
def test_the_measures_are_scikit_learns(count, rows, decimals):
    actual, predicted, p = predictions(count, count, rows, decimals)
    result = scores.score_codes(range(count), actual, predicted, p)
    assert (result.confusion == metrics.confusion_matrix(actual, predicted)).all()
    area = metrics.roc_auc_score(actual, p[:, 1] if count == 2 else p, multi_class="ovr")
    others = [metrics.recall_score(actual != j, predicted != j) for j in range(count)]
    for ours, theirs in [
        (result.accuracy, metrics.accuracy_score(actual, predicted)),
        (result.balanced_accuracy, metrics.balanced_accuracy_score(actual, predicted)),
        (result.kappa, metrics.cohen_kappa_score(actual, predicted)),
        (result.sensitivity, metrics.recall_score(actual, predicted, average=None)),
        (result.precision, metrics.precision_score(actual, predicted, average=None)),
        (result.specificity, others),
        (result.auc, area),
    ]:
        np.testing.assert_allclose(ours, theirs, rtol=1e-13)
    curve = result.roc[1]
    np.testing.assert_allclose(
        [curve.false_positive_rate, curve.true_positive_rate, curve.thresholds],
        metrics.roc_curve(actual == 1, p[:, 1], drop_intermediate=False),
    )


def test_a_stack_is_scored_as_its_matrices_are():
    chance = np.random.default_rng(0)
    actual, predicted = chance.integers(3, size=40), chance.integers(-1, 3, size=(2, 5, 40))
    weights = chance.integers(1, 4, size=40)
    stack = scores.confusion_matrix(actual, predicted, 3, weights)
    one = scores.confusion_matrix(actual.repeat(weights), predicted[1, 3].repeat(weights), 3)
    names = "accuracy balanced_accuracy kappa sensitivity specificity precision mean_cost"
    for measure in (getattr(scores, name) for name in names.split()):
        np.testing.assert_array_equal(measure(stack)[1, 3], measure(one))


def test_a_curve_of_leaves_counts_ties_as_half():
    # Of 5 x 4 pairs, 3 x 3 are ranked rightly, and 3 x 1 + 2 x 3 are tied.
    assert scores.roc_curve([0.75, 0.4], [3, 2], [1, 3]).auc == (9 + 4.5) / 20
    assert scores.roc_curve([np.nan, 0.0], [0, 1]).auc == 1


def test_rows_without_a_class_are_errors_and_absent_classes_are_undefined():
    cost = np.array([[0, 2, 7], [5, 0, 1], [1, 1, 0]])
    with warnings.catch_warnings(action="error"):
        result = scores.score_codes("abc", [0, 0, 0, 1], [0, -1, 1, 1], cost=cost)
    assert result.text().splitlines() == [
        "Confusion matrix (rows are true classes, columns predicted):",
        "   a  b  c  (no class)",
        "a  1  1  0           1",
        "b  0  1  0           0",
        "c  0  0  0           0",
        "Accuracy: 0.5000",
        "Balanced accuracy: 0.6667",
        "Cost: 9 in all, 2.25 per row",
        "Kappa: 0.2727",
        "   Sensitivity  Specificity  Precision",
        "a       0.3333       1.0000     1.0000",
        "b       1.0000       0.6667     0.5000",
        "c            -       1.0000          -",
    ]
    plain = json.loads(json.dumps(result.summary(), allow_nan=False))
    assert plain["precision"] == [1, 0.5, None] and plain["auc"] is None


def test_labels_are_matched_by_name():
    p = pd.DataFrame({"yes": [0.9, 0.2, 0.6], "Class": "x", "no": [0.1, 0.8, 0.4]})
    cost = pd.DataFrame([[0, 10], [3, 0]], ["yes", "no"], ["yes", "no"])
    predicted = pd.Categorical(["yes", None, "yes"], ["yes", "no"])
    result = scores.score_labels(["yes", "no", "no"], predicted, p, cost)
    assert result.classes == ("no", "yes") and result.confusion.tolist() == [[0, 1], [0, 1]]
    assert (result.auc, result.cost) == (1, 6)
    assert json.dumps(result.summary(), allow_nan=False)
    assert scores.score_labels(predicted[[0]], ["no"]).classes == ("yes", "no")
    assert scores.score_labels([3, 1], [2, 1]).classes == (1, 2, 3)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: scores.score_codes("ab", [0, 1], [0]), "shape"),
        (lambda: scores.score_codes("ab", [0, 2], [0, 1]), "actual must hold"),
        (lambda: scores.score_codes("ab", [0, 1], [0, 0.5]), "predicted must hold"),
        (lambda: scores.score_codes("ab", [], []), "at least one row"),
        (lambda: scores.score_codes("ab", [0, 1], [0, 1], [0.5, 0.5]), "probabilities has"),
        (lambda: scores.score_codes("ab", [0, 1], [0, 1], cost=np.eye(3)), "cost has"),
        (lambda: scores.score_labels(["a", None], ["a", "a"]), "missing"),
        (lambda: scores.score_labels(["a"], ["b"], classes=["a"]), "predicted holds 'b'"),
        (lambda: scores.score_labels(["a"], ["a"], pd.DataFrame({"b": [1]})), "no column"),
        (lambda: scores.roc_curve([0.5, 0.2], [1, 2]), "0 or 1"),
        (lambda: scores.kappa([1, 2]), "a row and a column"),
        (lambda: plot_roc(scores.score_codes("ab", [0, 1], [0, 1])), "needs probabilities"),
        (lambda: plot_confusion(np.eye(2), "abc"), "labels"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_the_pictures_write_labels_as_text():
    classes = ["$a_{$", "_b", "<c>"]
    result = scores.score_codes(classes, *predictions(0, 3))

    def texts(svg):
        return {each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")}

    assert {*classes, *map(str, result.confusion.flat)} <= texts(confusion_picture(result))
    legend = {f"{name} (AUC {c.auc:.3f})" for name, c in zip(classes, result.roc, strict=True)}
    assert legend <= texts(roc_picture(result))
    figure = plot_confusion([[1, 3, 0], [2, 2, 4]], "ab", ["rejected", "a", "b"], shares=True)
    assert {"rejected", "75%", "50%"} <= texts(figure.content("svg"))


@pytest.mark.parametrize(
    ("actual", "classes", "cause"),
    [
        ([["a"], ["b"]], None, "actual must be a vector"),
        (["a", "b"], 2, "classes must be a vector"),
        (["a", "b"], ["a", "a", "b"], "each class once"),
    ],
)
def test_labels_of_the_wrong_shape(actual, classes, cause):
    with pytest.raises(InputError, match=cause):
        scores.score_labels(actual, ["a", "b"], classes=classes)
