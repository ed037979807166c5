"""Putting a table together from a file that declares the type of each column."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported._base.text import distinct
from ported.files.names import check_new

# As many doubles as the largest file holds. Sparse and computed columns can declare far more.
MOST_CELLS = 1 << 29
NA_LEVEL = "<NA>"


class Nested:
    """Stands for a cell that is no number, time or text, so that its column can be ignored."""

    def __repr__(self) -> str:
        return "<nested>"


def nested_column(rows: int) -> pd.Series:
    """Return what stands for a column of lists, records or the like."""
    return pd.Series(np.full(rows, Nested()))


def typed_table(columns: Iterable[tuple[str, Any]]) -> pd.DataFrame:
    """Assemble named columns. A list is plain text, with None for what is missing."""
    table: dict[str, Any] = {}
    texts = []
    for name, values in columns:
        check_new(name, table)
        if isinstance(values, list):
            texts.append(name)
            values = pd.Categorical(values)
        table[name] = values
    frame = pd.DataFrame(table, copy=False)
    frame.attrs["text_columns"] = texts
    return frame


def labelled(codes: pd.Series, labels: Mapping[Any, str], ordered: bool = False) -> Any:
    """Return codes as their value labels, in the codes' order; or None if any lacks a label.

    Surveys also label single values of a measurement, such as the two ends of a scale.
    """
    known = sorted(labels)
    places = pd.Index(known).get_indexer(codes)
    if not known or ((places < 0) & codes.notna().to_numpy()).any():
        return None
    levels = distinct([labels[code] for code in known])
    return pd.Categorical.from_codes(places, levels, ordered=ordered)


def level_names(levels: list[str | None]) -> list[str]:
    """An R factor's levels, with a name for the one that `addNA` adds."""
    return distinct([NA_LEVEL if level is None else level for level in levels])


def check_cells(cells: float) -> None:
    """Refuse a table that a small file declares, but that is too large to be written out."""
    if cells > MOST_CELLS:
        raise InputError(f"its table has {cells:,.0f} cells, and the limit is {MOST_CELLS:,}")
