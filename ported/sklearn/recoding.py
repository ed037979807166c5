"""Settings that name classes, where scikit-learn has replaced the classes by numbers.

`cross_val_predict` of probabilities, bagging, stacking and calibration fit clones on an integer
array of each label's place in sorted order, and do not pass the labels on.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ported._base.errors import InputError
from ported._base.text import label_text
from ported.model.costs import labelled_cost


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
    """Return each label's place, if `classes` can only be those places."""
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
    if not is_complete or all(spelt[each] == str(each) for each in classes):
        return None
    if all(str(each) in spelt for each in classes):
        raise InputError(
            f"y holds {classes}, which may be labels of {name} or, if scikit-learn recoded y, "
            f"places in {list(places)}; name only the classes of y, or label them by text or from 0"
        )
    return places
