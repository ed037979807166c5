"""Growing a tree by any criterion, for a learner that needs no splitter of its own."""

import math
from typing import Any

from ported._base.checks import Array
from ported._base.threads import thread_count
from ported.criteria.shapes import RowTest, as_criterion
from ported.learning.training import Training
from ported.model.arrays import Tree
from ported.tree.frontier import Frontier
from ported.tree.growth import grow, is_mixed
from ported.tree.hooks import Hooks
from ported.tree.row_splitter import RowSplitter
from ported.tree.sample import Sample
from ported.tree.score_splitter import ScoreSplitter


def grow_tree(
    rows: Training, criterion: Any, max_depth: float | None = None, hooks: Any = None
) -> Tree:
    """Split mixed nodes down to `max_depth`, unless the criterion or a hook stops, then prune.

    `criterion` is a name, a function or a criterion, and `hooks` are tree-builder hooks.
    """
    sample, context = sample_of(rows), rows.context()
    bound: Any = as_criterion(criterion).bind().within(context)
    deepest = math.inf if max_depth is None else max_depth
    splitter = (RowSplitter if isinstance(bound, RowTest) else ScoreSplitter)(sample, bound)

    def may_split(nodes: Frontier) -> Array:
        return is_mixed(nodes.masses) & (nodes.depth < deepest)

    steering = Hooks(hooks, context=context)
    return steering.prune(grow(sample, splitter, may_split, steering, thread_count(None)))


def sample_of(rows: Training) -> Sample:
    """Return the rows as the engine takes them."""
    target, unordered = rows.target, rows.unordered_columns()
    return Sample(
        rows.X, target.codes, len(target.classes), rows.weights, unordered, rows.sort_memo()
    )
