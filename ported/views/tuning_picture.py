"""A picture of scores against the values of a parameter."""

import math
from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np

from ported._base.errors import InputError
from ported._base.figures import Picture, literal_text
from ported._base.text import shown

_MOST_TICKS = 25


def plot_tuning(
    parameter: str,
    values: Sequence[Any],
    measure: str,
    held_out: Any,
    spread: Any,
    training: Any,
    title: str = "",
) -> Picture:
    """Return a Matplotlib figure of mean scores and their standard deviations, given best first.

    Numbers stand at equal steps, in order, since grids are often geometric or end in None.
    """
    if not len(values):
        raise InputError("values is empty, so there is nothing to draw")
    is_ordered = all(isinstance(each, int | float | None) for each in values)
    order = list(range(len(values)))
    if is_ordered:
        order.sort(key=lambda place: math.inf if values[place] is None else values[place])
    held_out, spread, training = (np.asarray(each)[order] for each in (held_out, spread, training))
    labels = [shown(values[place], 30) for place in order]
    figure = Picture((7.2, 4.6), layout="constrained")
    axes, style = figure.subplots(), literal_text([*labels, parameter, title])
    places, line = np.arange(len(order)), "-" if is_ordered else ""
    axes.plot(places, training, f"s{line}", color="#909090", markersize=4, label="Training rows")
    axes.errorbar(
        places, held_out, spread, fmt=f"o{line}", elinewidth=1, label="Held-out rows, ± 1 SD"
    )
    best = order.index(0)
    axes.plot(best, held_out[best], "*", color="C1", markersize=15, zorder=3, label="Best")
    step = -(-len(order) // _MOST_TICKS)
    is_crowded = len(labels[::step]) * (max(map(len, labels)) + 1) > 70
    slant: Any = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axes.set_xticks(places[::step], labels[::step], **style, **slant)
    axes.set(xlim=(-0.5, len(order) - 0.5), ylabel=measure.replace("_", " "))
    axes.set_xlabel(parameter, **style)
    axes.set_title(fill(title and f"With {title}", 80), fontsize="medium", **style)
    axes.grid(axis="y", color="#e8e8e8")
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return figure
