"""`TreeClassifier` beside scikit-learn's tree and rpart."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from inputs import Table, table
from peers import in_r
from sklearn.tree import DecisionTreeClassifier
from timing import Workload

from ported._base.checks import Array
from ported.sklearn import TreeClassifier


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield fits and predictions on every shape of table."""
    rows = 20_000 if quick else 100_000
    for shape in [(150, 4, 3), (1_500, 12), (3_000, 300), (rows, 20), (10 * rows, 20)]:
        yield fitting(table(*shape))
        yield predicting(table(*shape))
    yield fitting(table(rows // 4, 20, 50))
    for kind in ("categorical", "weighted", "missing"):
        yield fitting(table(rows, 20, 2, kind))
    plain = table(rows, 20)
    yield fitting(plain, "gini")
    yield predicting(plain, 5)
    for criterion in ("Shannon", "gain_ratio", "fsgt_fisher", in_numpy):
        yield fitting(plain, criterion, 5)

    if rpart := in_r("rpart"):
        limits = "cp = -1, minsplit = 2, xval = 0, maxsurrogate = 0, maxcompete = 0"
        for rows_by_columns, depth in [((3_000, 300), 10), ((rows, 20), 5), ((rows, 20), 10)]:
            data = table(*rows_by_columns)
            call = f"rpart(y ~ ., data, parms = list(split = 'information'), maxdepth = {depth}"
            peer = partial(rpart, data, f"{call}, {limits})")
            yield *fitting(data, depth=depth)[:2], "rpart", peer


def in_numpy(p: Array) -> Array:
    """A criterion as a user would write it."""
    return (p * (1 - p)).sum(axis=1)


def scikit_learn(data: Table, depth: int | None, criterion: str = "entropy", **more: Any) -> Any:
    """Fit the usual peer."""
    tree = DecisionTreeClassifier(criterion=criterion, max_depth=depth, random_state=0, **more)
    return tree.fit(data.codes, data.y, data.weights)


def fitting(
    data: Table, criterion: Any = "Shannon", depth: int | None = None, **more: Any
) -> Workload:
    """Return one fit beside the usual peer's. Both get the further settings."""
    label = getattr(criterion, "name", getattr(criterion, "__name__", criterion))
    notes = ["fit", data.name, label * (label != "Shannon"), depth and f"depth {depth}"]
    notes += [f"{name} {value}" for name, value in more.items()]

    def ours(threads: int) -> TreeClassifier:
        tree = TreeClassifier(criterion, max_depth=depth, n_jobs=threads, random_state=0, **more)
        return tree.fit(data.X, data.y, data.weights)

    peer = partial(scikit_learn, data, depth, "gini" if criterion == "gini" else "entropy", **more)
    return ", ".join(filter(None, notes)), ours, "scikit-learn", peer


def predicting(data: Table, depth: int | None = None) -> Workload:
    """Predict every row with trees fitted to at most 100,000."""
    known = replace(data, codes=data.codes[:100_000], y=data.y[:100_000])
    ours = TreeClassifier(max_depth=depth).fit(known.codes, known.y)
    peer = partial(scikit_learn(known, depth).predict, data.codes)

    def predict(threads: int) -> Array:
        ours.n_jobs = threads
        return ours.predict(data.codes)

    return fitting(data, depth=depth)[0].replace("fit", "predict"), predict, "scikit-learn", peer
