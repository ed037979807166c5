"""The calls of IRootLab's blocks around the tree, run on the port."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ported import irootlab
from ported._base.bundled import BUNDLED
from ported._base.plain import plain
from ported.verify.call import Answer, Args, FixtureCall, FixtureError, Original
from ported.verify.calls import (
    irootlab_workflow_cases as cases,
    irootlab_workflow_causes as causes,
)
from ported.verify.plain_values import labels, numbers

_FIELDS = ("X", "classes", "classlabels", "groupcodes", "fea_x", "obsnames")
_TEXT_FIELDS = ("classlabels", "groupcodes", "obsnames")
_STAND_INS = (
    "RandStream, randperm and crossvalind (every case with an sgs or a rater) and sgolay (every "
    "case with pre_diff_sg) are ported's stand-ins for MATLAB's, and fcon_pca's loadings were "
    "given the port's signs. No value here comes from MATLAB."
)
_MATRICES = {
    "sum": (0, 1, 0),
    "shares": (0, 2, 0),
    "mean": (1, 3, 1),
    "mean_of_all": (1, 3, 0),
    "std": (1, 4, 1),
}
"""The arguments of `get_C` for each key."""


def blocks(blocks: Any, use: Any, train: Any = None) -> Answer:
    data, training, step = _set(use), None if train is None else _set(train), None
    for entry in _entries(blocks):
        step, apply = _step(entry, training)
        data = apply(data)
        if training is not None and entry is not blocks[-1]:
            training = apply(training)
    results = _fields(data)
    for name in ("L", "means", "stds"):
        if hasattr(step, name):
            results[name] = getattr(step, name)
    if isinstance(step, irootlab.aggr_bag):
        results["members"] = [member.block.classlabels for member in step.blocks]
    return results


def sgs(sgs: Any, data: Any, parts: bool = False) -> Answer:
    whole = _set(data)
    results = {"obsidxs": built_object(sgs, "get_obsidxs").get_obsidxs(whole)}
    if parts:
        results["parts"] = [
            [_fields(part, ("classes", "classlabels")) for part in bites]
            for bites in whole.split_map(results["obsidxs"])
        ]
    return results


def estlog(log: Any, est: Any, ds_test: Any) -> Answer:
    if len(_entries(est)) != len(_entries(ds_test)):
        raise FixtureError("est and ds_test must be lists of one length")
    filled = built_object(log, "record").allocate(len(est))
    for decided, reference in zip(est, ds_test, strict=True):
        filled = filled.record({"est": _set(decided), "ds_test": _set(reference)})
    return _log(filled)


def rater(rater: Any, data: Any, test: Any = None, prepare: Any = None) -> Answer:
    sets = [_set(each) for each in (data, test) if each is not None]
    for entry in _entries(prepare or []):
        sets = list(map(_step(entry, None)[1], sets))
    return _log(built_object(rater, "clssr").use(sets))


def _fields_in(path: Path) -> Args:
    """Return the set in one of IRootLab's files, as a fixture would write it."""
    return plain(_fields(irootlab.read_irdata(path)))


def _entries(value: Any) -> list[Args]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise FixtureError(f"expected a list of maps, not {value!r:.60}")
    return value


def _step(entry: Args, training: Any) -> tuple[Any, Callable[[Any], Any]]:
    """Return an entry's trained block, if it is one, and the function that applies it."""
    name = entry.get("block")
    if name in ("map_rows", "select_features", "data_select_hierarchy"):
        function = getattr(irootlab.irdata, name, irootlab.data_select_hierarchy)
        return None, partial(function, **entry.get("settings") or {})
    step = built_object(entry, "boot").boot()
    step = step if training is None else step.train(training)
    return step, step.use


def built_object(entry: Any, member: str = "__init__") -> Any:
    """Build `{block, settings}`, which must have this member."""
    name = entry.get("block") if isinstance(entry, dict) else None
    kind: Any = getattr(irootlab, str(name)) if name in dir(irootlab) else None
    if not isinstance(kind, type) or not hasattr(kind, member):
        raise FixtureError(f"{entry!r:.60} is no ported object that fits here")
    if entry.keys() - {"block", "settings"} or not isinstance(entry.get("settings") or {}, dict):
        raise FixtureError(f"{name} must be written as {{block, settings}}")
    return kind(**{key: _setting(value) for key, value in (entry.get("settings") or {}).items()})


def _setting(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_setting, value))
    return built_object(value) if isinstance(value, dict) else value


def _set(fields: Any) -> Any:
    if not isinstance(fields, dict) or fields.keys() - set(_FIELDS):
        raise FixtureError(f"a data set must be a map with some of {', '.join(_FIELDS)}")
    return irootlab.irdata(
        **{
            name: labels(value) if name in _TEXT_FIELDS else numbers(value)
            for name, value in fields.items()
            if value is not None
        }
    )


def _fields(data: Any, names: tuple[str, ...] = _FIELDS) -> Answer:
    values = {name: getattr(data, name) for name in names}
    return {
        name: value if name == "X" or (value is not None and len(value)) else None
        for name, value in values.items()
    }


def _log(log: Any) -> Answer:
    return {
        "testlabels": log.testlabels,
        "estlabels": log.estlabels,
        "hits": np.moveaxis(log.hits, 2, 0),
        **{key: log.get_C(None, *arguments) for key, arguments in _MATRICES.items()},
        "rate": log.get_rate(),
        "rates": log.get_rates(),
    }


def _call(run: Callable[..., Answer], generate: Callable[..., Args]) -> FixtureCall:
    function = f"irootlab_{run.__name__}"
    file = BUNDLED / "drivers" / "irootlab" / f"{function}.m"
    return FixtureCall(
        f"irootlab.{run.__name__}",
        run,
        Original("matlab", function, file=file, package="IRootLab", stand_ins=_STAND_INS),
        generate,
        partial(causes.explain, run),
        tolerance=causes.tolerance,
        read_file=_fields_in,
    )


CALLS = [
    _call(blocks, cases.blocks),
    _call(sgs, cases.sgs),
    _call(estlog, cases.estlog),
    _call(rater, cases.rater),
]
