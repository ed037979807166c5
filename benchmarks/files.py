"""Reading and writing tables, beside pandas and each format's parser."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from timing import Workload

from ported import read_table
from ported.files.spreadsheet import csv_text


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield each work's name, ours, the peer's name and the peer. Files last until the next."""
    import rdata
    from scipy.io import loadmat, savemat

    rows = 100_000 if quick else 1_000_000
    short, exact = _table(rows, 4, decimals=3), _table(rows, 20)
    gappy = short.mask(np.random.default_rng(1).random(short.shape) < 0.05)
    r_style = {"sep": ";", "decimal": ","}
    with TemporaryDirectory() as folder:
        csv, mat, rds = (Path(folder, f"table.{suffix}") for suffix in ("csv", "mat", "rds"))

        def reading(name: str, table: pd.DataFrame, index: bool = False, **style: Any) -> Workload:
            table.to_csv(csv, index=index, **style)
            return _reading(name, table, csv, "pandas.read_csv", partial(pd.read_csv, **style))

        yield reading("CSV", _table(150, 4, decimals=1))
        yield reading("CSV", _table(3_000, 300, decimals=6))
        yield reading("CSV", _table(100, 6_000 if quick else 60_000, decimals=3))
        yield reading("CSV", short)
        yield reading("CSV sorted by class", short.sort_values("class"))
        yield reading("CSV with missing values", gappy)
        yield reading("CSV with row names and decimal commas", short, index=True, **r_style)
        yield reading("CSV with ids", short.assign(id="case " + short.index.astype(str)))
        days = pd.to_datetime(np.arange(rows) % 9000, unit="D")
        yield reading("CSV with dates", short.assign(day=days))
        yield reading("CSV with month-first dates", short.assign(day=days.strftime("%m/%d/%Y")))
        yield reading("CSV of 17-digit numbers", exact)

        savemat(mat, {"X": exact.iloc[:, :-1].to_numpy(), "y": exact["class"].cat.codes.to_numpy()})
        yield _reading("MAT", exact, mat, "scipy.io.loadmat", loadmat)
        rdata.write_rds(rds, short)
        yield _reading("RDS", short, rds, "rdata.read_rds", rdata.read_rds)

    to_csv = partial(short.to_csv, index=False)
    yield f"csv_text, {rows:,} x 5", lambda _: csv_text(short), "DataFrame.to_csv", to_csv


def _reading(
    name: str, table: pd.DataFrame, path: Path, peer: str, read: Callable[[Path], object]
) -> Workload:
    rows, columns = table.shape
    name = f"read_table, {name}, {rows:,} x {columns:,}"
    return name, lambda _: read_table(path), peer, partial(read, path)


def _table(rows: int, features: int, decimals: int | None = None) -> pd.DataFrame:
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, features))
    table = pd.DataFrame(X if decimals is None else X.round(decimals)).add_prefix("x")
    table["class"] = pd.Categorical.from_codes(random.integers(3, size=rows), ["low", "mid", "top"])
    return table
