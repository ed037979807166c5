"""`ported predict`."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

import click

from ported._base.errors import InputError
from ported.cli.output import check_output, deliver, remark
from ported.cli.reading import has_row_names, read_data, reading_options, what_was_read

if TYPE_CHECKING:
    import pandas as pd

    from ported.model.model import Model


@click.command("predict")
@click.argument("model")
@click.argument("data")
@click.option("-o", "--output", metavar="FILE", help="Write to FILE, not to standard output.")
@click.option("--json", "as_json", is_flag=True, help="Write JSON, as for a FILE ending in .json.")
@reading_options
def command(model: str, data: str, output: str | None, as_json: bool, **reading: Any) -> None:
    """Classify the rows of DATA with a saved tree.

    The result is CSV: each class's probability, then the class. Columns are matched by name, and
    those that the tree does not test may be absent.

    \b
    Examples:
      ported predict iris.json new.csv
      ported predict iris.json new.xlsx --output classes.csv
    """
    check_output(output, model, data)
    suffix = (output or "").lower().rpartition(".")[2]
    if suffix in ("xlsx", "xls", "mat", "rds", "rdata"):
        raise InputError(f"predictions are written as CSV or JSON, not as .{suffix}")

    from ported.files.spreadsheet import csv_text
    from ported.model.model import predicting_model
    from ported.workflow.saving import load_model

    loaded = predicting_model(load_model(model))
    is_nameless = _is_nameless(loaded)
    tested = {loaded.columns[j].name: loaded.columns[j] for j in loaded.tested_columns()}
    labelled = [name for name, each in tested.items() if str in map(type, each.levels or ())]
    table = read_data(
        data,
        is_used=lambda name: name in tested or is_nameless,
        text_columns=tuple(labelled),
        **reading,
    )
    features = _under_training_names(table, loaded, data) if is_nameless else table
    predictions = _predictions(loaded, features, data)
    remark(what_was_read(data, table))
    is_named = has_row_names(table)
    if as_json or suffix == "json":
        results = {
            "classes": predictions.columns[:-1].tolist(),
            "rows": list(map(str, table.index)) if is_named else None,
            "probabilities": predictions.iloc[:, :-1].to_numpy().tolist(),
            "predicted": predictions.iloc[:, -1].to_numpy(object, na_value=None).tolist(),
        }
        deliver(json.dumps(results) + "\n", output)
    else:
        deliver(csv_text(predictions, index=is_named), output)


def _is_nameless(model: Model) -> bool:
    return model.by_position or all(re.fullmatch(r"V\d+", each.name) for each in model.columns)


def _under_training_names(table: pd.DataFrame, model: Model, path: str) -> pd.DataFrame:
    """Give the columns the stand-in names that they had in training, unless they have them."""
    names = [column.name for column in model.columns]
    if set(names) <= set(table.columns):
        return table
    # Without a heading, V2 in training may be V1 here, if the classes came first there.
    if not model.by_position and any(name != f"V{i}" for i, name in enumerate(table.columns, 1)):
        return table
    known = [table.attrs.get("target"), *table.attrs["annotations"]]
    features = table.drop(columns=known, errors="ignore")
    if features.shape[1] == len(names) + 1 and features.dtypes.iloc[-1] == "category":
        features = features.iloc[:, :-1]
    if features.shape[1] != len(names):
        raise InputError(
            f"the tree's {len(names)} columns have no names, so they are matched by position; "
            f"but {path} has {features.shape[1]}"
        )
    remark("The tree's columns have no names, so they are matched by position")
    return features.set_axis(names, axis=1)


def _predictions(model: Model, table: pd.DataFrame, path: str) -> pd.DataFrame:
    import numpy as np
    import pandas as pd

    from ported._base.text import label_text
    from ported._base.threads import thread_count
    from ported.files.dataset import distinct
    from ported.model import frames
    from ported.model.routing import find_leaves

    X = frames.matrix_for(model, table, path)
    for place in model.tested_columns():
        values = table[model.columns[place].name]
        if len(unseen := values[np.isnan(X[:, place]) & values.notna()]):
            remark(
                f"Column {values.name!r} has labels unseen in training, such as "
                f"{unseen.iloc[0]!r}, in {len(unseen):,} of {len(X):,} rows; they count as missing"
            )
    if model.kind == "ImbTreeEntropy":
        from ported.imbtree.results import leaves_of

        ends = leaves_of(model, X)
    else:
        ends = find_leaves(model.tree, X, thread_count(None))
    if not (arrived := model.tree.is_leaf[ends]).all():  # nan-at-use
        remark(f"{(~arrived).sum():,} of {len(X):,} rows lack a value on their path, and a class")
    *classes, heading = distinct([*map(label_text, model.classes), "Class"])
    result = pd.DataFrame(model.probabilities[ends] * arrived[:, None], table.index, classes)
    result[heading] = pd.Categorical.from_codes(np.where(arrived, model.labels[ends], -1), classes)
    return result
