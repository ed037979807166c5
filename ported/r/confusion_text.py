"""How caret prints a confusion matrix, on a console too wide to fold it."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from ported._base.checks import Array
from ported._base.console import aligned, side_by_side, table, width
from ported._base.r_numbers import group_text, number_text, rounded

HIDDEN = {
    "sens_spec": ("Precision", "Recall", "F1"),
    "prec_recall": ("Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"),
    "everything": (),
}

_DIGITS = 4
_BLANK = ("", "")


def confusion_text(
    labels: list[str],
    confusion: Array,
    overall: Mapping[str, float],
    by_class: Mapping[str, Array],
    positive: int | None,
    mode: str,
) -> str:
    """Return R's text. `confusion` has a row per true class; NA is masked in `by_class`."""
    shown = {name: each.tolist() for name, each in by_class.items() if name not in HIDDEN[mode]}
    columns = [_statistics(values) for values in zip(*shown.values(), strict=True)]
    lines = ["Confusion Matrix and Statistics", "", *_counts(labels, confusion)]
    if positive is not None:
        statistics = zip(shown, columns[positive], strict=True)
        last = [_BLANK, ("'Positive' Class", labels[positive]), _BLANK]
        return "\n".join(lines + _named([*_overall(overall), _BLANK, *statistics, *last]))
    headed = ([f"Class: {c}", *texts] for c, texts in zip(labels, columns, strict=True))
    lines += ["", "Overall Statistics", *_named(_overall(overall)), "", "Statistics by Class:", ""]
    return "\n".join(lines + table([["", *shown], *headed], gap=" "))


def _counts(labels: list[str], confusion: Array) -> list[str]:
    first = aligned([f"  {label}" for label in aligned(labels, left=True)], least=10)
    room, digits = width(first[0]), len(str(confusion.max()))
    counts = (
        aligned([label, *map(str, column)], least=digits)
        for label, column in zip(labels, confusion.tolist(), strict=True)
    )
    return [" " * room + "Reference", *side_by_side([["Prediction".ljust(room), *first], *counts])]


def _overall(overall: Mapping[str, float]) -> list[tuple[str, str]]:
    text = {
        name: "NaN" if math.isnan(value) else number_text(rounded(value, _DIGITS))
        for name, value in overall.items()
    }
    better, mcnemar = _p_values([overall["AccuracyPValue"], overall["McnemarPValue"]])
    return [
        ("Accuracy", text["Accuracy"]),
        ("95% CI", f"({text['AccuracyLower']}, {text['AccuracyUpper']})"),
        ("No Information Rate", text["AccuracyNull"]),
        ("P-Value [Acc > NIR]", better),
        _BLANK,
        ("Kappa", text["Kappa"]),
        _BLANK,
        ("Mcnemar's Test P-Value", mcnemar),
    ]


def _named(pairs: list[tuple[str, str]]) -> list[str]:
    names = aligned(["", *(name and f"{name} :" for name, _ in pairs)], least=25)
    return side_by_side([names, aligned(["", *(value for _, value in pairs)], left=True)])


def _group(values: Iterable[float]) -> dict[Any, str]:
    numbers = list(values)
    return dict(zip(numbers, group_text(numbers, _DIGITS), strict=True))


def _statistics(values: tuple[float | None, ...]) -> list[str]:
    texts = _group(each for each in values if each is not None and not math.isnan(each))
    return aligned([texts.get(each, "NA" if each is None else "NaN") for each in values])


def _p_values(values: list[float]) -> list[str]:
    texts = _group(p for p in values if p >= 1e-4) | _group(p for p in values if 2**-52 <= p < 1e-4)
    # How a negligible one is written depends on the room that the other takes.
    room = max(map(len, texts.values()), default=math.inf)
    tiny = "<2e-16" if room <= 6 else "< 2e-16" if room == 7 else "< 2.2e-16"
    return [texts.get(p, "NA" if math.isnan(p) else tiny) for p in values]
