"""Reading new data as a model's training data were read."""

from typing import Any

import pandas as pd

from ported.files.options import Options
from ported.files.reading import Reading
from ported.files.source import FilePath
from ported.files.tables import read_with
from ported.files.trained import Trained


def read_for(
    path: FilePath, model: Any, variable: str | None = None, **options: Any
) -> pd.DataFrame:
    """Read a file's rows under the training names. The options are those of `read_table`.

    Each column that the model tests is read as the kind that it was in training, and so is the
    target, if it is there. A row of empty cells keeps its place.
    """
    reading = Reading.from_json(getattr(model, "reading", None))
    tested = {model.columns[j].name: model.columns[j] for j in model.tested_columns()}
    classes = tuple(getattr(model, "classes", ()))
    trained = Trained(model.columns, tested, model.by_position, model.target, classes, reading)
    given = Options(**options)
    options |= {"missing": (*given.missing, *reading.missing), "used": tuple(tested)}
    return read_with(path, variable, Options(**options, trained=trained))
