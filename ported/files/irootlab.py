"""IRootLab's three text layouts. Its MAT files are read with the others, in `matlab`."""

import re
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from ported._base.checks import Array, whole_array
from ported._base.errors import InputError, unknown_name
from ported.files.dataset import Dataset
from ported.files.delimited import DelimitedText
from ported.files.layout import Layout, Row, count_titles, extent
from ported.model.text_values import is_number, is_word, to_float

_TEXT_FIELDS = ("groupcodes", "obsnames", "classes")
_FIELDS = (*_TEXT_FIELDS, "X", "Y", "groupnumbers", "obsids", "splitidxs")


def is_iroot(rows: list[Row]) -> bool:
    """Whether the rows start with IRootLab's signature, and not with a heading that has it."""
    return bool(rows) and extent(rows[0]) == 1 and bool(re.match("(?i)iroot|irtools", rows[0][0]))


def is_pir(rows: list[Row]) -> bool:
    """Whether an axis, between two empty cells, stands above rows that end in a label."""
    first, *body = rows[count_titles(rows) :] or [[]]
    if not body or first[0] or len(first) <= extent(first):
        return False
    axis = first[1 : extent(first)]
    return max(map(extent, body)) == len(axis) + 2 and all(map(is_number, axis))


def read_iroot(text: DelimitedText) -> Dataset:
    """Keyed lines, then a table whose heading names the field of each column."""
    keys = [row[0] for row in text.rows]
    if "table" not in keys[:-2]:
        raise InputError("it starts as IRootLab's text files do, but has no line 'table' with data")
    top = keys.index("table") + 1
    settings = {row[0]: row[1 : extent(row)] for row in text.rows[:top]}
    fields = text.rows[top][: extent(text.rows[top])]
    for name in fields:
        if name not in _FIELDS:
            raise unknown_name("field", name, _FIELDS)
    if "X" not in fields:
        raise InputError("its table has no field X")
    names = [
        name if name in _TEXT_FIELDS else f"{name}{i}"
        for name, run in groupby(fields)
        for i, _ in enumerate(run, 1)
    ]
    frame = _read(text, top + 1, names, [name for name in fields if name in _TEXT_FIELDS])
    axis = settings.get("fea_x")
    if axis and not all(map(is_number, axis)):
        raise InputError("fea_x must hold numbers")
    classes = labels = None
    if "classes" in frame:
        given = _cell_array(text.separator.join(settings.get("classlabels", [])))
        classes, labels = _iroot_classes(frame["classes"].tolist(), given)
    return Dataset(
        _matrix(frame[[name for name in names if name.startswith("X")]]),
        classes,
        labels,
        np.array(list(map(to_float, axis))) if axis else None,
        frame["groupcodes"].tolist() if "groupcodes" in frame else None,
        frame["obsnames"].tolist() if "obsnames" in frame else None,
        "iroot",
        frame.attrs["guesses"],
    )


def read_pir(text: DelimitedText) -> Dataset:
    """An axis, then rows of a name, values and a label. Labels are sorted as text."""
    top = count_titles(text.rows)
    axis = np.array(list(map(to_float, text.rows[top][1 : extent(text.rows[top])])))
    if not ((axis[1:] >= axis[:-1]).all() or (axis[1:] <= axis[:-1]).all()):
        raise InputError("the axis in its first line must rise or fall throughout")
    values = [f"X{i + 1}" for i in range(len(axis))]
    frame = _read(text, top + 1, ["obsnames", *values, "classes"], ["obsnames", "classes"])
    names = frame["obsnames"].tolist()
    labels, classes = np.unique(frame["classes"].tolist(), return_inverse=True)
    groups = [name.rsplit(".", 1)[0] for name in names]
    return Dataset(
        _matrix(frame[values]),
        classes,
        labels.tolist(),
        axis,
        groups,
        names,
        "pir",
        frame.attrs["guesses"],
    )


def read_basic(text: DelimitedText) -> Dataset:
    """Rows of values and a label. Classes are numbered as they first appear."""
    if not text.rows or len(text.rows[0]) < 2 or is_word(text.rows[0][0]):
        raise InputError(
            "it is in none of IRootLab's layouts (MAT, iroot, pir, basic); read_table reads"
            " tables with a heading"
        )
    values = [f"X{i}" for i in range(1, extent(text.rows[0]))]
    frame = _read(text, 0, [*values, "classes"], ["classes"])
    return Dataset(
        _matrix(frame[values]), *_by_appearance(frame["classes"].tolist()), layout="basic"
    )


def mark_basic_target(frame: pd.DataFrame) -> None:
    """Treat a table without a heading as the basic layout, if it is numbers and then a label."""
    *values, last = frame.dtypes
    if values and last == "category" and all(dtype.kind in "if" for dtype in values):
        name, labels = frame.columns[-1], frame.iloc[:, -1]
        frame[name] = labels.cat.reorder_categories(labels.dropna().unique().tolist())
        frame.attrs["target"] = name
        frame.attrs["guesses"].append("classes numbered by first appearance, as in IRootLab")


def _read(text: DelimitedText, start: int, names: list[str], labels: list[str]) -> pd.DataFrame:
    padding = [""] * (len(text.rows[start]) - len(names))
    layout = Layout(start, names + padding, len(names + padding), literal=True)
    frame = text.table(
        layout, replace(text.options, text_columns=tuple(labels), trained=None, used=None)
    )
    if list(frame.columns) != names:
        raise InputError(f"its rows must have {len(names)} cells each")
    return frame


def _matrix(frame: pd.DataFrame) -> Array:
    for name, column in frame.items():
        if column.dtype.kind not in "iuf":
            cells = [str(cell) for cell in column.tolist()]
            for row, cell in enumerate(cells, 1):
                if is_word(cell):
                    raise InputError(f"row {row}, column {name!r}: {cell[:40]!r} is not a number")
            frame = frame.assign(**{name: [to_float(c) if is_number(c) else np.nan for c in cells]})
    return frame.to_numpy(np.float64, copy=True)


def _by_appearance(labels: list[str]) -> tuple[Array, list[str]]:
    classes, names = pd.factorize(np.array(labels, dtype=object))
    return classes, names.tolist()


def _iroot_classes(cells: list[str], labels: list[str]) -> tuple[Array, list[str]]:
    """Numbers index the labels, of which the unused are dropped; other text is its own label."""
    if not all(map(is_number, set(cells))):
        return _by_appearance(cells)
    numbers = whole_array(list(map(to_float, cells)), "classes")
    used = np.unique(numbers[numbers >= 0])
    lower_levels = "|1" * max((label.count("|") for label in labels), default=0)
    names = [labels[n] if n < len(labels) else f"{n}{lower_levels}" for n in used]
    return np.where(numbers < 0, numbers, np.searchsorted(used, numbers)), names


def _cell_array(text: str) -> list[str]:
    """Read {'a', 'it''s'} without running it."""
    quoted = r"'((?:[^']|'')*+)'"
    if re.sub(rf"{quoted}|[\s,;]", "", text) not in ("", "{}"):
        raise InputError(f"classlabels must look like {{'a', 'b'}}, not {text[:40]!r}")
    return [label.replace("''", "'") for label in re.findall(quoted, text)]
