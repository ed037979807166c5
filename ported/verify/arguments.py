"""A case's arguments, with the datasets and data files that they refer to filled in."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from ported._base.errors import InputError, unknown_name
from ported.verify.call import Args, FixtureCall, FixtureError
from ported.verify.functions import Port
from ported.verify.notation import value_of, written
from ported.verify.plain_values import data_frame

_FILE_OPTIONS = ("file", "variable", "column", "columns", "as")
# As R, MATLAB and Python spell them. To YAML they are text.
_NUMBER_WORDS = {"NA": None, "NaN": math.nan, "nan": math.nan} | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("Inf", "inf")
}


def by_key(args: Any) -> Args:
    """Return `args` as a map. The keys of arguments without names are their positions."""
    if isinstance(args, list | tuple):
        return {str(position): value for position, value in enumerate(args, 1)}
    return dict(args)


class References:
    """What the arguments in one fixture file may refer to. Each data file is read once."""

    def __init__(self, datasets: dict[str, Any], folder: Path) -> None:
        self.datasets, self.folder = datasets, folder
        self.files: dict[str, Any] = {}

    def filled(self, args: Any, call: FixtureCall) -> Args:
        return {key: self._value(value, call) for key, value in by_key(args).items()}

    def _value(self, value: Any, call: FixtureCall) -> Any:
        if isinstance(value, list) and value and all(map(_is_reference, value)):
            return [self._value(item, call) for item in value]
        if isinstance(value, dict) and list(value) == ["dataset"]:
            name = str(value["dataset"])
            if name not in self.datasets:
                raise unknown_name("dataset", name, self.datasets)
            value = self.datasets[name]
        if isinstance(call.run, Port):
            return self._read(value) if is_file(value) else _in_typed_form(_as_meant(value))
        if call.read_file and is_file(value) and len(value) == 1:
            if Path(value["file"]).name != value["file"]:
                raise FixtureError(f"the file {value['file']} must lie beside the fixture")
            return call.read_file(self.folder / value["file"])
        return value

    def _read(self, reference: Args) -> Any:
        for option in reference.keys() - _FILE_OPTIONS:
            raise unknown_name("option of `file`", option, _FILE_OPTIONS)
        key = repr(reference)
        if key not in self.files:
            self.files[key] = written(value_of(self._content(reference), reference["file"]))
        return self.files[key]

    def _content(self, reference: Args) -> Any:
        from ported.files.tables import read_table

        frame = read_table(self.folder / reference["file"], reference.get("variable"))
        for name in frame.attrs.get("text_columns", ()):  # The file gave them no levels.
            frame[name] = frame[name].astype(object)
        chosen = reference.get("columns", reference.get("column", list(frame)))
        names = list(map(str, chosen if isinstance(chosen, list) else [chosen]))
        for name in set(names).difference(frame):
            raise unknown_name(f"column of {reference['file']}", name, frame)
        if "as" not in reference:
            return frame[names[0]] if "column" in reference else frame[names]
        if reference["as"] != "matrix":
            raise InputError(f"`as` can only be matrix, not {reference['as']!r}")
        for name in names:
            if frame[name].dtype.kind not in "biuf":
                raise InputError(f"column {name!r} is not numeric; choose the `columns`")
        return frame[names].astype(np.float64).astype(object).where(frame.notna(), None).to_numpy()


def as_data(argument: Any, place: str) -> Any:
    """Return an argument that may hold Python's objects as a fixture writes it."""
    return argument if is_file(argument) else written(value_of(_in_typed_form(argument), place))


def is_file(value: Any) -> bool:
    """Tell whether an argument refers to a data file."""
    return isinstance(value, dict) and isinstance(value.get("file"), str)


def _is_reference(value: Any) -> bool:
    return isinstance(value, dict) and list(value) in (["dataset"], ["file"])


def _as_meant(value: Any) -> Any:
    """Read NA, NaN and Inf among numbers. A list that really mixes the two is a `$list`."""
    if isinstance(value, dict) and not any(key.startswith("$") for key in value):
        return {key: _as_meant(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    cells = np.array(value, object)
    others = set(map(type, cells.flat)) - {str, type(None)}
    words = {cell for cell in cells.flat if type(cell) is str}
    if words and words <= _NUMBER_WORDS.keys() and others and others <= {int, float, bool}:
        return np.frompyfunc(lambda cell: _NUMBER_WORDS.get(cell, cell), 1, 1)(cells).tolist()
    return value


def _in_typed_form(value: Any) -> Any:
    """Read a table or a cost that is written as for ported's own calls."""
    if not isinstance(value, dict) or not isinstance(value.get("columns"), list):
        return value
    if value.keys() == {"rows", "columns", "values"}:
        return {"$double": value["values"], "names": [value["rows"], value["columns"]]}
    if list(value) == ["columns"] and all(isinstance(each, dict) for each in value["columns"]):
        return written(value_of(data_frame(value), "the table"))
    return value
