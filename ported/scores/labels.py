"""Scoring predictions that are given as labels and data frames."""

from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported._base.plain import plain
from ported.model.costs import cost_matrix
from ported.model.labels import level_codes, recoded
from ported.model.series import as_factor
from ported.scores.record import Scores, score_codes


def score_labels(
    actual: Any, predicted: Any, probabilities: Any = None, cost: Any = None, classes: Any = None
) -> Scores:
    """Score predicted labels against the true ones. A missing prediction is an error.

    probabilities: a data frame with a column per class, or an array in the order of the classes.
    cost: a data frame labelled by class, or an array in their order. Rows are the true classes.
    classes: by default a `Categorical`'s levels, or else all labels, sorted.
    """
    truth, guess = as_factor(actual, "actual"), as_factor(predicted, "predicted")
    if (truth.codes < 0).any():
        raise InputError("actual has a missing value")
    if classes is None:
        known = truth.categories.tolist()
        classes = known + guess.categories[level_codes(guess.categories, known) < 0].tolist()
        if not isinstance(getattr(actual, "dtype", None), pd.CategoricalDtype):
            classes = pd.Categorical(classes).categories
    if not pd.api.types.is_list_like(classes):
        raise InputError(f"classes must be a vector of labels, not {classes!r:.60}")
    classes, codes = tuple(plain([*classes])), []
    if len(as_factor(classes, "classes").categories) < len(classes):
        raise InputError("classes must name each class once")
    for name, labels in (("actual", truth), ("predicted", guess)):
        places = recoded(labels.codes, level_codes(labels.categories, classes))
        for row in np.flatnonzero((places < 0) & (labels.codes >= 0)):
            raise InputError(f"{name} holds {labels[row]!r}, which is not among the classes")
        codes.append(places)
    if isinstance(probabilities, pd.DataFrame):
        columns = level_codes(classes, probabilities.columns.tolist())
        for code in np.flatnonzero(columns < 0):
            raise InputError(f"probabilities has no column for the class {classes[code]!r}")
        probabilities = probabilities.iloc[:, columns]
    prices = None if cost is None else cost_matrix(cost, classes)
    return score_codes(classes, codes[0], codes[1], probabilities, prices)
