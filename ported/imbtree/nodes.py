"""A fitted tree as R shows it: linked nodes with names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported._base.r_numbers import number_text
from ported._base.text import label_text
from ported.model.arrays import Rules
from ported.model.columns import Column
from ported.model.model import Model
from ported.views.display import TreeDisplay


def level_list(levels: Sequence[Any], codes: list[int]) -> str:
    """Write a set of levels as R does: (a,b)."""
    return "(" + ",".join(label_text(levels[code]) for code in codes) + ")"


def child_names(rules: Rules, index: int, columns: Sequence[Column]) -> tuple[str, str]:
    """Return the names of the two children that a rule makes."""
    column = columns[rules.column[index]]
    if column.levels is not None:
        left, right = (level_list(column.levels, side) for side in rules.level_sides(index))
        return f"{column.name} = {left}", f"{column.name} = {right}"
    threshold = float(rules.threshold[index])
    if float(text := number_text(threshold)) != threshold:  # R's text would denote another number.
        text = repr(threshold)
    return f"{column.name} <= {text}", f"{column.name} >  {text}"


@dataclass(frozen=True, repr=False)
class TreeNode(TreeDisplay):
    """A node of an ImbTreeEntropy tree, which is its own root. `tree$Count` is `tree.Count`."""

    model: Model
    index: int = 0

    @property
    def name(self) -> str:
        """The condition that leads here, or "Root" for the root."""
        if self.index == 0:
            return "Root"
        parent = self.model.tree.parent[self.index]
        names = child_names(self.model.tree.rules, parent, self.model.columns)
        return names[int(self.index != parent + 1)]

    @property
    def Number(self) -> int:
        """1 for the root; the children of i are 2i and 2i + 1."""
        parents, node, turns = self.model.tree.parent, self.index, []
        while node:
            turns.append("0" if node == parents[node] + 1 else "1")
            node = parents[node]
        return int("1" + "".join(reversed(turns)), 2)

    @property
    def Count(self) -> int:
        return int(self.model.tree.count[self.index])

    @property
    def Class(self) -> Any:
        return self.model.classes[self.model.labels[self.index]]

    @property
    def Probability(self) -> pd.Series:
        return pd.Series(self.model.probabilities[self.index], list(self.model.classes), copy=True)

    @property
    def Leaf(self) -> str | None:
        """A star on a leaf, and None (R's NULL) elsewhere."""
        return "*" if self.isLeaf else None

    @property
    def Decision(self) -> int | None:
        """The number of the expert's decision that made this node, if one did."""
        decisions = self.model.decisions
        return None if decisions is None else int(decisions[self.index]) or None

    @property
    def feature(self) -> str | None:
        """The column that the parent tests; None for the root."""
        return self.model.columns[self._rule.column[0]].name if self.index else None

    @property
    def value(self) -> float | str | None:
        """The parent's threshold, or its left levels as `(a,b)`, for both children."""
        if not self.index:
            return None
        rule = self._rule
        levels = self.model.columns[rule.column[0]].levels
        if levels is None:
            return float(rule.threshold[0])
        return level_list(levels, rule.level_sides(0)[0])

    @property
    def _rule(self) -> Rules:
        return self.model.tree.rules.take(self.model.tree.parent[[self.index]])

    @property
    def depth(self) -> int:
        """0 for the root."""
        return int(self.model.tree.depth[self.index])

    @property
    def height(self) -> int:
        """The most nodes on a path from here to a leaf; 1 for a leaf."""
        return int(self.model.tree.depth[self._below].max()) - self.depth + 1

    @property
    def leafCount(self) -> int:
        return int(self.model.tree.is_leaf[self._below].sum())

    @property
    def _below(self) -> range:
        return range(self.index, self.model.tree.end[self.index])

    @property
    def pathString(self) -> str:
        """The names from the root down to here, joined by slashes."""
        node, names = self, [self.name]
        while (parent := node.parent) is not None:
            node = parent
            names.append(node.name)
        return "/".join(reversed(names))

    @property
    def isLeaf(self) -> bool:
        return bool(self.model.tree.is_leaf[self.index])

    @property
    def children(self) -> list[TreeNode]:
        """The left and the right child; none for a leaf."""
        right = int(self.model.tree.right[self.index])
        return [] if self.isLeaf else [TreeNode(self.model, i) for i in (self.index + 1, right)]

    @property
    def parent(self) -> TreeNode | None:
        return TreeNode(self.model, int(self.model.tree.parent[self.index])) if self.index else None

    def walk(self) -> Iterator[TreeNode]:
        """Yield this node and all below it, in pre-order."""
        return (TreeNode(self.model, i) for i in self._below)

    def to_model(self) -> Model:
        if self.index:
            raise InputError(f"tree must be a whole tree, not its node {self.name!r}")
        return self.model

    def __repr__(self) -> str:
        if self.index:
            return f"<node {self.name!r}: {self.Count} rows, class {self.Class!r}>"
        return f"ImbTreeEntropy tree for {self.model.target}" + self._outline()
