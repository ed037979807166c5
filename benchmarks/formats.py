"""Reading R, ARFF, Parquet and Stata files, beside each format's usual reader."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import Workload

from ported import read_table


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield each work's name, ours, the peer's name and the peer. Files last until the next."""
    import rdata
    from scipy.io.arff import loadarff

    rows = 10_000 if quick else 100_000
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 10)).round(4)).add_prefix("x")
    table["kind"] = random.choice(["low", "mid", "top"], rows)
    heading = [f"@attribute {name} numeric" for name in table.columns[:-1]]
    heading = ["@relation r", *heading, "@attribute kind {low,mid,top}", "@data\n"]

    def write_arff(path: Path) -> None:
        path.write_text("\n".join(heading) + table.to_csv(header=False, index=False), newline="")

    with TemporaryDirectory() as folder:
        for suffix, write, peer, read in [
            ("arff", write_arff, "scipy.io.arff", loadarff),
            (
                "rds",
                partial(rdata.write_rds, data=table.astype({"kind": object})),
                "rdata.read_rds",
                rdata.read_rds,
            ),
            ("parquet", table.to_parquet, "pandas.read_parquet", pd.read_parquet),
            ("dta", partial(table.to_stata, write_index=False), "pandas.read_stata", pd.read_stata),
        ]:
            write(path := Path(folder, f"table.{suffix}"))
            name = f"read_table, .{suffix} with text, {rows:,} x 11"
            yield name, lambda _, path=path: read_table(path), peer, partial(read, path)
