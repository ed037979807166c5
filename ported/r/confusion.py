"""caret's `confusionMatrix`: the table and its statistics."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ported._base.arithmetic import extended_sum
from ported._base.checks import Array, one_of
from ported._base.errors import InputError, unknown_name
from ported.model.labels import level_codes, recoded
from ported.r.confusion_text import HIDDEN, confusion_text
from ported.r.text import level_text
from ported.scores import measures


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """What `confusionMatrix` returns. It prints as in R."""

    table: pd.DataFrame
    """Counts, with a row per predicted class and a column per true class."""
    overall: pd.Series
    byClass: Any
    """A `Series` for the positive one of two classes; otherwise a frame with a row per class."""
    positive: Any
    mode: str

    def __repr__(self) -> str:
        confusion = self.table.to_numpy().T
        labels = [level_text(label) for label in self.table.index]
        by_class = _by_class(confusion)
        place = None if self.positive is None else self.table.index.get_loc(self.positive)
        return confusion_text(labels, confusion, self.overall, by_class, place, self.mode)


def confusionMatrix(
    data: Any, reference: Any, positive: Any = None, mode: str = "sens_spec"
) -> ConfusionMatrix:
    """Compare the predicted classes `data` with the true ones. Both are factors.

    positive: of two classes, the one that `byClass` describes; by default the first.
    mode: which statistics are printed: "sens_spec", "prec_recall" or "everything".
    """
    mode = one_of(mode, "mode", HIDDEN)
    levels, confusion = _counted(_factor(data, "data"), _factor(reference, "reference"))
    rows = [f"Class: {level_text(level)}" for level in levels]
    statistics = _by_class(confusion)
    by_class = pd.DataFrame({name: each.filled(np.nan) for name, each in statistics.items()}, rows)
    if len(levels) == 2:
        if pd.api.types.is_list_like(positive):
            raise InputError(f"positive must be one class, not {positive!r:.60}")
        if isinstance(positive, str):
            positive = {level_text(level): level for level in levels}.get(positive, positive)
        (place,) = [0] if positive is None else level_codes([positive], levels.tolist())
        if place < 0:
            raise unknown_name("positive class", positive, levels)
        by_class, positive = by_class.iloc[place].rename(None), levels[place]
    table = pd.DataFrame(confusion.T, levels.rename("Prediction"), levels.rename("Reference"))
    overall = pd.Series(_overall(confusion), dtype=np.float64)
    return ConfusionMatrix(table, overall, by_class, positive if len(levels) == 2 else None, mode)


def _factor(values: Any, name: str) -> pd.Categorical:
    if not isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        raise InputError(f'{name} must be a factor: make it one with .astype("category")')
    return pd.Categorical(values)


def _counted(data: pd.Categorical, reference: pd.Categorical) -> tuple[pd.Index, Array]:
    """Return the classes, and the counts by true class and predicted class."""
    levels = reference.categories
    if len(data) != len(reference):
        raise InputError(f"data has {len(data)} values, but reference has {len(reference)}")
    if len(levels) < 2:
        raise InputError("reference must have at least two levels")
    if len(data.categories) > len(levels):
        raise InputError("data has more levels than reference")
    places = level_codes(data.categories.tolist(), levels.tolist())
    for code in np.flatnonzero(places < 0):
        if (data.codes == code).any():
            raise InputError(f"data holds {data.categories[code]!r}, no level of reference")
    known = reference.codes >= 0
    counts = measures.confusion_matrix(
        reference.codes[known], recoded(data.codes[known], places), len(levels)
    )[:, :-1]
    if not counts.any():
        raise InputError("no row has both a value in data and one in reference")
    return levels, counts


def _overall(confusion: Array) -> dict[str, Any]:
    total, right = confusion.sum(), confusion.trace()
    wrong, null = total - right, confusion.sum(axis=1).max() / total
    return {
        "Accuracy": measures.accuracy(confusion),
        "Kappa": measures.kappa(confusion),
        "AccuracyLower": special.betaincinv(right, wrong + 1, 0.025) if right else 0,
        "AccuracyUpper": special.betaincinv(right + 1, wrong, 0.975) if wrong else 1,
        "AccuracyNull": null,
        "AccuracyPValue": special.betainc(right, wrong + 1, null) if right else 1,
        "McnemarPValue": _mcnemar(confusion),
    }


def _mcnemar(confusion: Array) -> float:
    pairs = np.tril_indices(len(confusion), -1)
    one_way, other_way = confusion[pairs], confusion.T[pairs]
    gaps = np.abs(one_way - other_way).astype(np.float64)
    if len(confusion) == 2:  # mcnemar-correction
        gaps = np.maximum(gaps - 1, 0)
    with np.errstate(invalid="ignore"):
        return special.chdtrc(len(gaps), extended_sum(gaps**2 / (one_way + other_way)))


def _by_class(confusion: Array) -> dict[str, np.ma.MaskedArray]:
    """Return each statistic by class. R's NA is masked, which tells it from NaN."""
    hits, actual, predicted = measures.margins(confusion)
    recall, precision = measures.sensitivity(confusion), measures.precision(confusion)
    specificity, total = measures.specificity(confusion), actual.sum()
    prevalence = actual / total
    # predictive-values-by-bayes
    found, missed = recall * prevalence, (1 - recall) * prevalence
    cleared, alarms = specificity * (1 - prevalence), (1 - specificity) * (1 - prevalence)

    def using(values: Array, *rates: Array) -> np.ma.MaskedArray:
        return np.ma.array(values, mask=np.isnan(rates).any(axis=0))

    with np.errstate(invalid="ignore"):
        return {
            "Sensitivity": using(recall, recall),
            "Specificity": using(specificity, specificity),
            "Pos Pred Value": using(found / (found + alarms), recall, specificity),
            "Neg Pred Value": using(cleared / (missed + cleared), recall, specificity),
            "Precision": using(precision, precision),
            "Recall": using(recall, recall),
            "F1": using(2 * precision * recall / (precision + recall), precision, recall),
            "Prevalence": using(prevalence),
            "Detection Rate": using(hits / total),
            "Detection Prevalence": using(predicted / total),
            "Balanced Accuracy": using((recall + specificity) / 2, recall, specificity),
        }
