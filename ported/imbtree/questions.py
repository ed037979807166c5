"""What the interactive learner asks, and what it offers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ported._base.text import counted, percent, printable, shown
from ported.imbtree.nodes import TreeNode
from ported.imbtree.printing import Line, lines_of, table_of
from ported.model.model import Model

_PREVIEW_LINES = 9


@dataclass(frozen=True, eq=False)
class InterOffer:
    """A split on offer. Answer with its `number`."""

    number: int
    attribute: str
    left: str
    right: str
    """The names of the two children."""
    value: float
    _line: Line = field(repr=False)
    _grow: Callable[[], Model] = field(repr=False)

    @cached_property
    def tree(self) -> TreeNode:
        """The subtree that would grow from this split, with the node as its root."""
        return TreeNode(self._grow())

    @property
    def collapses(self) -> bool:
        """Whether pruning would undo this split, so that choosing it makes the node a leaf."""
        return self.tree.isLeaf

    @property
    def accuracy(self) -> float:
        """The share of the node's training rows, or weight, that `tree` classifies correctly."""
        model = self.tree.model
        leaves = np.flatnonzero(model.tree.is_leaf)
        masses = model.tree.masses[leaves]
        return float(masses[np.arange(len(leaves)), model.labels[leaves]].sum() / masses.sum())

    @property
    def preview(self) -> str:
        """`tree` as `PrintTree` prints it, numbered as in the whole tree."""
        return table_of(lines_of(self.tree.model, self._line), with_decisions=False)

    def __str__(self) -> str:
        lines = self.preview.splitlines()
        if self.collapses:
            lines = ["pruning would undo this split, and leave the node a leaf"]
        elif len(lines) > _PREVIEW_LINES + 1:
            lines[_PREVIEW_LINES:] = [f"... and {len(lines) - _PREVIEW_LINES} more nodes"]
        heading = (
            f"[{self.number}] {self.left}  |  {self.right}   "
            f"(value {self.value:.4g}, training accuracy {percent(self.accuracy)})"
        )
        return "\n    ".join(map(printable, [heading, *lines]))


@dataclass(frozen=True, eq=False, repr=False)
class InterQuestion:
    """A node whose split the expert is to choose."""

    answers: tuple[int, ...]
    """Those that led here."""
    node: TreeNode
    """The open node, a leaf of `tree` for now."""
    offers: tuple[InterOffer, ...]
    moot: str | None
    """Why the node stays a leaf whatever the answer, if it does (inter-asks-at-leaves)."""

    @property
    def tree(self) -> TreeNode:
        """The tree so far, neither tuned nor pruned."""
        return TreeNode(self.node.model)

    @property
    def waiting(self) -> list[TreeNode]:
        """The leaves of `tree` that will be visited later."""
        return list(self.tree.walk())[self.node.index + 1 :]

    def __repr__(self) -> str:
        node = self.node
        shares = ", ".join(f"{shown(name)} {percent(p)}" for name, p in node.Probability.items())
        heading = (
            f"Question {len(self.answers) + 1}, at {printable(node.pathString)}\n"
            f"{counted(node.Count, 'row')} ({shares}), class {shown(node.Class)}"
        )
        note = f"The answer cannot matter: the node stays a leaf, as {self.moot}. R asks here too."
        return "\n\n".join([heading, *map(str, self.offers), *[note] * bool(self.moot)])
