"""R's trees for many depths and prunings, from one growth."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ported.imbtree.fitting import Fit
from ported.imbtree.pruners import pruner_of
from ported.imbtree.splitter import RatioSplitter
from ported.learning.prunings import Prunings, alike
from ported.learning.training import Training


def fit_many(rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Prunings:
    """Grow to the loosest limits, and replay each setting's `cp` test and pruning on that tree."""
    loosest = {
        **many[0],
        "depth": max(each["depth"] for each in many),
        "cp": min(each["cp"] for each in many),
        "overfit": "avoid" if many[0]["overfit"] == "avoid" else "none",
    }
    fit = Fit.of(rows, loosest)
    tree, test = fit.grow_untested(RatioSplitter(fit.problem), fit.root_notes(), hooks)
    model = fit.finish(tree)
    tree.notes["label"] = model.labels

    leaves = np.empty((len(many), len(tree)), bool)
    for each, members in alike(many, "depth", "cp"):
        own = tree.is_leaf | (tree.depth >= each["depth"])
        # The test's rounding depends on the leaves before a node, and so on the depth.
        leaves[members] = replace(test, cp=float(each["cp"])).cut(tree, own) if test else own
    for each, members in alike(many, "overfit", "cf"):
        if pruner := pruner_of(each["overfit"], fit.problem, float(each["cf"])):
            leaves[members] = pruner.cut(tree, leaves[members])
    return Prunings(model, leaves, lambda index: Fit.of(rows, many[index]).saved_settings())
