"""Matching labels with a model's levels or classes, and moving codes from one order to another."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ported._base.checks import Array
from ported._base.text import label_text


def level_codes(labels: Collection[Any], levels: Sequence[Any]) -> Array:
    """Return each label's place among the levels, or -1. The number 2 also finds "2" or "02"."""
    by_value = {level: code for code, level in enumerate(levels)}
    if None not in (found := list(map(by_value.get, labels))):
        return np.array(found, np.int64)
    from ported.model.text_values import meaning  # It needs pandas.

    by_text = {label_text(level): code for code, level in enumerate(levels)}
    by_meaning: dict[float | str, int] = {}
    for text, code in by_text.items():
        key = meaning(text)
        by_meaning[key] = -1 if key in by_meaning else code

    def place(label: Any) -> int:
        if (text := label_text(label)) in by_text or isinstance(label, str):
            return by_text.get(text, -1)
        return by_meaning.get(meaning(text), -1)

    codes = (
        place(label) if code is None else code for label, code in zip(labels, found, strict=True)
    )
    return np.fromiter(codes, np.int64, len(labels))


def recoded(codes: Array, places: Array) -> Array:
    """Replace each code by its place in another order. The code -1, for none, stays."""
    return np.append(places, -1)[codes]


def in_class_order(probabilities: Array, places: Array, class_count: int) -> Array:
    """Move each column to its place. That of a class at -1 is dropped."""
    moved = np.zeros((len(probabilities), class_count + 1))
    moved[:, places] = probabilities
    return moved[:, :-1]
