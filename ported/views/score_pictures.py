"""Pictures of a confusion matrix and of ROC curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ported._base.checks import real_array
from ported._base.console import width
from ported._base.errors import InputError
from ported._base.figures import Picture, literal_text
from ported._base.text import percent, shown
from ported.scores.record import Scores

_MOST_WRITTEN = 30
_MOST_LABELLED = 100
_MOST_CURVES = 20
_LETTER = 0.085  # In inches.


def plot_confusion(
    confusion: Any,
    rows: Sequence[Any] | None = None,
    columns: Sequence[Any] | None = None,
    *,
    shares: bool = False,
    title: str = "",
) -> Picture:
    """Return a Matplotlib figure of a `Scores`, or of any matrix of true by predicted classes.

    rows, columns: a matrix's labels. `columns` defaults to `rows`.
    shares: write each cell as a percentage of its row, which is what the colours always show.
    """
    if isinstance(confusion, Scores):
        rows, (columns, confusion) = confusion.classes, confusion.predicted_columns()
    counts = real_array(confusion, "confusion")
    down = _names(() if rows is None else rows)
    across = down if columns is None else _names(columns)
    if not counts.size or counts.shape != (len(down), len(across)):
        raise InputError(
            f"confusion has shape {counts.shape}, but its labels are {len(down)} by {len(across)}"
        )
    totals = counts.sum(axis=1, keepdims=True)
    row_shares = counts / np.where(totals > 0, totals, 1)
    written = row_shares if shares else counts
    cells = {
        place: percent(value) if shares else f"{value:,.1f}".removesuffix(".0")
        for place, value in np.ndenumerate(written if max(counts.shape) <= _MOST_WRITTEN else [])
    }
    side = max(counts.shape)
    cell = max(2.6 / side, 0.2 + _LETTER * max(map(len, cells.values()))) if cells else 15 / side
    left, below = (_LETTER * max(map(width, names)) for names in (down, across))
    slanted = below > cell
    size = cell * len(across) + max(left, slanted * 0.7 * below) + 1.8, cell * len(down) + 0.9
    figure = Picture(
        (size[0], size[1] + slanted * 0.7 * below + 0.3 * bool(title)), layout="compressed"
    )
    axes, style = figure.subplots(), literal_text([*down, *across, title])
    image = axes.imshow(100 * row_shares, "Blues", vmin=0, vmax=100, interpolation="nearest")
    figure.colorbar(image, label="Share of the true class (%)")
    for (row, column), text in cells.items():
        ink = "white" if row_shares[row, column] > 0.6 else "black" if text != "0" else "#808080"
        axes.text(column, row, text, ha="center", va="center", color=ink, in_layout=False, **style)
    step = -(-side // _MOST_LABELLED)
    slant: Any = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(range(0, len(across), step), across[::step], **style, **slant)
    axes.set_yticks(range(0, len(down), step), down[::step], **style)
    axes.set(xlabel="Predicted class", ylabel="True class")
    axes.set_title(title, **style)
    return figure


def plot_roc(scores: Scores) -> Picture:
    """Return a Matplotlib figure of each class's ROC curve; for two classes, of the second's.

    At most 20 are drawn, those of the classes with most rows.
    """
    if not isinstance(scores, Scores):
        raise InputError(f"scores must be a Scores, not a {type(scores).__name__}")
    defined = np.flatnonzero(np.isfinite(scores.class_auc))
    if not len(defined):
        raise InputError("a ROC curve needs probabilities, and rows of at least two classes")
    sizes = (scores.confusion.sum(axis=1) + scores.unclassified)[defined]
    largest = np.sort(defined[np.argsort(-sizes, kind="stable")[:_MOST_CURVES]])
    drawn = [1] if len(scores.classes) == 2 else largest.tolist()
    names = _names([scores.classes[code] for code in drawn])
    figure = Picture((6.6 + _LETTER * max(map(width, names)), 4.8), layout="compressed")
    axes, style, lines = figure.subplots(), literal_text(names), []
    axes.plot([0, 1], [0, 1], ":", color="#909090")
    for turn, code in enumerate(drawn):
        curve, look = scores.roc[code], f"C{turn % 10}{'-' if turn < 10 else '--'}"
        lines += axes.plot(curve.false_positive_rate, curve.true_positive_rate, look)
    part = f"Largest {len(drawn)} of {len(defined):,} classes" * (len(defined) > _MOST_CURVES)
    legend = axes.legend(
        lines,
        [
            f"{name} (AUC {scores.roc[code].auc:.3f})"
            for name, code in zip(names, drawn, strict=True)
        ],
        title=part or ("Positive class" if len(drawn) == 1 else "Against the rest"),
        loc="upper left",
        bbox_to_anchor=(1, 1),
        frameon=False,
        alignment="left",
    )
    for text in legend.get_texts():
        text.set(**style)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    axes.set(xlabel="1 − specificity", ylabel="Sensitivity")
    return figure


def confusion_picture(scores: Scores, format: str = "svg") -> bytes:
    """Return `plot_confusion` as the content of an "svg" or a "png" file."""
    return plot_confusion(scores).content(format)


def roc_picture(scores: Scores, format: str = "svg") -> bytes:
    """Return `plot_roc` as the content of an "svg" or a "png" file."""
    return plot_roc(scores).content(format)


def _names(labels: Sequence[Any]) -> list[str]:
    return [shown(label, 40) for label in labels]
