"""The trees of many settings, from one growth."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ported.learner import pruners
from ported.learner.fitting import fit_tree
from ported.learner.settings import Settings
from ported.learning.prunings import Prunings, alike
from ported.learning.training import Training


def fit_many(kind: str, rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Prunings:
    """Grow to the loosest limits. Then cut back in the order of a single fit."""
    depths = np.array([each["max_depth"] or np.inf for each in many])
    gains, alphas = (
        np.array([each[name] for each in many], float)[:, None]
        for name in ("min_impurity_decrease", "ccp_alpha")
    )
    fewest_rows = np.empty(len(many), np.int64)
    for each, members in alike(many, "min_samples_split"):
        fewest_rows[members] = Settings(**each).row_limits(len(rows.target.codes))[1]
    loosest = {
        **many[0],
        "max_depth": many[int(depths.argmax())]["max_depth"],
        "min_samples_split": many[int(fewest_rows.argmin())]["min_samples_split"],
        "min_impurity_decrease": gains.min(),
        "ccp_alpha": 0.0,
        "pruning": None,
    }
    model, risk, cost, describe = fit_tree(kind, rows, Settings(**loosest), hooks)
    tree = model.tree

    leaves = (tree.depth >= depths[:, None]) | (tree.count < fewest_rows[:, None]) | tree.is_leaf
    if gains.any():
        sides = tree.masses[tree.left], tree.masses[tree.right]
        leaves |= pruners.LeastDecrease(risk, gains).fails(tree.masses, *sides) & (gains > 0)
    if len(priced := alphas.nonzero()[0]):
        leaves[priced] = pruners.CostComplexity(risk, alphas[priced]).cut(tree, leaves[priced])
    for each, members in alike(many, "pruning", "confidence"):
        if pruner := pruners.by_confidence(Settings(**each), cost):
            leaves[members] = pruner.cut(tree, leaves[members])
    return Prunings(model, leaves, lambda index: describe(Settings(**many[index])))
