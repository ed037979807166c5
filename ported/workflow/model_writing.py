"""From a model to the text of its file."""

from typing import Any

import numpy as np

from ported._base.strict_json import json_text
from ported.model.arrays import shares_of
from ported.model.columns import Column
from ported.model.model import Model
from ported.workflow.model_reading import FORMAT, VERSION, non_zeros

_FIELDS = (
    *("kind", "target", "by_position", "on_missing", "midpoints", "sized_by_rows"),
    *("settings", "reading", "classes", "estimator_classes"),
)


def tree_json(model: Model) -> str:
    """Return a line per field, per column and per array of nodes."""
    fields = {"format": FORMAT, "version": VERSION} | {key: getattr(model, key) for key in _FIELDS}
    head = "".join(f'  "{name}": {json_text(value)},\n' for name, value in fields.items())
    columns = ",\n".join(f"    {json_text(_column_entry(column))}" for column in model.columns)
    nodes = ",\n".join(f'    "{name}": {_entry(each)}' for name, each in node_arrays(model).items())
    return f'{{\n{head}  "columns": [\n{columns}\n  ],\n  "nodes": {{\n{nodes}\n  }}\n}}\n'


def node_arrays(model: Model) -> dict[str, Any]:
    """Return the model's arrays under their names in the file."""
    tree, rules = model.tree, model.tree.rules
    are_shares = np.array_equal(model.probabilities, shares_of(tree.masses))
    return {
        "right": tree.right,
        "column": rules.column,
        "threshold": rules.threshold,
        "missing": rules.missing,
        "level_count": rules.level_count,
        "level_codes": rules.levels,
        "level_places": rules.places,
        "label": model.labels,
        "count": tree.count,
        "width": tree.masses.shape[1],
        "masses": non_zeros(tree.masses),
        "probabilities": None if are_shares else non_zeros(model.probabilities),
        "impurity": model.impurity,
        "decision": model.decisions,
    }


def _entry(value: Any) -> str:
    if isinstance(value, dict):  # Array by array, which spares looking at each number.
        return "{" + ", ".join(f'"{name}": {json_text(each)}' for name, each in value.items()) + "}"
    return json_text(value)


def _column_entry(column: Column) -> dict[str, Any]:
    if column.levels is not None:
        return {"name": column.name, "levels": column.levels, "ordered": column.ordered}
    given = {"time": column.time, "date_order": column.date_order, "zone": column.zone}
    return {"name": column.name} | {key: value for key, value in given.items() if value}
