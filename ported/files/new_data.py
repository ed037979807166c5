"""Reading new data as a model's training data were read."""

import re
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported.files.options import Options
from ported.files.source import FilePath
from ported.files.tables import read_with
from ported.files.trained import Trained


def read_for(
    path: FilePath, model: Any, variable: str | None = None, **options: Any
) -> pd.DataFrame:
    """Read a file's rows under the training names. The options are those of `read_table`."""
    names = [column.name for column in model.columns]
    tested = [model.columns[place] for place in model.tested_columns()]
    is_nameless = model.by_position or all(re.fullmatch(r"V\d+", name) for name in names)
    options["text_columns"] = [each.name for each in tested if str in map(type, each.levels or ())]
    used = None if is_nameless else tuple(each.name for each in tested)
    table = read_with(path, variable, Options(**options, used=used, trained=Trained(tuple(names))))
    if not is_nameless or set(names) <= set(table.columns):
        return table
    if not model.by_position and any(name != f"V{i}" for i, name in enumerate(table.columns, 1)):
        return table
    known = [table.attrs.get("target"), *table.attrs["annotations"]]
    features = table.drop(columns=known, errors="ignore")
    if features.shape[1] != len(names):
        raise InputError(f"the tree's {len(names)} columns are matched by position")
    return features.set_axis(names, axis=1)
