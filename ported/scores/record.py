"""All the measures of one set of predictions, as numbers, as text and as plain JSON values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ported._base.checks import Array, real_array
from ported._base.console import table
from ported._base.errors import InputError
from ported._base.text import label_text, shown
from ported.scores import measures
from ported.scores.roc import RocCurve, positive_classes, roc_curve


@dataclass(frozen=True, eq=False)
class Scores:
    """How predictions did. Arrays follow `classes`, and what is undefined is NaN."""

    classes: tuple[Any, ...]
    confusion: Array
    """Rows of each true class, by predicted class."""
    unclassified: Array
    """Rows of each true class that got no class. They count as errors."""
    accuracy: float
    balanced_accuracy: float
    kappa: float
    sensitivity: Array
    specificity: Array
    precision: Array
    cost: float
    mean_cost: float
    roc: tuple[RocCurve, ...]
    """Each class against the rest; empty without probabilities."""

    @property
    def class_auc(self) -> Array:
        """The AUC of each class against the rest."""
        return np.array([curve.auc for curve in self.roc] or [math.nan] * len(self.classes))

    @property
    def auc(self) -> float:
        """The second class's AUC if there are two; else the mean of those that have one."""
        return float(measures.mean_of_defined(self.class_auc[positive_classes(len(self.classes))]))

    def summary(self) -> dict[str, Any]:
        """Return everything as plain JSON values, with None for what is undefined."""
        overall = ("accuracy", "balanced_accuracy", "kappa", "auc", "cost", "mean_cost")
        by_class = ("sensitivity", "specificity", "precision", "class_auc")
        points = ("thresholds", "false_positive_rate", "true_positive_rate")
        return {
            "classes": [label_text(label) for label in self.classes],
            "confusion": self.confusion.tolist(),
            "unclassified": self.unclassified.tolist(),
            **{name: _finite_or_none(getattr(self, name)) for name in overall + by_class},
            "roc": [
                {name: _finite_or_none(getattr(curve, name)) for name in points}
                for curve in self.roc
            ],
        }

    def predicted_columns(self) -> tuple[list[str], Array]:
        """Return the confusion matrix's headings and counts, with unclassified rows if any."""
        names = [shown(label) for label in self.classes]
        if self.unclassified.any():
            return [*names, "(no class)"], np.column_stack([self.confusion, self.unclassified])
        return names, self.confusion

    def text(self) -> str:
        """Return the confusion matrix and the measures."""
        headings, counts = self.predicted_columns()
        names = headings[: len(self.classes)]
        by_class = {
            "Sensitivity": self.sensitivity,
            "Specificity": self.specificity,
            "Precision": self.precision,
        } | ({"AUC": self.class_auc} if self.roc else {})
        auc = "AUC" if len(names) == 2 else "AUC (mean of each class against the rest)"
        lines = [
            "Confusion matrix (rows are true classes, columns predicted):",
            *_table(names, headings, (map(str, column) for column in counts.T.tolist())),
            f"Accuracy: {_figure(self.accuracy)}",
            f"Balanced accuracy: {_figure(self.balanced_accuracy)}",
            f"Cost: {self.cost:.12g} in all, {self.mean_cost:.4g} per row",
            f"Kappa: {_figure(self.kappa)}",
            *([f"{auc}: {_figure(self.auc)}"] if self.roc else []),
            *_table(names, by_class, (map(_figure, column) for column in by_class.values())),
        ]
        return "\n".join(lines)

    __str__ = __repr__ = text


def score_codes(
    classes: Sequence[Any],
    actual: Array,
    predicted: Array,
    probabilities: Array | None = None,
    cost: Array | None = None,
) -> Scores:
    """Score predictions given as places in `classes`; -1 in `predicted` is no class.

    probabilities: rows by classes, for the ROC curves.
    cost: true classes by predicted classes. Without it, each error costs 1.
    """
    count = len(classes)
    if np.ndim(predicted) != 1 or not len(predicted):
        raise InputError("predicted must be a vector with at least one row")
    confusion = measures.confusion_matrix(actual, predicted, count)
    curves: tuple[RocCurve, ...] = ()
    if probabilities is not None:
        p = real_array(probabilities, "probabilities")
        if p.shape != (len(actual), count):
            raise InputError(
                f"probabilities has shape {p.shape}, for {len(actual)} rows and {count} classes"
            )
        curves = tuple(roc_curve(p[:, code], np.equal(actual, code)) for code in range(count))
    return Scores(
        classes=tuple(classes),
        confusion=confusion[:, :-1],
        unclassified=confusion[:, -1],
        accuracy=float(measures.accuracy(confusion)),
        balanced_accuracy=float(measures.balanced_accuracy(confusion)),
        kappa=float(measures.kappa(confusion)),
        sensitivity=measures.sensitivity(confusion),
        specificity=measures.specificity(confusion),
        precision=measures.precision(confusion),
        cost=float(measures.total_cost(confusion, cost)),
        mean_cost=float(measures.mean_cost(confusion, cost)),
        roc=curves,
    )


def _finite_or_none(values: Array | float) -> Any:
    return np.where(np.isfinite(values), np.asarray(values, object), np.array(None)).tolist()


def _figure(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:z.4f}"


def _table(
    names: list[str], headings: Iterable[str], columns: Iterable[Iterable[str]]
) -> list[str]:
    headed = ([top, *column] for top, column in zip(headings, columns, strict=True))
    return table([["", *names], *headed])
