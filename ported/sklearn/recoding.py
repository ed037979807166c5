"""Settings that name classes, where scikit-learn has replaced the classes by numbers.

Bagging, voting, stacking and `cross_val_predict` of probabilities (so also calibration) fit clones
on an integer array of each label's place in sorted order, and do not pass the labels on.
"""

import traceback
from collections.abc import Mapping
from typing import Any

import numpy as np

from ported._base.errors import InputError
from ported._base.text import label_text
from ported.model.costs import labelled_cost

_RECODERS = [f"sklearn.ensemble._{name}" for name in ("bagging", "stacking", "voting")]


def is_within_recoder() -> bool:
    """Tell whether one of those tools is calling, which they show in no other way.

    Elsewhere, as in a search, integers are the user's own codes, and their order means nothing.
    """
    for frame, _ in traceback.walk_stack(None):
        module, function = frame.f_globals.get("__name__", ""), frame.f_code.co_qualname
        is_predicting = module.startswith("sklearn.") and function.startswith("cross_val_predict")
        if module in _RECODERS or (is_predicting and frame.f_locals.get("method") != "predict"):
            return True
    return False


def for_recoded_classes(settings: dict[str, Any], y: Any, classes: list[Any]) -> dict[str, Any]:
    """Return a clone's settings, with their labels replaced by places if `y` holds those."""
    if type(y) is not np.ndarray or y.dtype != np.intp or classes[0] < 0:
        return settings
    settings = dict(settings)
    weights, cost = settings.get("class_weight"), labelled_cost(settings.get("cost"))
    if isinstance(weights, Mapping) and (places := _places(list(weights), classes, "class_weight")):
        settings["class_weight"] = {places[label]: each for label, each in weights.items()}
    is_square = cost is not None and set(cost.index) == set(cost.columns)
    if is_square and (places := _places(cost.index.tolist(), classes, "cost")):
        settings["cost"] = cost.rename(index=places, columns=places)
    return settings


def _places(labels: list[Any], classes: list[int], name: str) -> dict[Any, int] | None:
    """Return each label's place, if `classes` are those places."""
    try:
        places = {label: place for place, label in enumerate(sorted(labels))}
    except TypeError:
        return None
    # Short of the last place, y may lack a label in the middle, which would shift the later ones.
    is_complete = classes[-1] == len(labels) - 1
    spelt = [label_text(label) for label in places]
    if labels and not is_complete and not any(str(each) in spelt for each in classes):
        raise InputError(
            f"{name} names {list(places)!r:.200}, but y holds {classes!r:.200}; where scikit-learn "
            f"recodes y, {name} must name every class, and no other"
        )
    return places if is_complete else None
