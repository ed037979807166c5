"""Trained IRootLab blocks to and from JSON. A file can name only ported's own classes."""

from typing import Any

import numpy as np

from ported import irootlab
from ported._base.checks import Array, real_array
from ported._base.errors import InputError
from ported._base.strict_json import json_text, parse_json
from ported.files.reading import Reading
from ported.irootlab.bagging import BagMember, aggr_bag
from ported.irootlab.base import block
from ported.irootlab.block_model import BlockModel
from ported.irootlab.cascade import block_cascade
from ported.irootlab.columns import has_axis, reading_of
from ported.irootlab.criteria import criterion_of
from ported.irootlab.data import irdata
from ported.irootlab.objects import MatlabObject, setting_names
from ported.irootlab.tree import clssr_tree
from ported.model.soundness import damaged, require
from ported.workflow.model_reading import field_of, format_version, model_from
from ported.workflow.model_writing import tree_json

FORMAT = "ported-blocks"
VERSION = 1

_NONE = type(None)
_MOST_NESTING = 30
_MOST_COLUMNS = 10**6
_ARRAYS = {"means": 1, "stds": 1, "L": 2}
"""What blocks learn, and its dimensions. The first runs over the columns."""
_FAMILIES = "aggr block cascade clssr decider esag fcon fsel grag pre sgs"
_KINDS = {
    name: getattr(irootlab, name)
    for name in dir(irootlab)
    if name.partition("_")[0] in _FAMILIES.split() and name != "block"
}


def blocks_json(given: Any) -> str:
    """Return the text of a trained block's file."""
    trained = given.block if isinstance(given, BlockModel) else getattr(given, "block_", given)
    if not isinstance(trained, block):
        raise InputError(
            f"model must be a tree fitted by ported or a block, not a {type(given).__name__}"
        )
    trained.trained_on()
    text = json_text({"format": FORMAT, "version": VERSION, "model": _entry(trained)})
    try:  # A setting may have been changed since training; no file is written that cannot be read.
        blocks_from(parse_json(text.encode()))
    except InputError as error:
        raise InputError(f"{type(trained).__name__} cannot be saved, as then {error}") from None
    return text + "\n"


def _entry(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple | range):
        return list(map(_entry, value))
    if isinstance(value, str | int | float | None):
        return value
    kind = type(value)
    if _KINDS.get(kind.__name__) is not kind:
        culprit = type(getattr(value, "estimator", value)).__name__
        raise InputError(f"{culprit} cannot be saved, since a model file holds no code; use pickle")
    settings = {name: getattr(value, name) for name in setting_names(kind) if name != "hooks"}
    if isinstance(value, clssr_tree):
        settings["fsgt"] = criterion_of(value.fsgt).name
    entry = {"block": kind.__name__, "settings": {k: _entry(v) for k, v in settings.items()}}
    if isinstance(value, block):
        entry |= {"booted": value._booted, "trained": value._input and _training(value)}
    return entry


def _training(trained: block) -> dict[str, Any]:
    raw = trained.trained_on()
    entry = {
        "nf": raw.nf,
        "fea_x": raw.fea_x if has_axis(raw) else None,
        "axis_prefix": raw._axis_prefix,
    }
    entry |= reading_of(raw) or {}
    entry |= {name: getattr(trained, name) for name in _ARRAYS if hasattr(trained, name)}
    if isinstance(trained, clssr_tree):
        entry["tree"] = parse_json(tree_json(trained.to_model()).encode())
    if isinstance(trained, aggr_bag):
        entry["members"] = [_entry(member.block) for member in trained.blocks]
    return entry


def blocks_from(document: dict[str, Any]) -> BlockModel:
    """Return the trained block that a parsed file describes."""
    format_version(document, VERSION)
    trained = _value(field_of(document, "model", dict), 0)
    require(isinstance(trained, block), "model must be a block")
    try:  # With no rows, every step still checks its settings and the number of its columns.
        trained.use(trained.trained_on().copy(classes=[]))
    except InputError as error:
        raise damaged(error) from None
    return BlockModel(trained)


def _value(entry: Any, depth: int) -> Any:
    require(depth <= _MOST_NESTING, "its blocks are nested too deeply")
    if isinstance(entry, list):
        return [_value(each, depth + 1) for each in entry]
    if not isinstance(entry, dict):
        return entry
    name = field_of(entry, "block", str)
    require(name in _KINDS, f"{name!r:.60} is no block that can be saved")
    settings = field_of(entry, "settings", dict)
    require(
        settings.keys() == set(setting_names(_KINDS[name])) - {"hooks"},
        f"{name} has other settings",
    )
    built: MatlabObject = _KINDS[name](**{k: _value(v, depth + 1) for k, v in settings.items()})
    if isinstance(built, block):
        built._booted = field_of(entry, "booted", bool)
        if (training := field_of(entry, "trained", dict, _NONE)) is not None:
            _restore(built, training, depth)
    return built


def _restore(built: block, entry: dict[str, Any], depth: int) -> None:
    width = field_of(entry, "nf", int)
    require(0 < width <= _MOST_COLUMNS, f"nf must be from 1 to {_MOST_COLUMNS:,}")
    built._input = irdata(np.empty((0, width)))
    built._input._axis_prefix = field_of(entry, "axis_prefix", str)
    reading = Reading.from_json({"class_level": entry.get("class_level")})
    built._input._class_level = tuple(reading.class_level)
    if field_of(entry, "fea_x", list, _NONE) is not None:
        built._input.fea_x = _array(entry, "fea_x", 1, width)
    for name, dimensions in _ARRAYS.items():
        if hasattr(built, name):
            setattr(built, name, _array(entry, name, dimensions, width))
    if isinstance(built, clssr_tree):
        model = model_from(field_of(entry, "tree", dict))
        require(len(model.columns) == width, "a tree has other columns than nf says")
        built.adopt(model)
    elif isinstance(built, aggr_bag):
        built.blocks = list(map(BagMember, _value(field_of(entry, "members", list), depth)))
        built.classlabels = built.member_labels()
    elif isinstance(built, block_cascade) and built.members():
        built.classlabels = built.members()[-1].classlabels


def _array(entry: dict[str, Any], name: str, dimensions: int, width: int) -> Array:
    cells = np.array(field_of(entry, name, list), object)
    require(
        cells.ndim == dimensions and len(cells) == width and cells.size,
        f"{name} must have an entry for each of {width} columns",
    )
    require(all(type(cell) in (int, float) for cell in cells.flat), f"{name} must hold numbers")
    return real_array(cells, name)
