"""Saving and loading fitted models."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from ported._base.errors import InputError
from ported._base.strict_json import parse_json
from ported.files.atomic import write_whole
from ported.files.signatures import is_matlab_file, is_r_file
from ported.files.source import FilePath, naming, path_text, read_source
from ported.learning.learner import learner_of
from ported.model.model import Model, as_model
from ported.workflow.model_reading import FORMAT, model_from
from ported.workflow.model_writing import tree_json

if TYPE_CHECKING:
    from ported.irootlab.block_model import BlockModel


def save(model: Any, path: FilePath) -> None:
    """Write a fitted tree, cascade or bag as JSON. The file is replaced whole or not at all."""
    write_whole(path_text(path), model_json(model))


def model_json(model: Any) -> str:
    """Return the text that `save` writes."""
    if hasattr(model, "to_model"):
        return tree_json(as_model(model))
    from ported.workflow.block_files import blocks_json

    return blocks_json(model)


def load(path: FilePath, variable: str | None = None) -> Any:
    """Return the estimator or block that was saved, or else the tree in its learner's Python form.

    The file may also be one that R or MATLAB saved; `variable` names the tree if it has several.
    Nothing in the file is run, and no plugin is needed.
    """
    model = load_model(path, variable)
    if not isinstance(model, Model):
        return model.block
    learner = learner_of(model)
    if model.estimator_classes is None:
        return learner.python(model)
    return resolve_name(learner.estimator).from_model(model)


def load_model(path: FilePath, variable: str | None = None) -> Model | BlockModel:
    """Return the model in a file that `save` wrote, or that MATLAB or R saved or captured."""
    if not isinstance(variable, str | None):
        raise InputError(f"variable must be a name, not {variable!r}")
    with naming(path) as name, read_source(name) as source:
        if is_r_file(source) or is_matlab_file(source):
            from ported.workflow.saved_trees import open_saved

            return open_saved(source, variable)
        if variable is not None:
            raise InputError(f"it is no R or MAT file, so it has no variable {variable!r}")
        document = parse_json(source.content[:])
        claimed = document.get("format") if isinstance(document, dict) else None
        if claimed == FORMAT:
            return model_from(document)
        from ported.workflow import captured

        if claimed == captured.FORMAT:
            return captured.open_captured(document)
        from ported.workflow import block_files

        if claimed == block_files.FORMAT:
            return block_files.blocks_from(document)
        raise InputError(f'it is JSON, but no model: it lacks "format": "{FORMAT}"')
