"""What a learner hands to the tree builder."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ported._base.checks import Array
from ported.model.arrays import NO_NOTES, Rules
from ported.tree.frontier import Frontier, MakeLayout


@dataclass(frozen=True, eq=False, slots=True)
class Splits:
    """Proposed splits of some of a frontier's nodes."""

    node: Array
    """Each split's node, as an index into the frontier."""
    rules: Rules
    score: Array
    """Higher is better."""
    notes: Array
    """Splits by 2: the record that each child should carry."""

    @staticmethod
    def without_notes(node: Array, rules: Rules, score: Array) -> Splits:
        return Splits(node, rules, score, np.empty((len(node), 2), NO_NOTES))

    def __len__(self) -> int:
        return len(self.node)

    def take(self, index: Array) -> Splits:
        """Return the splits at `index`."""
        return Splits(
            self.node[index], self.rules.take(index), self.score[index], self.notes[index]
        )


class Splitter(Protocol):
    """Finds splits for one fit."""

    @property
    def layout(self) -> MakeLayout:
        """How it wants the table kept."""

    def best(self, nodes: Frontier) -> Splits:
        """Return at most one split per node, in the nodes' order."""

    def offers(self, node: Frontier) -> Splits:
        """Return splits of a single node for a hook to choose from, the best first."""
