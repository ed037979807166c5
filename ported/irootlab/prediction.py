"""A trained block as a classifier of rows, for callers outside IRootLab's own conventions."""

from typing import Any

import numpy as np

from ported._base.errors import InputError
from ported.irootlab.cascade import steps_of
from ported.irootlab.data import irdata
from ported.irootlab.decision import decider
from ported.irootlab.groups import grag
from ported.model.prediction import NO_CLASS, Prediction


def is_classifier(given: Any) -> bool:
    """Tell whether a block, trained or not, ends in a classifier."""
    steps = _before_the_decision(given)[0]
    return bool(steps) and getattr(steps[-1], "flag_classifier", False)


def predicted_labels(trained: Any) -> list[str]:
    """Return the labels that a block decides among, or say why it does not classify rows."""
    steps = _before_the_decision(trained)[0]
    if grouping := [step for step in steps if isinstance(step, grag)]:
        raise InputError(
            f"{type(grouping[0]).__name__} gives a result per group, not per row: "
            "leave it out of the cascade, or call the cascade's use"
        )
    if not (steps and getattr(steps[-1], "classlabels", None)):
        raise InputError(f"this {type(trained).__name__} does not end in a classifier")
    return steps[-1].classlabels


def classify(trained: Any, data: irdata) -> Prediction:
    """Return the probabilities, and the classes by the block's final `decider` if it has one."""
    labels = predicted_labels(trained)
    steps, final = _before_the_decision(trained)
    for step in steps:
        data = step.use(data)
    # A row of zeros, as a missing value on a tree's path gives, supports no class.
    classes = np.where(data.X.any(axis=1), final.use(data).classes, NO_CLASS)
    return Prediction.of_rows(tuple(labels), data.X, classes)


def _before_the_decision(trained: Any) -> tuple[list[Any], decider]:
    steps = steps_of(trained)
    final = steps.pop() if steps and isinstance(steps[-1], decider) else decider()
    return steps, final
