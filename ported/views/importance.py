"""A bar chart of the columns' importance."""

from typing import Any

import numpy as np

from ported._base.figures import Picture, literal_text
from ported._base.text import percent, shown
from ported.model.model import as_model

_MOST_BARS = 30


def plot_importance(model: Any) -> Picture:
    """Return a Matplotlib figure with a bar for each of the 30 most important columns."""
    model = as_model(model)
    shares = np.nan_to_num(model.importances())
    top = np.argsort(-shares, kind="stable")[:_MOST_BARS]
    names = [shown(model.columns[j].name, 60) for j in top]
    figure = Picture(
        (5.5 + 0.1 * max(map(len, names)), 0.9 + 0.28 * len(top)), layout="constrained"
    )
    axes, style = figure.subplots(), literal_text(names)
    bars = axes.barh(range(len(top)), 100 * shares[top], color="#4c78a8")
    axes.bar_label(bars, [percent(share) for share in shares[top]], padding=3, **style)
    axes.set_yticks(range(len(top)), names, **style)
    axes.set(xlim=(0, 115 * shares.max() or 100), ylim=(len(top) - 0.4, -0.6))
    part = f", top {len(top)} of {len(shares):,} columns" * (len(top) < len(shares))
    axes.set_xlabel(f"Share of the decrease in impurity (%){part}", **style)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def importance_picture(model: Any, format: str = "svg") -> bytes:
    """Return `plot_importance` as the content of an "svg" or a "png" file."""
    return plot_importance(model).content(format)
