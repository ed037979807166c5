"""The measures of the rules that a tree's leaves stand for."""

import numpy as np

from ported._base.checks import Array
from ported.model.model import Model


def rule_measures(model: Model) -> dict[str, Array]:
    """Return, by name, a measure of each leaf's rule "path -> class", from left to right."""
    tree = model.tree
    sizes = tree.count if model.sized_by_rows else tree.mass
    leaves = np.flatnonzero(tree.is_leaf)
    size, labels = sizes[leaves], model.labels[leaves]
    hits, prior = size * model.probabilities[leaves, labels], model.probabilities[0, labels]
    with np.errstate(all="ignore"):
        support, confidence, coverage = hits / sizes[0], hits / size, size / sizes[0]
        return {
            "Support": support,
            "Confidence": confidence,
            "Lift": confidence / prior,
            "Conviction": (1 - prior) / (1 - confidence),
            "AddedValue": confidence - prior,
            "Cosine": support / np.sqrt(coverage * prior),
            "Jaccard": support / (coverage + prior - support),
            "Laplace": (hits + 1) / (size + len(model.classes)),
            "Leverage": support - coverage * prior,
        }
