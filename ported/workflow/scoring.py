"""Scoring a fitted model on a table that has the true classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError, unknown_name
from ported._base.plain import plain
from ported._base.text import listed, shown
from ported.model.costs import cost_matrix, labelled_cost
from ported.model.frames import column_places, with_text_names
from ported.model.labels import in_class_order, level_codes
from ported.model.model import predicting_model
from ported.model.series import as_factor
from ported.scores import Scores, score_codes
from ported.workflow.predicting import predict_table
from ported.workflow.roles import complete, unlabelled_remarks, with_known_classes


def score_table(
    model: Any, table: pd.DataFrame, target: Any = None, cost: Any = None, name: str = "data"
) -> tuple[Scores, list[str]]:
    """Return how the model's predictions did, and remarks. Messages call the table `name`.

    target: the column of true classes, or its name; by default the name that it had in training.
    cost: true classes by predicted ones; by default the model's own, or else 1 for each error.
    """
    if hasattr(model, "to_model") or not hasattr(model, "tested_columns"):  # A cascade is no tree.
        model = predicting_model(model)
    table = with_text_names(table, name)
    row_count = len(table)
    if not pd.api.types.is_list_like(target):
        column = target_name(model, table, target if target is None else str(target))
        column_places(table, [column], name)  # It refuses a name that is there twice.
        table = with_known_classes(table, column)
        target = table[column]
    elif not isinstance(target, pd.Series):
        target = pd.Series(as_factor(target, "target"), name="target")
    if len(target) != len(table):
        raise InputError(f"target has {len(target):,} true classes for {len(table):,} rows")
    codes, labels = pd.factorize(complete(target, "target"))
    if not len(codes):
        raise InputError(f"{name} has no rows to score")
    predictions, remarks = predict_table(model, table, name)
    remarks += unlabelled_remarks(row_count - len(table))
    labels, known = plain(labels), len(model.classes)
    places = level_codes(labels, model.classes)
    new = [label for label, place in zip(labels, places, strict=True) if place < 0]
    strangers = listed(map(shown, new), 5)
    if len(new) == len(labels):
        raise InputError(
            f"column {target.name!r} holds none of the tree's classes "
            f"({listed(map(shown, model.classes), 5)}), but {strangers}"
        )
    if new:
        places[places < 0] = known + np.arange(len(new))
        remarks.append(f"The tree never saw the class {strangers}; all such rows are errors")
    classes = [*model.classes, *new]
    saved = model.settings.get("cost_by_class", model.settings.get("cost"))
    if cost is None and saved is not None and new:
        raise InputError(f"the tree's costs lack the class {strangers}; give --cost")
    probabilities = predictions.iloc[:, :-1].to_numpy()
    return score_codes(
        classes,
        places[codes],
        predictions.iloc[:, -1].array.codes,
        in_class_order(probabilities, np.arange(known), len(classes)),
        prices_of(saved if cost is None else cost, classes),
    ), remarks


def prices_of(cost: Any, classes: Sequence[Any]) -> Array | None:
    """Return any costs in the order of `classes`. Costs without labels are in sorted order."""
    if cost is None:
        return None
    if labelled_cost(cost) is not None:
        return cost_matrix(cost, classes)
    ranked = pd.Categorical(list(classes))  # Unlike Python, pandas sorts numbers beside text.
    return cost_matrix(cost, ranked.categories.tolist())[np.ix_(ranked.codes, ranked.codes)]


def target_name(model: Any, table: pd.DataFrame, given: str | None = None) -> str:
    """Find the column of true classes: as named, as in training, or as the file itself says."""
    if given is not None:
        if given not in table.columns:
            raise unknown_name("column", given, table.columns)
        return given
    for name in (model.target, table.attrs.get("target")):
        if name in table.columns:
            return name
    lacks = "" if model.target is None else f", as there is no {model.target!r}"
    columns = ", ".join(map(str, table.columns))
    raise InputError(f"give --target, the true classes{lacks}; the columns are {columns:.300}")
