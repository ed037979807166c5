"""A picture of a hierarchy: the top of its tree, beside the information that each cut keeps."""

from typing import Any

import numpy as np

from ported._base.checks import Array, whole_number
from ported._base.figures import Picture, literal_text
from ported._base.text import counted, percent, shown
from ported.aib.hierarchy import Hierarchy

_USUAL_BRANCHES = 30
_MOST_BRANCHES = 60
_NAMES_PER_BRANCH = 3
_GREY, _BLUE = "#555555", "#4c78a8"
_COLOURS = (_BLUE, "#e07b18", "#3f8f3a", "#d1413f", "#8e5fa8", "#2f9590", "#8c613c")


def draw(tree: Hierarchy, n_clusters: int | None, names: Array) -> Picture:
    """Return the figure, with the cut into `n_clusters` marked if there is one."""
    leaves = len(tree.leaves)
    cut = None if n_clusters is None else whole_number(n_clusters, "n_clusters", 1, leaves)
    wanted = cut if cut and _USUAL_BRANCHES < cut <= _MOST_BRANCHES else _USUAL_BRANCHES
    captions = [_caption(members) for members in tree.members(min(wanted, leaves), names)]
    size = 9 + 0.08 * max(map(len, captions)), max(3.5, 1.2 + 0.2 * len(captions))
    figure = Picture(size, layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw_branches(left, tree, cut, captions)
    _draw_information(right, tree, cut)
    return figure


def _caption(members: list[Any]) -> str:
    rest = len(members) - _NAMES_PER_BRANCH
    names = ", ".join(shown(name, 24) for name in members[:_NAMES_PER_BRANCH])
    return names + f" +{rest:,}" * (rest > 0)


def _draw_branches(axes: Any, tree: Hierarchy, cut: int | None, captions: list[str]) -> None:
    count, lost = len(captions), 100 * (1 - tree.shares)
    made = len(tree.leaves) - count
    top = dict(enumerate(tree.merges[made:].tolist(), len(tree.masses) + made))
    tips = [max(top, default=0)]
    for node in reversed(top):
        place = tips.index(node)
        tips[place : place + 1] = top[node]

    # Clusters are numbered in the order of their nodes.
    numbers = np.argsort(np.argsort(tips))
    colours = dict.fromkeys(tips, _GREY)
    if cut and cut <= count:
        within = np.empty(count, int)
        within[tree.labels(count)[tree.leaves]] = tree.labels(cut)[tree.leaves]
        runs = np.cumsum(np.diff(within[numbers], prepend=-1) != 0) - 1
        colours = {tip: _COLOURS[run % len(_COLOURS)] for tip, run in zip(tips, runs, strict=True)}
        axes.axvline((lost[cut - 1] + lost[max(cut - 2, 0)]) / 2, color=_GREY, linestyle=":")

    points = {tip: (lost[count - 1], float(row)) for row, tip in enumerate(tips)}
    for remaining, (node, (a, b)) in zip(range(count - 1, 0, -1), top.items(), strict=True):
        (xa, ya), (xb, yb), x = points[a], points[b], lost[remaining - 1]
        points[node] = x, (ya + yb) / 2
        colours[node] = colours[a] if cut and remaining >= cut else _GREY
        for half, start, row in ((a, xa, ya), (b, xb, yb)):
            axes.plot([start, x], [row, row], color=colours[half], linewidth=1.2)
        axes.plot([x, x], [ya, yb], color=colours[node], linewidth=1.2)

    axes.set_yticks(range(count), [captions[i] for i in numbers], size=9, **literal_text(captions))
    for label, tip in zip(axes.get_yticklabels(), tips, strict=True):
        label.set_color(colours[tip])
    axes.tick_params(axis="y", length=0)
    axes.set(ylim=(count - 0.4, -0.6), xlabel="Information lost (%)")
    axes.set_xlim(lost[count - 1] - 0.5, 101)
    axes.set_title(f"The last {count - 1} of {len(tree.merges):,} merges" if made else "The merges")
    axes.spines[["top", "right", "left"]].set_visible(False)


def _draw_information(axes: Any, tree: Hierarchy, cut: int | None) -> None:
    kept = 100 * tree.shares
    counts = np.arange(1, len(kept) + 1)
    axes.plot(counts, kept, color=_BLUE, marker="." if len(kept) <= _MOST_BRANCHES else "")
    if len(kept) > _MOST_BRANCHES:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("")
    else:
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    if cut:
        label = f"{counted(cut, 'cluster')}: {percent(tree.shares[cut - 1])}"
        axes.plot(cut, kept[cut - 1], "o", color=_COLOURS[1], label=label)
        axes.legend(loc="lower right")
    axes.set(ylim=(-2, 102), xlabel="Clusters", ylabel="Information kept (%)")
    axes.set_title(f"Of {tree.information[0]:.4g} nats about the class")
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
