"""A model in each of the formats that are written to a file."""

from typing import Any

from ported import views
from ported._base.errors import InputError
from ported.learning.learner import learner_of
from ported.model.model import Model
from ported.workflow.saving import model_json


def exported(model: Any, form: str, function_name: str | None = None) -> str:
    """Return a tree, cascade or bag as text, outline, rules, importance, matlab, r or json."""
    if form == "json":
        return model_json(model)
    if not isinstance(model, Model):
        if form in ("text", "outline"):
            return model.text() + "\n"
        if form in ("matlab", "r"):
            raise InputError("a cascade or bag is not exported: its preprocessing would be lost")
    tree = only_tree(model)
    if form in ("text", "outline"):
        return (learner_of(tree).text if form == "text" else views.tree_text)(tree) + "\n"
    if form in ("matlab", "r"):
        write = views.matlab_function if form == "matlab" else views.r_function
        return write(tree) if function_name is None else write(tree, function_name)
    from ported.files.spreadsheet import csv_text

    return csv_text((views.rules_table if form == "rules" else views.importance_table)(tree))


def only_tree(model: Any) -> Model:
    """Return a tree as it is, or the one tree of a cascade."""
    return model if isinstance(model, Model) else model.only_tree()
