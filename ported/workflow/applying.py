"""Applying a model to a file: its predictions and, if it has the true classes, their scores."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported._base.plain import plain
from ported.model.labels import level_codes
from ported.scores import Scores
from ported.workflow.chosen_data import NamedFile
from ported.workflow.predicting import predict_table
from ported.workflow.scoring import score_table, target_name


@dataclass(frozen=True, eq=False)
class Applied:
    """What a model says of a file's rows."""

    model: Any
    file: NamedFile
    table: pd.DataFrame
    predictions: pd.DataFrame
    remarks: list[str]
    target: str | None
    """The column of true classes."""
    scores: Scores | None = None
    why_unscored: str = "the rows have no column of true classes"


def apply_model(model: Any, file: NamedFile, target: str | None = None) -> Applied:
    """Predict, and score against `target` or else the column that seems to hold the classes."""
    table = file.table(replace(model, target=target or model.target))
    target = target or _likely_target(model, table)
    applied = Applied(model, file, table, *predict_table(model, table, file.name), target)
    if target is None:
        return applied
    try:
        scores, remarks = score_table(model, table, target, name=file.name)
    except InputError as error:
        return replace(applied, why_unscored=str(error))
    return replace(applied, scores=scores, remarks=remarks)


def _likely_target(model: Any, table: pd.DataFrame) -> str | None:
    """A tree from R does not name its target, so take the only other column of its classes."""
    with suppress(InputError):
        return target_name(model, table)
    if model.target is not None:
        return None
    found = []
    for name in table.columns.difference([column.name for column in model.columns]):
        labels = pd.factorize(table[name])[1]
        if 0 < len(labels) <= len(model.classes):
            found += [name] * bool((level_codes(plain(labels), model.classes) >= 0).all())
    return found[0] if len(found) == 1 else None
