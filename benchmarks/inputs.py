"""Seeded tables of every shape that is timed."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from ported._base.checks import Array


@dataclass(frozen=True)
class Table:
    """Rows to learn from. `codes` is X for peers, with numbers in place of levels."""

    name: str
    X: Any
    codes: Array
    y: Array
    weights: Array | None

    def frame(self) -> pd.DataFrame:
        """Return the features, and the classes as the factor y."""
        return pd.DataFrame(self.X).add_prefix("x").assign(y=pd.Categorical(self.y))


@lru_cache(maxsize=1)
def table(rows: int, columns: int, classes: int = 2, kind: str = "") -> Table:
    """Return overlapping clusters with 5% of noise in the classes, so that trees grow large."""
    informative = min(columns, 10)
    X, y = make_classification(
        rows,
        columns,
        n_informative=informative,
        n_redundant=0,
        n_classes=classes,
        flip_y=0.05,
        random_state=rows + columns,
    )
    chance, shown, weights = np.random.default_rng(0), None, None
    if kind == "tied":
        X = X.round()
    elif kind == "weighted":
        weights = chance.uniform(1, 3, rows)
    elif kind == "missing":
        X[chance.random(X.shape) < 0.1] = np.nan
    elif kind == "categorical":
        places = X[:, ::4].argsort(axis=0).argsort(axis=0) * 1000 // rows
        X[:, ::4] = chance.permutation(1000)[places]
        shown = pd.DataFrame(X).astype(dict.fromkeys(range(0, columns, 4), "category"))
    notes = [f"{rows:,} x {columns}", f"{classes} classes" * (classes > 2), kind]
    return Table(", ".join(filter(None, notes)), X if shown is None else shown, X, y, weights)
