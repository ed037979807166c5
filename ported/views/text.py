"""A tree as indented text."""

from collections.abc import Iterator
from typing import Any

from ported._base.checks import whole_number
from ported._base.text import counted
from ported.model.model import Model, as_model
from ported.views import wording

_MOST_INDENTS = 32  # Deeper lines state their depth, so a chain's text grows only with its length.


def tree_text(model: Any, max_lines: int | None = None) -> str:
    """Return a line per branch, between a headline and a note on missing values.

    `max_lines`, at least 3, keeps the splits with the most rows.
    """
    model = as_model(model)
    splits = None if max_lines is None else (whole_number(max_lines, "max_lines", 3) - 2) // 2
    lines = [wording.headline(model)]
    for depth, text, _ in branches(model, splits):
        indent = "|   " * min(depth - 1, _MOST_INDENTS)
        lines.append(indent + f"[depth {depth}] " * (depth > _MOST_INDENTS + 1) + text)
    if len(model.tree) > 1:
        lines.append(wording.footnote(model))
    return "\n".join(lines)


def branches(model: Model, most_splits: int | None) -> Iterator[tuple[int, str, bool]]:
    """Yield each branch's depth, its text, and whether branches below it follow."""
    tree, nodes = model.tree, wording.largest_nodes(model, most_splits)
    conditions, names = wording.conditions(model, nodes), wording.class_names(model)
    nodes = nodes[1:] if conditions else nodes
    facts = nodes, tree.depth[nodes], tree.count[nodes], tree.end[nodes], model.labels[nodes]
    for node, depth, count, end, label in zip(*(each.tolist() for each in facts), strict=True):
        condition = " ".join(conditions.get(node, ["every row"]))
        rows = counted(count, "row")
        if end == node + 1:
            shares = wording.shares(model.probabilities[node].tolist(), names)
            outcome = f"-> {names[label]} ({rows}: {shares})"
        elif node + 1 in conditions:
            outcome = f"({rows})"
        else:
            outcome = f"({rows}) ... {(end - node + 1) // 2:,} leaves not shown"
        yield depth, f"{condition} {outcome}", node + 1 in conditions
