"""`TreeClassifier` on the tables and criteria that presorting and screening alone do not suit."""

from collections.abc import Iterator

from inputs import counts, table
from timing import Workload
from trees import fitting, in_numpy, predicting

from ported.plugin import Impurity


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield fits beside scikit-learn's tree."""
    rows = 20_000 if quick else 100_000
    yield fitting(smallest := counts(2_500, 3_000, 0.004))
    yield predicting(smallest, None)
    yield fitting(counts(6_000, 10_000, 0.004), depth=20 if quick else None)
    yield fitting(largest := counts(rows, 50_000, 0.001), depth=5)
    yield predicting(largest, 5)
    for kind in ("tied", "binary"):
        for depth in (10, None):
            yield fitting(table(rows, 20, 2, kind), depth=depth)
    yield fitting(table(rows // 2, 100, 2, "binary"))
    yield fitting(table(rows, 20, 2, "mixed"))
    yield fitting(table(rows, 20, 2, "tied, weighted"))
    for criterion in ("twoing", "hellinger", Impurity("in_numpy, concave", in_numpy, concave=True)):
        for depth in (5, None):
            yield fitting(table(rows, 20), criterion, depth)
    yield fitting(table(4_000, 10, 400, "uneven weights"), "gini")
    yield fitting(table(200, 50_000), max_features="sqrt")
