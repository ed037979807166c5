"""A learner with a rule of its own: split only where a rank test finds that the classes differ.

The column is chosen before the cut, so one with many possible cuts has no advantage. Every run of
ported imports this module, so what is slow to import waits until a fit needs it.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ported import plugin
from ported.plugin import Array, InputError, Learner, Model, Parameter, Training


def kruskal_wallis(X: Array, classes: Array) -> tuple[Array, Array]:
    """Return each column's statistic H and its p-value. Ties share their mean rank."""
    from scipy.stats import chi2, rankdata

    ranks = rankdata(X, axis=0) - (len(X) + 1) / 2
    members = classes == np.unique(classes)[:, None]
    between = ((members @ ranks) ** 2 / members.sum(axis=1)[:, None]).sum(axis=0)
    total = (ranks**2).sum(axis=0)
    statistic = (len(X) - 1) * between / np.where(total > 0, total, 1)
    return statistic, chi2.sf(statistic, len(members) - 1)


def best_cut(values: Array, classes: Array, min_leaf: int) -> float | None:
    """Return the midpoint whose sides differ most by Pearson's χ², if any leaves enough rows."""
    order = np.argsort(values)
    values, size = values[order], np.arange(1, len(values))
    counts = np.cumsum(classes[order, None] == np.unique(classes), axis=0)
    left, right, rest = counts[:-1], counts[-1] - counts[:-1], len(values) - size
    score = ((left**2 / size[:, None] + right**2 / rest[:, None]) / counts[-1]).sum(axis=1)
    allowed = (values[:-1] < values[1:]) & (np.minimum(size, rest) >= min_leaf)
    if not allowed.any():
        return None
    below, above = values[np.where(allowed, score, -1).argmax() :][:2]
    return middle if (middle := below / 2 + above / 2) < above else below


class SignificanceTree(Learner):
    name = "SignificanceTree"
    help = "Splits only where a Kruskal-Wallis test finds that the classes differ."
    takes_weights = False
    parameters = (
        Parameter("alpha", "number", 0.05, "The level of each node's test.", least=0, most=1),
        Parameter("min_leaf", "integer", 3, "A leaf's fewest rows.", least=1, option="min-leaf"),
        Parameter("max_depth", "integer", None, "The depth limit.", least=1, option="max-depth"),
    )

    def fit(self, rows: Training, settings: Mapping[str, Any], hooks: Any = None) -> Model:
        if labelled := [rows.columns[place].name for place in rows.unordered_columns()]:
            raise InputError(f"{self.name} ranks values, and {labelled[0]!r} has no order")

        def split(X: Array, classes: Array) -> tuple[Array, int, float]:
            statistic, p = kruskal_wallis(X, classes)
            for column in np.argsort(-statistic, kind="stable"):
                if p[column] * X.shape[1] > settings["alpha"]:  # Bonferroni's correction.
                    break
                threshold = best_cut(X[:, column], classes, settings["min_leaf"])
                if threshold is not None:
                    return statistic, column + 1, threshold
            raise plugin.NoSplit("no column differs significantly")

        tree = plugin.grow_tree(rows, split, settings["max_depth"], hooks)
        return rows.model(self.name, tree, settings=dict(settings), midpoints=True)

    def text(self, model: Model) -> str:
        level = model.settings.get("alpha")
        return f"{super().text(model)}\nEvery split is significant at {level}."


def ported_learners() -> list[Learner]:
    return [SignificanceTree()]
