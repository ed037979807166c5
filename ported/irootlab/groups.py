"""Blocks that give one row per group, such as a patient."""

from dataclasses import field
from typing import Any

import numpy as np

from ported._base.checks import Array, number
from ported._base.errors import InputError
from ported.irootlab.base import block
from ported.irootlab.cascade import block_cascade
from ported.irootlab.data import irdata, labels_of
from ported.irootlab.decision import REFUSED, decider


def sorted_groups(codes: list[str]) -> tuple[list[str], Array]:
    """Return the distinct group codes in sorted order, and each row's place among them."""
    place_of = {code: place for place, code in enumerate(sorted(set(codes)))}
    return list(place_of), np.fromiter(map(place_of.__getitem__, codes), np.int64, len(codes))


class grag(block):
    """The base of the blocks that give a row per group, with the class of its first row."""

    def do_use(self, data: irdata) -> irdata:
        codes = data.per_row("groupcodes")
        if codes is None and data.no:
            raise InputError(f"{type(self).__name__} needs groupcodes, and the data has none")
        names, groups = sorted_groups(codes or [])
        classes = data.per_row("classes")
        if classes is not None:
            classes = classes[np.unique(groups, return_index=True)[1]]
        changes = {"classes": classes} | self._combined(data, groups, np.bincount(groups))
        return data.copy(groupcodes=names, obsnames=None, **changes)

    def _combined(self, data: irdata, groups: Array, sizes: Array) -> dict[str, Any]:
        raise NotImplementedError


class grag_mean(grag):
    """Gives each group's mean row."""

    def _combined(self, data: irdata, groups: Array, sizes: Array) -> dict[str, Any]:
        from scipy.sparse import csr_array

        # The product adds each group's rows in their order, as the original does.
        entries = np.ones(data.no), groups.argsort(kind="stable"), np.append(0, sizes.cumsum())
        return {"X": csr_array(entries, shape=(len(sizes), data.no)) @ data.X / sizes[:, None]}


class grag_classes_first(grag):
    """Gives each group's class alone: `X` has no rows."""

    def _combined(self, data: irdata, groups: Array, sizes: Array) -> dict[str, Any]:
        if data.classes is None and data.no:
            raise InputError("grag_classes_first needs classes, and the data has none")
        return {"X": np.empty((0, data.nf))}


class grag_classes_vote(grag):
    """Gives each group's commonest class, and in `X` its share of the group's rows.

    The class is -1 if that share is below `decisionthreshold`, or if no row has a class.
    """

    decisionthreshold: float = 0

    def _combined(self, data: irdata, groups: Array, sizes: Array) -> dict[str, Any]:
        threshold = number(self.decisionthreshold, "decisionthreshold")
        if data.classes is None:
            raise InputError("grag_classes_vote needs decided classes: put a decider before it")
        votes, cast = np.zeros((len(sizes), len(labels_of(data)) or 1)), data.classes >= 0
        np.add.at(votes, (groups[cast], data.classes[cast]), 1)
        shares = votes.max(axis=1) / sizes
        classes = np.where((shares < threshold) | (shares == 0), REFUSED, votes.argmax(axis=1))
        return {"X": shares[:, None], "classes": classes}


class cascade_gragdecider(block_cascade):
    """Decides each group's class from its rows' mean probabilities."""

    needs_boot = False
    blocks: Any = field(default_factory=lambda: [grag_mean(), decider()])
