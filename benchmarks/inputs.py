"""Seeded tables of every shape that is timed."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import make_classification

from ported._base.checks import Array


@dataclass(frozen=True)
class Table:
    """Rows to learn from. `codes` is X for peers, with numbers in place of levels."""

    name: str
    X: Any
    codes: Any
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
        n_clusters_per_class=2 if classes <= 100 else 1,
        flip_y=0.05,
        random_state=rows + columns,
    )
    chance, shown, weights = np.random.default_rng(0), None, None
    if kind == "tied":
        X = X.round()
    elif kind == "tied, weighted":
        X, weights = X.round(), chance.uniform(1, 3, rows)
    elif kind == "mixed":
        X[:, 1:] = X[:, 1:].round()
    elif kind == "binary":
        X = (X > 0).astype(float)
    elif kind == "uneven weights":
        weights = 10 ** chance.uniform(-6, 6, rows)
    elif kind == "weighted":
        weights = chance.uniform(1, 3, rows)
    elif kind == "missing":
        X[chance.random(X.shape) < 0.1] = np.nan
    elif kind == "categorical":
        places = X[:, ::4].argsort(axis=0).argsort(axis=0) * 1000 // rows
        X[:, ::4] = chance.permutation(1000)[places]
        shown = pd.DataFrame(X).astype(dict.fromkeys(range(0, columns, 4), "category"))
    notes = [f"{rows:,} x {columns:,}", f"{classes} classes" * (classes > 2), kind]
    return Table(", ".join(filter(None, notes)), X if shown is None else shown, X, y, weights)


def counts(rows: int, columns: int, density: float) -> Table:
    """Return sparse counts, as of words in documents. Every column bears a little on the class."""
    chance = np.random.default_rng(rows)
    X = sparse.random_array((rows, columns), density=density, format="csr", rng=chance)
    X.data = 1.0 + chance.poisson(0.5, X.nnz)
    y = (X @ chance.normal(size=columns) + chance.normal(size=rows) > 0).astype(int)
    return Table(f"{rows:,} x {columns:,}, {density:.1%} not zero", X, X, y, None)
