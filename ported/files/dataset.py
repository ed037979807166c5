"""A matrix of observations with the fields that describe its rows, columns and classes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array, vector, whole_array
from ported._base.errors import InputError
from ported._base.text import distinct, label_text
from ported.files.names import stand_ins


@dataclass
class Dataset:
    """IRootLab's fields, under its names. Classes count from 0; negative ones mean none."""

    X: Array
    classes: Any = None
    classlabels: list[str] | None = None
    fea_x: Array | None = None
    groupcodes: list[str] | None = None
    obsnames: list[str] | None = None
    layout: str = "MAT"
    guesses: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.X.ndim != 2 or not self.X.size:
            raise InputError(f"X must be a matrix with data, but has shape {self.X.shape}")
        rows, columns = self.X.shape
        for name in ("classes", "groupcodes", "obsnames", "fea_x"):
            value = getattr(self, name)
            size, unit = (columns, "columns") if name == "fea_x" else (rows, "rows")
            if value is not None and len(value) != size:
                raise InputError(f"{name} has {len(value)} entries, but X has {size} {unit}")
        if self.classes is not None:
            self.classes = whole_array(self.classes, "classes")
            if self.classes.max() > max(rows, 1 << 16):
                raise InputError(f"class {self.classes.max()} is too high; classes count from 0")

    def table(self) -> pd.DataFrame:
        """The features, then the classes, then the group codes."""
        frame = feature_table(self.X, None if self.fea_x is None else axis_names(self.fea_x))
        guesses = [f"IRootLab's {self.layout} layout"] * (self.layout != "MAT") + self.guesses
        if self.classes is not None:
            codes, names = self.classes, list(self.classlabels or [])
            if counts_from_one(codes, names):
                codes = codes - 1
                guesses.append("classes count from 1")
            names += map(str, range(len(names), codes.max() + 1))
            frame["classes"] = pd.Categorical.from_codes(codes.clip(-1), distinct(names))
            frame.attrs["target"] = "classes"
        if self.groupcodes is not None:
            frame["groupcodes"] = pd.Categorical(self.groupcodes)
            frame.attrs["annotations"] = ["groupcodes"]
        if self.obsnames is not None:
            frame.index = pd.Index(self.obsnames)
        frame.attrs["guesses"] = guesses
        return frame


def select_levels(
    classes: Array | None, labels: list[str], levels: Any, name: str
) -> tuple[Array | None, list[str]]:
    """Return classes and labels by these parts of labels such as "B|T": None is all, 0 none."""
    parts = [label.split("|") for label in labels]
    depth = max(map(len, parts), default=0)
    wanted = vector(whole_array([] if levels is None else levels, name), name).tolist()
    wanted = [level for level in wanted or range(1, depth + 1) if level]
    if stray := [level for level in wanted if not 1 <= level <= depth]:
        example = f", such as {labels[0]!r}," if labels else ""
        raise InputError(f"{name} has no level {stray[0]}: the labels{example} have {depth}")
    rebuilt = ["|".join("".join(each[level - 1 : level]) for level in wanted) for each in parts]
    numbers = {label: number for number, label in enumerate(dict.fromkeys(rebuilt))}
    if classes is not None:
        merged = np.array([numbers[label] for label in rebuilt] + [0])
        classes = np.where(classes < 0, classes, merged[classes.clip(-1)])
    return classes, list(numbers)


def with_class_levels(frame: pd.DataFrame, levels: Sequence[str]) -> pd.DataFrame:
    """Return a table whose classes are these parts of its labels, as a user typed them."""
    if (target := frame.attrs.get("target")) is None:
        raise InputError("class_level is for IRootLab's files, and this is none that has classes")
    typed = ",".join(levels).replace(",", " ").split()
    if not all(level.isascii() and level.isdigit() and len(level) < 10 for level in typed):
        raise InputError(f"class_level must be a whole number, not {' '.join(levels)!r}")
    numbers, old = list(map(int, typed)), frame[target].array
    codes, labels = select_levels(old.codes, list(map(str, old.categories)), numbers, "class_level")
    chosen = frame.assign(**{target: pd.Categorical.from_codes(codes, labels)})
    chosen.attrs["reading"] = chosen.attrs.get("reading", {}) | {"class_level": numbers}
    return chosen


def counts_from_one(classes: Array, labels: list[str]) -> bool:
    """Whether class numbers fit their labels only if they count from 1, as is MATLAB's habit."""
    return bool(classes.min() >= 1 and classes.max() == len(labels))


def feature_table(X: Array, names: list[str] | None = None) -> pd.DataFrame:
    """A matrix as a table of doubles, whose columns are V1, V2, ... unless they have names."""
    names = names or stand_ins(X.shape[1])
    return pd.DataFrame(np.asarray(X, np.float64), columns=distinct(names), copy=False)


def number_name(value: float) -> str:
    """A number as a label: 2, not 2.0."""
    return label_text(float(value))


def axis_names(axis: Array) -> list[str]:
    """The names of features with these wavenumbers."""
    # Six digits, as in IRootLab's text files, so that every layout gives the same names.
    names = [f"{value:g}" for value in axis]
    return names if len(set(names)) == len(names) else list(map(number_name, axis))
