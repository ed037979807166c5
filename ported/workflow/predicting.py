"""Classifying a table, and saying what the model could not use of it."""

from typing import Any

import numpy as np
import pandas as pd

from ported.model.frames import columns_by_name, matrix_for
from ported.model.prediction import NO_CLASS
from ported.model.series import encode


def predict_table(
    model: Any, table: pd.DataFrame, name: str = "data"
) -> tuple[pd.DataFrame, list[str]]:
    """Return each row's probabilities and class, and remarks. Messages call the table `name`."""
    found, remarks, size = model.predict(matrix_for(model, table, name)), [], len(table)
    for column in (model.columns[place] for place in model.tested_columns()):
        if column.levels is not None:
            (values,) = columns_by_name(table, [column.name], name)
            if len(unseen := values[np.isnan(encode(values, column)) & values.notna()]):
                remarks.append(
                    f"Column {column.name!r} has labels unseen in training, such as "
                    f"{unseen.iloc[:1].tolist()[0]!r}, in {len(unseen):,} of {size:,} rows; "
                    "they count as missing"
                )
    undecided = found.nodes[found.labels == NO_CLASS]
    refused = np.count_nonzero(found.node_probabilities[undecided].any(axis=1))
    if lost := len(undecided) - refused:
        remarks.append(f"{lost:,} of {size:,} rows lack a value on their path, and a class")
    if refused:
        remarks.append(f"The decider refuses {refused:,} of {size:,} rows, which have no class")
    return found.frame(table.index), remarks
