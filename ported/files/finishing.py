"""What is done to every table, whichever format it came from."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import unknown_name
from ported.files.cells import tidy_all
from ported.files.column_typing import Typist
from ported.files.dataset import with_class_levels
from ported.files.names import stand_ins
from ported.files.options import Options
from ported.files.reading import MOST_NAMES, Reading
from ported.files.trained import Trained
from ported.model.text_values import FEW_LABELS, is_number, to_float
from ported.model.time_text import is_time


def finished(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """Apply the options, and complete `attrs` with the record of how the table was read."""
    if levels := options.class_level or _class_levels_of_training(frame, options):
        frame = with_class_levels(frame, levels)
    attrs = {"guesses": [], "annotations": [], "text_columns": []} | frame.attrs
    frame.attrs = {}  # pandas copies them for every column that is taken.
    reading = Reading.from_json(attrs.get("reading"))
    for option in ("text_columns", "number_columns"):
        for name in getattr(options, option):
            if name not in frame.columns and not options.trained:
                raise unknown_name(f"column in {option}", name, frame.columns)
    if reading.heading is None:  # Text files and sheets are named and typed as they are read.
        if options.trained:
            _rename(frame, attrs, options.trained)
        reading = replace(reading, date_orders=_type_text(frame, attrs, options))
    if options.missing:
        _mark_missing(frame, options.missing)
    names = [name for name in frame.columns.tolist() if not _is_declared(name, attrs, reading)]
    is_listed = len(names) <= MOST_NAMES and names != stand_ins(len(names))
    attrs["reading"] = replace(
        reading,
        width=len(names),
        names=names if is_listed else [],
        encoding=options.encoding,
        missing=list(options.missing),
    ).to_json()
    frame.attrs = attrs
    return frame


def _class_levels_of_training(frame: pd.DataFrame, options: Options) -> tuple[str, ...]:
    """New data take the same parts of their labels, if they have any with parts."""
    if not options.known.class_level:
        return ()
    if options.trained and options.trained.target in frame.columns:
        frame.attrs.setdefault("target", options.trained.target)
    labels = frame.get(frame.attrs.get("target"), ())
    has_parts = any("|" in str(label) for label in labels)
    return tuple(map(str, options.known.class_level)) if has_parts else ()


def _is_declared(name: str, attrs: dict[str, Any], reading: Reading) -> bool:
    """Whether the file keeps this column apart from its features."""
    return reading.heading is None and (name == attrs.get("target") or name in attrs["annotations"])


def _rename(frame: pd.DataFrame, attrs: dict[str, Any], trained: Trained) -> None:
    features = set(trained.names)
    names = [
        n for n in frame.columns.tolist() if n in features or not _is_declared(n, attrs, Reading())
    ]
    is_named = names != stand_ins(len(names))
    renamed = trained.renamed(names, is_named, lambda place: frame[names[place]], attrs["guesses"])
    new = dict(zip(names, renamed, strict=True))
    if (target := attrs.get("target")) and trained.target and trained.target not in renamed:
        attrs["target"] = new.setdefault(target, trained.target)
    frame.columns = pd.Index([new.get(name, name) for name in frame.columns.tolist()])
    attrs["text_columns"] = [new.get(name, name) for name in attrs["text_columns"]]


def _type_text(frame: pd.DataFrame, attrs: dict[str, Any], options: Options) -> dict[str, str]:
    """Read a typed file's strings by the rule for text, and return their orders of dates."""
    typist = Typist(
        options, options.decimal or ".", lambda row: f"row {row + 1}", bool(options.decimal)
    )
    for name in list(attrs["text_columns"]):
        column = frame[name].array
        texts = typist.unmarked(tidy_all(column.categories.tolist()))
        texts += [""] * bool(column.isna().any())
        # A few numbers that somebody stored as strings are codes.
        is_few = len(texts) <= FEW_LABELS and not any(map(is_time, texts))
        if name == attrs.get("target") or (is_few and not options.holds_values(name)):
            continue
        codes = np.where(column.codes < 0, len(texts) - 1, column.codes.astype(np.intp))
        if (values := typist.values(name, codes, texts)) is not None:
            frame[name] = values
            attrs["text_columns"].remove(name)
    return typist.date_orders


def _mark_missing(frame: pd.DataFrame, marks: tuple[str, ...]) -> None:
    numbers = [to_float(mark) for mark in marks if is_number(mark)]
    for name, column in list(frame.items()):
        if column.dtype == "category":
            frame[name] = column.cat.remove_categories(column.cat.categories.intersection(marks))
        elif column.dtype.kind in "iuf" and (marked := column.isin(numbers)).any():
            frame[name] = column.mask(marked)
