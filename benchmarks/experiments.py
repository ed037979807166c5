"""The steps around a fit: R's random numbers, caret's folds and scores, and tuned thresholds."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from inputs import table
from peers import in_r
from sklearn import metrics
from timing import Workload

from ported import imbtree, r, scores


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield each step beside scikit-learn or, where it is installed, beside R."""
    rows = 100_000 if quick else 1_000_000
    yield _scores(rows)
    yield from _beside_caret(rows)
    if in_package := in_r("ImbTreeEntropy"):
        data = table(214, 9, 6)
        frame, cost = data.frame(), pd.DataFrame(np.abs(np.subtract.outer(range(6), range(6))))
        fit = partial(imbtree.ImbTreeEntropy, "y", frame.columns[:-1], frame, class_th="tuned")
        call = (
            "ImbTreeEntropy('y', features, data, class_th = 'tuned', "
            "cost = abs(outer(setNames(0:5, 0:5), setNames(0:5, 0:5), '-')))"
        )
        name = f"Tuned thresholds, {data.name}"
        yield name, lambda _: fit(cost=cost), "R", partial(in_package, data, call)


def _scores(rows: int) -> Workload:
    chance = np.random.default_rng(0)
    p = chance.dirichlet(np.ones(3), 200)[chance.integers(200, size=rows)]
    actual, predicted = chance.integers(3, size=rows), p.argmax(axis=1)

    def peer() -> None:
        metrics.cohen_kappa_score(actual, predicted)
        metrics.precision_recall_fscore_support(actual, predicted)
        metrics.roc_auc_score(actual, p, multi_class="ovr")

    def ours(_: int) -> object:
        return scores.score_codes("abc", actual, predicted, p)

    return f"Scores of 200 leaves, {rows:,} rows", ours, "scikit-learn", peer


def _beside_caret(rows: int) -> Iterator[Workload]:
    if not (caret := in_r("caret")):
        return
    data = table(rows, 3, 3)
    y = pd.Categorical(data.y)
    calls: dict[str, Any] = {
        "sample(nrow(data))": lambda _: r.set_seed(1).sample(rows),
        "createFolds(data$y)": lambda _: r.createFolds(y, rng=r.set_seed(1)),
        "createDataPartition(data$y)": lambda _: r.createDataPartition(y, rng=r.set_seed(1)),
        "confusionMatrix(rev(data$y), data$y)": lambda _: r.confusionMatrix(y[::-1], y),
    }
    for call, ours in calls.items():
        yield f"{call.partition('(')[0]}, {rows:,} rows", ours, "R", partial(caret, data, call)
