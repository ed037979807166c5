"""Pictures of spectra and of a log.

Scripts load this with `import *`, so Matplotlib, an extra, is imported only to draw.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ported import views
from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import shown
from ported.irootlab.bagging import trees_of
from ported.irootlab.columns import has_axis
from ported.irootlab.confusion import estlog_classxclass
from ported.irootlab.data import data_set, irdata, labels_of
from ported.model.model import as_model

if TYPE_CHECKING:
    from ported._base.figures import Picture

_MOST_CLASSES = 40
_MOST_NAMED_MARKS = 16
_MARK_GAP = 0.028  # Of the picture's width, so that upright numbers do not touch.
_INK = "#404040"


def plot_estlog(log: estlog_classxclass, shares: bool = False) -> Picture:
    """Return a Matplotlib figure of a log's confusion matrix, summed over its slots."""
    if not isinstance(log, estlog_classxclass):
        raise InputError(f"log must be an estlog_classxclass, not {type(log).__name__}")
    counts = log.get_C(None, 0, 1)
    title = f"Classification rate: {log.get_rate():.1f}%"
    refusals = int(counts[:, 0].any())  # Last, so that right answers lie on the diagonal.
    columns = [*log.estlabels, *["(refused)"] * refusals]
    counts = np.hstack([counts[:, 1:], counts[:, :refusals]])
    return views.plot_confusion(counts, log.testlabels, columns, shares=shares, title=title)


def plot_means(data: irdata, classifier: Any = None) -> Picture:
    """Return a Matplotlib figure of each class's mean spectrum.

    It marks the wavenumbers that `classifier` tests: a trained tree, cascade or bag. The 16 that
    part the most rows are named.
    """
    from ported._base.figures import Picture, literal_text

    # isort: split
    from matplotlib import colormaps

    data = data_set(data)
    axis = data.fea_x if has_axis(data) else np.arange(1.0, data.nf + 1)
    marks = Counter() if classifier is None else _tested_wavenumbers(classifier, axis)
    means = _class_means(data)
    figure = Picture((9, 4.5), layout="constrained")
    axes, style = figure.subplots(), literal_text(name for name, _ in means)
    for number, (_, mean) in enumerate(means):
        dashes = ("-", "--", ":", "-.")[number // 10]
        axes.plot(axis, mean, dashes, color=colormaps["tab10"](number % 10), linewidth=1.3)
    legend = figure.legend(
        axes.lines,
        [name for name, _ in means],
        loc="outside right center",
        frameon=False,
        ncols=1 + (len(means) > 20),
        fontsize="small",
    )
    for text in legend.get_texts():
        text.set(**style)
    low, high = min([axis.min(), *marks]), max([axis.max(), *marks])
    if low < high:
        axes.set_xlim((high, low) if axis[0] > axis[-1] else (low, high))
    is_spectrum = has_axis(data) and not data._axis_prefix
    axes.set_xlabel("Wavenumber (cm⁻¹)" if is_spectrum else data._axis_prefix or "Column")
    axes.set_ylabel("Class mean")
    axes.spines[["top", "right"]].set_visible(False)
    _mark(axes, marks)
    return figure


def _class_means(data: irdata) -> list[tuple[str, Array]]:
    if (classes := data.per_row("classes")) is None or not data.nf or classes.max() < 0:
        raise InputError("the data needs rows with classes, and columns, to have class means")
    labels, (numbers, sizes) = labels_of(data), np.unique(classes[classes >= 0], return_counts=True)
    if len(numbers) > _MOST_CLASSES:
        raise InputError(f"at most {_MOST_CLASSES} classes can be drawn, not {len(numbers)}")
    return [
        (f"{shown(labels[number], 30)} ({size:,})", data.X[classes == number].mean(axis=0))
        for number, size in zip(numbers, sizes, strict=True)
    ]


def _tested_wavenumbers(classifier: Any, axis: Array) -> Counter[float]:
    """Return how many training rows were parted at each wavenumber."""
    rows: Counter[float] = Counter()
    for model in map(as_model, trees_of(classifier) or [classifier]):
        for node in np.flatnonzero(~model.tree.is_leaf):
            place = model.tree.rules.column[node]
            name = model.columns[place].name
            try:
                is_aligned = model.by_position and len(model.columns) == len(axis)
                wavenumber = axis[place] if is_aligned else float(name.partition(" (")[0])
            except ValueError:
                raise InputError(f"the tree tests {name!r}, which is no wavenumber") from None
            rows[wavenumber] += model.tree.count[node]
    return rows


def _mark(axes: Any, marks: Counter[float]) -> None:
    named = [wavenumber for wavenumber, _ in marks.most_common(_MOST_NAMED_MARKS)]
    for wavenumber in marks:
        axes.axvline(
            wavenumber,
            color=_INK,
            linewidth=0.6,
            alpha=0.7 if wavenumber in named else 0.15,
            zorder=1,
        )
    left, right = axes.get_xlim()
    named.sort(reverse=bool(left > right))
    places = (np.array(named) - left) / (right - left)
    # Halfway between pushing the names apart to the right, and to the left.
    steps = _MARK_GAP * np.arange(len(named))
    rightwards = np.maximum.accumulate(places - steps)
    leftwards = np.minimum.accumulate((places - steps)[::-1])[::-1]
    spread = ((rightwards + leftwards) / 2).clip(0, 1 - steps.max(initial=0)) + steps
    for wavenumber, place, at in zip(named, places, spread, strict=True):
        line = {
            "arrowstyle": "-",
            "color": _INK,
            "linewidth": 0.6,
            "relpos": (0.5, 0),
            "shrinkB": 0,
        }
        axes.annotate(
            f"{wavenumber:.4g}" if abs(wavenumber) < 1000 else f"{wavenumber:.0f}",
            (place, 1),
            (at, 1.05),
            "axes fraction",
            arrowprops=line,
            rotation=90,
            ha="center",
            va="bottom",
            fontsize="small",
        )
