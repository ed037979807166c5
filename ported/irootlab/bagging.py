"""Bagging: classifiers trained on samples of the data, and their mean opinion."""

from dataclasses import field
from typing import Any

import numpy as np

from ported._base.checks import number, real_array, vector
from ported._base.errors import InputError
from ported.irootlab.adapter import as_block
from ported.irootlab.base import block, estimate
from ported.irootlab.cascade import steps_of
from ported.irootlab.data import data_set, irdata, labels_of
from ported.irootlab.objects import MatlabObject, copied
from ported.irootlab.subsets import repetitions


class esag_linear1(block):
    """Averages a list of estimates with these `weights`.

    An estimate counts as zeros in the rows where its largest probability is below `threshold`.
    """

    weights: Any = None
    threshold: float = 0

    def use(self, data: Any) -> irdata:
        """Return the weighted mean of a list of data sets."""
        estimates = list(map(data_set, data if isinstance(data, list | tuple) else [data]))
        if len({each.X.shape for each in estimates}) != 1:
            raise InputError("esag_linear1 needs a list of estimates of one shape")
        threshold = number(self.threshold, "threshold")
        weights = np.ones(len(estimates))
        if self.weights is not None and np.size(self.weights):
            weights = vector(real_array(self.weights, "weights"), "weights")
        total = weights.cumsum()[-1]
        if len(weights) != len(estimates) or total == 0 or not np.isfinite(total):
            raise InputError(f"weights must be {len(estimates)} finite numbers whose sum is not 0")
        mean = np.zeros(estimates[0].X.shape)
        for each, weight in zip(estimates, weights / total, strict=True):
            is_unsure = each.X.max(axis=1, keepdims=True, initial=-np.inf) < threshold
            mean += np.where(is_unsure, 0, each.X) * weight
        return estimates[0].copy(X=mean)


class BagMember(MatlabObject):
    """One of `aggr_bag.blocks`."""

    block: Any


class aggr_bag(block):
    """Trains a copy of `block_mold` on the first bite of each repetition of `sgs`.

    Member i is `blocks[i].block`. `esag` combines their probabilities, whose columns follow the
    sorted labels. Training again without `boot` adds members.
    """

    needs_boot = flag_classifier = True
    block_mold: Any = None
    sgs: Any = None
    esag: Any = field(default_factory=esag_linear1)
    blocks: list[BagMember] = field(default_factory=list, init=False)

    def do_train(self, data: irdata) -> None:
        mold = as_block(self.block_mold, "block_mold")
        labelled = data.copy(classlabels=labels_of(data))
        for (sample,) in repetitions(self.sgs, labelled, 1):
            self.blocks.append(BagMember(copied(mold).boot().train(sample)))
        self.classlabels = self.member_labels()

    def member_labels(self) -> list[str]:
        """Return the sorted union of the members' labels."""
        labels = [getattr(member.block, "classlabels", None) for member in self.blocks]
        if not (labels and all(labels)):
            raise InputError("block_mold must be a classifier, or a cascade that ends in one")
        return sorted({label for each in labels for label in each or ()})

    def do_use(self, data: irdata) -> irdata:
        labels, estimates = self.classlabels or [], []
        for member in self.blocks:
            own = member.block.use(data)
            aligned = np.zeros((own.no, len(labels)))
            for column, label in enumerate(own.classlabels):
                aligned[:, labels.index(label)] += own.X[:, column]
            estimates.append(estimate(own, aligned, labels))
        return as_block(self.esag, "esag").use(estimates)


def trees_of(trained: Any) -> list[Any]:
    """Return the trees within a block, at any depth of cascades and bags."""
    trees = []
    for step in steps_of(trained):
        if isinstance(step, aggr_bag):
            trees += [tree for member in step.blocks for tree in trees_of(member.block)]
        elif hasattr(step, "to_model"):
            trees.append(step)
    return trees
