"""A fitted tree with its names: what every learner produces and every view and file reads."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from ported.checks import Array
from ported.tree.arrays import Tree

Kind = Literal["TreeClassifier", "ImbTreeEntropy", "clssr_tree"]


@dataclass(frozen=True)
class Column:
    """An input column. A categorical one has `levels`, which the tree's level codes index."""

    name: str
    levels: tuple[Any, ...] | None = None
    ordered: bool = False


@dataclass(frozen=True, eq=False)
class Model:
    """All that is needed to show a tree and predict with it. No criterion is."""

    kind: Kind
    tree: Tree
    columns: tuple[Column, ...]
    classes: tuple[Any, ...]
    probabilities: Array
    """Nodes by classes."""
    labels: Array
    """Each node's class, as an index into `classes`."""
    target: str | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    """How the tree was fitted, as plain JSON values."""
