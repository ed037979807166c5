"""Searching 120 settings in 5 folds, through each interface, beside `GridSearchCV`."""

from collections.abc import Iterator
from typing import Any

from inputs import table
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
from timing import Workload

from ported import workflow
from ported.sklearn import TreeClassifier, TreeSearchCV

GRID = {
    "max_depth": [2, 3, 4, 5, 6, 8, 10, 12],
    "min_samples_leaf": [1, 5, 20],
    "ccp_alpha": [0.0, 0.001, 0.003, 0.01, 0.03],
}


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield the searches. Each includes fitting the winner to all rows."""
    small = table(800, 10, 2)
    for scoring in ("accuracy", "roc_auc"):
        yield _estimators(small, scoring)
    if not quick:
        yield _estimators(table(5_000, 10, 3), "accuracy")
    frame = small.frame()

    def tune(_: int) -> object:
        return workflow.tune(workflow.assign_roles(frame, "y"), grid=GRID)

    yield f"workflow.tune, {small.name}", tune, *_peer(small, "accuracy")


def _estimators(data: Any, scoring: str) -> Workload:
    def ours(threads: int) -> object:
        search = TreeSearchCV(TreeClassifier(n_jobs=threads), GRID, scoring=scoring)
        return search.fit(data.X, data.y)

    return f"TreeSearchCV by {scoring}, {data.name}", ours, *_peer(data, scoring)


def _peer(data: Any, scoring: str) -> tuple[str, Any]:
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return "GridSearchCV", lambda: GridSearchCV(tree, GRID, scoring=scoring).fit(data.X, data.y)
