"""Data frames that no reader of ours made, and slips in calling `ported.workflow`."""

import numpy as np
import pandas as pd
import pytest

from ported import InputError, workflow

CLASSES = ["a", "b", "b"] * 8
TABLE = pd.DataFrame(
    {"c": [each.upper() for each in CLASSES], "x": np.arange(24) % 5, "y": CLASSES}
)


def fitted(table=TABLE):
    return workflow.fit(workflow.assign_roles(table))


def test_columns_named_by_numbers_serve_for_prediction_as_they_do_for_training():
    table = TABLE.set_axis(range(3), axis=1)
    model = workflow.fit(workflow.assign_roles(table, 2, ignore=[1]))
    assert workflow.predict_table(model, table)[0]["Class"].tolist() == CLASSES
    for target in (None, 2, "2"):
        assert workflow.score_table(model, table, target)[0].accuracy == 1


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_true_classes_may_be_any_vector(kind):
    flipped = kind(["b", *CLASSES[1:]])
    assert workflow.score_table(fitted(), TABLE[["c"]], flipped)[0].accuracy == 23 / 24


def test_costs_without_labels_for_classes_of_mixed_types():
    table = TABLE.assign(c="same", x=0, y=[1, "b", "b"] * 8)
    roles = workflow.assign_roles(table, "y")
    found = workflow.cross_validate(roles, settings={"cost": [[0, 1.5], [7, 0]]}, folds=4)
    assert found.scores.classes == (1, "b")
    assert found.scores.cost == 8 * 1.5  # Every row is called b.


def with_a_gap_in_the_groups():
    table = TABLE.assign(g=[np.nan, *range(23)])
    return workflow.assign_roles(table, "y", group="g")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fitted(TABLE.set_axis(["x", "x", "y"], axis=1)), "more than one column 'x'"),
        (lambda: workflow.assign_roles(TABLE.iloc[:0], "y"), "no rows"),
        (lambda: workflow.score_table(fitted(), TABLE[["c", "y", "y"]]), "more than one column"),
        (lambda: workflow.score_table(fitted(), TABLE.to_numpy()), "must be a pandas DataFrame"),
        (lambda: workflow.score_table(fitted(), TABLE, CLASSES[1:]), "23 true classes for 24"),
        (lambda: workflow.fit(TABLE), "assign_roles"),
        (lambda: workflow.cross_validate(TABLE), "assign_roles"),
        (lambda: workflow.tune(TABLE, grid={"max_depth": [1]}), "assign_roles"),
        (
            lambda: workflow.cross_validate(with_a_gap_in_the_groups(), folds=np.arange(24) % 2),
            "group column 'g' has a missing value in row 1",
        ),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
