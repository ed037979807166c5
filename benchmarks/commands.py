"""Whole commands, each in a new process."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from aib import zipf_counts
from inputs import table
from timing import Workload

_IRIS = Path(__file__).parents[1] / "examples" / "iris.csv"
_SCRIPT = """
import pandas, sklearn.tree
X = pandas.read_csv("tall.csv")
y = X.pop("y")
print(sklearn.tree.export_text(sklearn.tree.DecisionTreeClassifier(
    criterion="entropy", max_depth=10).fit(X, y)))
"""


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield each command, mostly beside the time that importing scikit-learn's trees takes."""
    with TemporaryDirectory() as folder:

        def python(*words: str, cache: bool = True) -> None:
            with TemporaryDirectory() as empty:
                env = os.environ | ({} if cache else {"NUMBA_CACHE_DIR": empty})
                command = [sys.executable, *words]
                subprocess.run(command, cwd=folder, env=env, capture_output=True, check=True)

        def ported(line: str, cache: bool = True) -> Callable[[int], None]:
            return lambda _: python("-m", "ported", *line.split(), cache=cache)

        Path(folder, "iris.csv").write_bytes(_IRIS.read_bytes())
        pd.DataFrame(zipf_counts(5, 200), list("abcde")).add_prefix("w").to_csv(f"{folder}/w.csv")
        ported("fit iris.csv -o iris.json")(1)
        importing = "import sklearn.tree", partial(python, "-c", "import sklearn.tree")
        for line in (
            "--help",
            "fit iris.csv",
            "fit iris.csv --like ImbTreeEntropy",
            "fit iris.csv --like clssr_tree",
            "predict iris.json iris.csv",
            "show iris.json",
            "aib w.csv --cut 5",
            "plugins",
            "verify",
        ):
            yield f"ported {line}", ported(line), *importing
        yield "ported fit iris.csv, compiling", ported("fit iris.csv", cache=False), *importing
        yield "ported verify, compiling", ported("verify", cache=False), *importing

        tall = table(20_000 if quick else 200_000, 20)
        tall.frame().round(4).to_csv(Path(folder, "tall.csv"), index=False)
        script = "pandas and scikit-learn", partial(python, "-c", _SCRIPT)
        yield f"ported fit, {tall.name}, depth 10", ported("fit tall.csv --max-depth 10"), *script
