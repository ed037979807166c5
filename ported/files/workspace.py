"""The vectors that stand beside a table in a MATLAB or R workspace."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported.files.dataset import feature_table, number_name
from ported.files.options import listed

_CLASS_NAMES = {"y", "class", "classes", "label", "labels", "target", "targets", "species"}


class Wanted(NamedTuple):
    """What `variable` asks for: "X", or "X,y" with classes, or "X," without."""

    table: str | None
    classes: str | None

    @classmethod
    def of(cls, variable: str | None) -> "Wanted":
        name, comma, classes = (part.strip() for part in (variable or "").partition(","))
        return cls(name or None, classes if comma else None)


def vector_tables(lengths: Mapping[str, int], name: str, beyond: int) -> dict[str, list[str]]:
    """Name each set of vectors of one length, if that is beyond the size of every table."""
    by_length = defaultdict(list)
    for key, length in lengths.items():
        by_length[length].append(key)
    sets = [keys for length, keys in by_length.items() if len(keys) > 1 and length > max(beyond, 1)]
    return {name if len(sets) == 1 else "+".join(keys): keys for keys in sets}


def with_classes(
    frame: pd.DataFrame, name: str, vectors: Mapping[str, Any], wanted: Wanted
) -> pd.DataFrame:
    """Add the wanted vector as the target; if none is named, the one that can be meant."""
    if wanted.classes == "":
        return frame
    if wanted.classes is None:
        named = list(filter(is_class_name, vectors))
        others = [key for key, values in vectors.items() if holds_labels(values)]
    else:  # It may have the path of its struct or list.
        spellings = wanted.classes, re.split(r"[.$]", wanted.classes)[-1]
        named, others = [key for key in spellings if key in vectors][:1], []

    def fitting(keys: list[str], size: int) -> list[str]:
        return [key for key in keys if len(vectors[key]) == size]

    rows, columns = frame.shape
    guesses = []
    found = fitting(named, rows) or fitting(others, rows)
    if not found and has_only_numbers(frame):
        # Names of classes or of features do not recur, as the classes of observations do.
        named, others = ([k for k in keys if _recurs(vectors[k])] for keys in (named, others))
        if found := fitting(named, columns):
            frame = _transposed(frame)
            guesses.append(f"a column of {name!r} for each observation")
        elif across := fitting(others, columns):
            raise InputError(
                f"{across[0]!r} has a label for each column of {name!r}, not each row; set variable"
                f" to '{name},{across[0]}' to transpose it, or to '{name},' to read it alone"
            )
    if len(found) > 1:
        pairs = listed(f"{name},{key}" for key in [*found, ""])
        raise InputError(f"several vectors could be the classes; set variable to one of {pairs}")
    if not found and (wanted.classes or (named and wanted.table is None)):
        raise InputError(
            f"{wanted.classes or named[0]!r} is no vector with a label for each of the {rows} rows"
            f" of {name!r}; to read that alone, set variable to {name!r}"
        )
    if not found:
        return frame
    if found[0] in frame.columns:
        raise InputError(f"{name!r} has a column {found[0]!r} of its own")
    frame[found[0]] = _classes(vectors[found[0]])
    frame.attrs["target"] = found[0]
    frame.attrs["guesses"] = [*guesses, f"classes from the variable {found[0]!r}"]
    return frame


def is_class_name(name: str) -> bool:
    """Whether scripts usually give this name to the classes."""
    return name.lower() in _CLASS_NAMES


def has_only_numbers(frame: pd.DataFrame) -> bool:
    """Whether every column holds numbers or logical values."""
    return all(dtype.kind in "biuf" for dtype in set(frame.dtypes))


def _transposed(frame: pd.DataFrame) -> pd.DataFrame:
    names = None if isinstance(frame.index, pd.RangeIndex) else list(map(str, frame.index))
    return feature_table(frame.to_numpy(np.float64, na_value=np.nan).T, names)


def _recurs(values: Any) -> bool:
    return not pd.Series(values).is_unique


def holds_labels(values: Any) -> bool:
    """Whether a vector holds text, levels or whole numbers."""
    if isinstance(values, list | pd.Categorical):
        return True
    kind = values.dtype.kind
    return kind in "biu" or (kind == "f" and not (values[np.isfinite(values)] % 1).any())


def _classes(values: Any) -> Any:
    if not isinstance(values, np.ndarray):
        return pd.Categorical(values)
    if not holds_labels(values):
        return values
    classes = pd.Categorical(values.astype(np.float64))
    return classes.rename_categories(list(map(number_name, classes.categories)))
