"""A drawing of a tree. It grows to the right, so that many leaves and long labels have room."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ported._base.checks import Array, whole_number
from ported._base.figures import Picture
from ported._base.text import counted, percent
from ported.model.arrays import Tree
from ported.model.model import Model, as_model
from ported.views import wording
from ported.views.canvas import FAINT, LINE_HEIGHT as _LINE, Canvas, Outline

# isort: split
from matplotlib import colormaps

MOST_LEAVES = 150
MOST_DEPTH = 20

_MOST_IN_LEGEND = 20
_LETTERS_PER_LINE = 28
_PAD, _BAR, _GAP = 5, 5, 7  # In points, as all lengths are.
_MARK = Outline("#c2185b", 2.5)


def plot_tree(model: Any, max_depth: int | None = None) -> Picture:
    """Return a Matplotlib figure of the tree, sized to fit it.

    At most 150 leaves are drawn, to depth 20 or `max_depth`. The splits with the most rows are
    kept, and a dashed box stands for each subtree that is left out.
    """
    return _drawing(model, max_depth).figure()


def tree_picture(
    model: Any,
    format: str = "svg",
    max_depth: int | None = None,
    *,
    marked: int | None = None,
    bare: bool = False,
) -> bytes:
    """Return `plot_tree` as the content of an "svg" or a "png" file.

    marked: a node to highlight, by its index in pre-order. It is drawn however small it is.
    bare: leave out the headline, the legend and the footnote.
    """
    canvas = _drawing(model, max_depth, marked, bare)
    return canvas.svg() if format == "svg" else canvas.figure().content(format)


def _drawing(
    fitted: Any, max_depth: int | None, marked: int | None = None, bare: bool = False
) -> Canvas:
    model = as_model(fitted)
    depth = MOST_DEPTH if max_depth is None else whole_number(max_depth, "max_depth", 1)
    nodes = wording.largest_nodes(model, MOST_LEAVES - 1, min(depth, MOST_DEPTH))
    if marked is not None:
        nodes = _with_path(
            model.tree, nodes, whole_number(marked, "marked", 0, len(model.tree) - 1)
        )
    boxes, legend = _boxes(model, nodes), wording.class_names(model)
    headline, colours = wording.headline(model), _colours(len(legend))
    texts = [text for box in boxes.values() for text in box.test + box.title + [box.detail]]
    canvas, top = Canvas([headline, *legend, *texts]), 0.0

    if not bare:
        canvas.write(0, 0, [headline])
        top = _draw_legend(canvas, legend, colours) if len(legend) <= _MOST_IN_LEGEND else 2 * _LINE
    bottom = _place(boxes, canvas, top) + _LINE
    for node, box in boxes.items():
        if node == marked:
            size = box.width + _PAD, box.height + _PAD
            canvas.rectangle(box.x - _PAD / 2, box.y - size[1] / 2, size, "white", _MARK)
        _draw_box(canvas, box, model.probabilities[node], colours, colours[model.labels[node]])
    if len(model.tree) > 1 and not bare:
        canvas.write(0, bottom, textwrap.wrap(wording.footnote(model), 80), FAINT)
    return canvas


def _with_path(tree: Tree, nodes: Array, node: int) -> Array:
    """Add both children of each of the node's ancestors."""
    ancestors = np.flatnonzero(tree.end[:node] > node)
    return np.unique(np.concatenate([nodes, ancestors + 1, tree.right[ancestors]]))


@dataclass
class _Box:
    """A node: the test on the branch into it, its text, and where it stands."""

    test: list[str]
    title: list[str]
    detail: str
    is_leaf: bool
    children: list["_Box"]
    x: float = 0
    y: float = 0
    width: float = 0
    fork: float = 0
    """Where the branch into it starts."""
    reach: Array = field(init=False)
    """How far its subtree reaches above and below `y`, the box's middle, in each upright strip."""

    @property
    def height(self) -> float:
        return (len(self.title) + 1) * _LINE + _PAD + _BAR


def _boxes(model: Model, nodes: Array) -> dict[int, _Box]:
    tree, conditions = model.tree, wording.conditions(model, nodes)
    names = wording.class_names(model)
    boxes: dict[int, _Box] = {}
    for node in nodes.tolist():
        detail, label = counted(tree.count[node], "row"), model.labels[node]
        if tree.is_leaf[node]:
            title = names[label]
            detail += ", " + percent(model.probabilities[node, label])
        elif node + 1 in conditions:
            title = conditions[node + 1][0]
        else:
            title = f"{(tree.end[node] - node + 1) // 2:,} leaves not shown"
        sign, space, rest = conditions.get(node, ("", ""))[1].partition(" ")
        test = {"<=": "≤", ">=": "≥"}.get(sign, sign) + space + rest
        test_lines, title_lines = (textwrap.wrap(text, _LETTERS_PER_LINE) for text in (test, title))
        boxes[node] = _Box(test_lines, title_lines, detail, tree.is_leaf[node], [])
        if node:
            boxes[tree.parent[node]].children.append(boxes[node])
    return boxes


def _place(boxes: dict[int, _Box], canvas: Canvas, top: float) -> float:
    """Move sibling subtrees as close as their outlines allow, and return the tree's bottom."""
    for box in boxes.values():
        box.width = canvas.width([*box.title, box.detail]) + 2 * _PAD
        room = canvas.width([line for child in box.children for line in child.test])
        for child in box.children:
            child.fork = box.x + box.width
            child.x = child.fork + room + 5 * _GAP
    strips = int(max(box.x + box.width for box in boxes.values()) / _GAP) + 3
    for box in reversed(boxes.values()):
        box.reach = np.full((2, strips), -np.inf)
        own = slice(int(box.fork / _GAP), int((box.x + box.width) / _GAP) + 2)
        box.reach[:, own] = max(box.height, len(box.test) * _LINE) / 2
        if box.children:
            first, second = box.children
            half = ((first.reach[1] + second.reach[0]).max() + _GAP) / 2
            first.y, second.y = -half, half  # Relative, until the next loop.
            for child in box.children:
                box.reach = np.maximum(box.reach, np.add(child.reach, [[-child.y], [child.y]]))
    boxes[0].y = top + boxes[0].reach[0].max()
    for box in boxes.values():
        for child in box.children:
            child.y += box.y
    return boxes[0].y + boxes[0].reach[1].max()


def _draw_box(canvas: Canvas, box: _Box, shares: Array, colours: Array, colour: Array) -> None:
    top, right = box.y - box.height / 2, box.x + box.width
    fill = 0.8 + 0.2 * colour if box.is_leaf else "white"
    outline = Outline(is_dashed=not (box.is_leaf or box.children))
    canvas.rectangle(box.x, top, (box.width, box.height), fill, outline)
    canvas.write(box.x + _PAD, top + _PAD / 2, box.title)
    canvas.write(box.x + _PAD, top + _PAD / 2 + len(box.title) * _LINE, [box.detail], FAINT)
    widths = shares * box.width
    for j, start in zip(
        np.flatnonzero(shares), (widths.cumsum() - widths)[shares > 0], strict=True
    ):
        canvas.rectangle(box.x + start, top + box.height - _BAR, (widths[j], _BAR), colours[j])
    for child in box.children:
        fork, start = right + _GAP, right + 2.5 * _GAP
        canvas.write(start, child.y - len(child.test) * _LINE / 2, child.test)
        canvas.lines += [
            [(right, box.y), (fork, box.y), (fork, child.y), (start - _GAP / 2, child.y)],
            [(start + canvas.width(child.test) + _GAP / 2, child.y), (child.x, child.y)],
        ]


def _draw_legend(canvas: Canvas, names: list[str], colours: Array) -> float:
    """Draw the classes in rows, and return where the tree may begin."""
    x, y = 0.0, 1.5 * _LINE
    for name, colour in zip(names, colours, strict=True):
        width = canvas.width([name]) + 2.2 * _LINE
        if x and x + width > 600:
            x, y = 0, y + 1.2 * _LINE
        canvas.rectangle(x, y + 1.5, (9, 9), colour)
        canvas.write(x + _LINE, y, [name], FAINT)
        x += width
    return y + 2 * _LINE


def _colours(count: int) -> Array:
    if count > 20:
        return np.array(colormaps["turbo"](np.linspace(0, 1, count)))[:, :3]
    strong_then_pale = np.r_[0:20:2, 1:20:2]
    return np.array(colormaps["tab20"](strong_then_pale[:count]))[:, :3]
