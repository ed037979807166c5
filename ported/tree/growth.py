"""Growing a tree, a depth at a time."""

from collections.abc import Callable

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel
from ported._base.threads import Workers
from ported.model.arrays import LEAF, NO_RULE, Rules, Tree
from ported.tree.dividing import divide
from ported.tree.frontier import Frontier
from ported.tree.hooks import Hooks
from ported.tree.offers import Proposals
from ported.tree.sample import Sample
from ported.tree.splits import Splits, Splitter

MaySplit = Callable[[Frontier], Array]
"""A learner's limits: which of these nodes it will try to split."""

HandDown = Callable[[Proposals], Array]
"""Gives the children's notes for the splits that are made, in place of the splitter's."""


def is_mixed(masses: Array) -> Array:
    """Tell which nodes hold more than one class."""
    mixed = np.empty(len(masses), bool)
    _mark_mixed(masses, mixed)
    return mixed


@bare_kernel
def _mark_mixed(masses: Array, mixed: Array) -> None:
    for node in range(len(masses)):
        present = 0
        for j in range(masses.shape[1]):
            present += masses[node, j] > 0
        mixed[node] = present > 1


def grow(
    sample: Sample,
    splitter: Splitter,
    may_split: MaySplit,
    hooks: Hooks,
    threads: int = 1,
    root_notes: Array | None = None,
    hand_down: HandDown | None = None,
) -> Tree:
    """Return the unpruned tree. A split that leaves a side empty makes its node a leaf."""
    with Workers(threads) as workers:
        root = Frontier.root(sample, workers, root_notes, splitter.layout)
        record = _split_all(root, splitter, may_split, hooks, hand_down)
        del root  # The sorted columns are as large as the data.
    return record.tree()


def _split_all(
    root: Frontier,
    splitter: Splitter,
    may_split: MaySplit,
    hooks: Hooks,
    hand_down: HandDown | None,
) -> "_Record":
    record, sides = _Record(root), np.empty(len(root.sample.X), np.uint8)
    waiting = [root] if may_split(root)[0] else []
    while waiting:
        nodes = waiting.pop()
        splits = hooks.choose(nodes, splitter.offers(nodes)) if hooks.chooses else None
        splits = splitter.best(nodes) if splits is None else splits
        children, parents = _make_children(nodes, splits, hooks, hand_down, sides, record)
        wanted = may_split(children).nonzero()[0]
        if len(wanted):
            nodes.partition(parents, wanted, sides)
            children.layout = nodes.layout.divided(nodes, parents, children, wanted, sides)
            batches = wanted[::-1, None] if hooks.chooses else [wanted]
            waiting += [children.take(batch) for batch in batches]
        if hooks.watches and waiting:
            left_to_do = sum(map(_work, waiting)) / _work(root)
            hooks.report(1 - left_to_do, record.node_count)
    hooks.report(1.0, record.node_count)
    return record


def _work(nodes: Frontier) -> float:
    return float((nodes.count * np.log(nodes.count + 1)).sum())


class _Record:
    """The nodes made so far. A split's children get the next two numbers."""

    def __init__(self, root: Frontier) -> None:
        self.node_count = 1
        self._nodes = [(root.count, root.masses, root.notes)]
        self._parents: list[Array] = []
        self._rules: list[Rules] = []

    def add(self, parents: Array, rules: Rules, children: Frontier) -> None:
        self.node_count += len(children)
        self._nodes.append((children.count, children.masses, children.notes))
        self._parents.append(parents)
        self._rules.append(rules)

    def tree(self) -> Tree:
        """Renumber the nodes in pre-order."""
        parents = np.concatenate([np.empty(0, np.int64), *self._parents])
        order, right, rule_index, sizes, places = np.empty((5, self.node_count), np.int64)
        _number_in_preorder(parents, sizes, places, order, right, rule_index)
        fields = (
            np.concatenate(each).take(order, axis=0) for each in zip(*self._nodes, strict=True)
        )
        return Tree(Rules.join([*self._rules, NO_RULE]).take(rule_index), right.copy(), *fields)


@bare_kernel
def _number_in_preorder(
    parents: Array, sizes: Array, places: Array, order: Array, right: Array, rule_index: Array
) -> None:
    """Split i made nodes 2i + 1 and 2i + 2. The last three arrays are filled by new number."""
    for node in range(len(sizes)):
        sizes[node], places[node], order[node] = 1, 0, 0
        right[node], rule_index[node] = LEAF, len(parents)
    for split in range(len(parents) - 1, -1, -1):
        sizes[parents[split]] += sizes[2 * split + 1] + sizes[2 * split + 2]
    for split in range(len(parents)):
        place, left = places[parents[split]], 2 * split + 1
        places[left], places[left + 1] = place + 1, place + 1 + sizes[left]
        order[places[left]], order[places[left + 1]] = left, left + 1
        right[place], rule_index[place] = places[left + 1], split


def _make_children(
    nodes: Frontier,
    splits: Splits,
    hooks: Hooks,
    hand_down: HandDown | None,
    sides: Array,
    record: _Record,
) -> tuple[Frontier, Array]:
    """Make the splits that no hook stops. Returns the children, in pairs, and their parents."""
    counts, masses = divide(nodes, splits.node, splits.rules, sides)

    def proposals(index: Array) -> Proposals:
        at = splits.node[index]
        own = (nodes.depth, nodes.count[at], nodes.masses[at], nodes.notes[at])
        rule = (splits.rules.column[index], splits.rules.threshold[index])
        theirs = (counts[index], masses[index], splits.notes[index])
        return Proposals(*own, *rule, *theirs)

    notes = splits.notes
    if hooks.stops or hand_down is not None or np.count_nonzero(counts) < counts.size:
        made = np.logical_and(counts[:, 0], counts[:, 1]).nonzero()[0]
        if hooks.stops and len(made):
            made = made[~hooks.stop(proposals(made))]
        notes = notes[made] if hand_down is None else hand_down(proposals(made))
        if len(made) < len(splits):
            splits, counts, masses = splits.take(made), counts[made], masses[made]

    child_count = 2 * len(counts)
    starts, stops = np.empty(child_count, np.int64), np.empty(child_count, np.int64)
    _place_children(nodes.starts, splits.node, counts, starts, stops)
    children = Frontier(
        nodes.sample,
        nodes.layout,
        nodes.workers,
        nodes.depth + 1,
        starts,
        stops,
        np.arange(record.node_count, record.node_count + child_count),
        masses.reshape(child_count, masses.shape[2]),
        notes.reshape(child_count),
    )
    record.add(nodes.ids[splits.node], splits.rules, children)
    return children, splits.node


@bare_kernel
def _place_children(
    parent_starts: Array, parents: Array, counts: Array, starts: Array, stops: Array
) -> None:
    for split in range(len(parents)):
        left, right = 2 * split, 2 * split + 1
        starts[left] = parent_starts[parents[split]]
        starts[right] = stops[left] = starts[left] + counts[split, 0]
        stops[right] = starts[right] + counts[split, 1]
