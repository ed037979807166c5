"""The two mirrored learners as estimators, for cross-validation with the originals' exact trees."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Self

import numpy as np

from ported._base.checks import non_negative_array
from ported._base.errors import InputError
from ported.learning.learner import find_learner
from ported.learning.training import Training
from ported.sklearn.estimator import TreeEstimator

_MOST_REPEATS = 1000


class _MirrorClassifier(TreeEstimator):
    @property
    def tree_(self) -> Any:
        """The fitted tree, as the original's own call returns it."""
        return find_learner(self.learner).python(replace(self.to_model(), estimator_classes=None))


class ImbTreeClassifier(_MirrorClassifier):
    """`ImbTreeEntropy` as an estimator. The parameters are R's, and `tree_` is the fitted tree.

    Without a categorical `y`, the levels are the sorted classes.
    """

    learner = "ImbTreeEntropy"

    def __init__(
        self,
        depth: int = 5,
        min_obs: int = 5,
        type: Any = "Shannon",
        entropy_par: Any = None,
        cp: float = 0,
        n_cores: int = 1,
        cost: Any = None,
        class_th: str = "equal",
        overfit: str = "leafcut",
        cf: float = 0.25,
        hooks: Any = None,
    ) -> None:
        self.depth = depth
        self.min_obs = min_obs
        self.type = type
        self.entropy_par = entropy_par
        self.cp = cp
        self.n_cores = n_cores
        self.cost = cost
        self.class_th = class_th
        self.overfit = overfit
        self.cf = cf
        self.hooks = hooks

    def learner_rows(self, rows: Training) -> Training:
        """Turn any weights into what R takes: none below 1, and none at all beside costs."""
        if rows.weights is None:
            return rows
        weights = non_negative_array(rows.weights, "sample_weight")
        rows = replace(rows, weights=None)
        if weights.shape != rows.target.codes.shape or not weights.any():
            raise InputError("sample_weight must have a weight for each row, and not all zero")
        if self.cost is None:
            kept = weights.nonzero()[0]
            rows = replace(rows, weights=weights / min(1, weights[kept].min()))
        elif (weights % 1).any() or weights.mean() > _MOST_REPEATS:
            raise InputError(
                "beside cost, sample_weight repeats rows, so it must be whole numbers "
                f"with a mean of at most {_MOST_REPEATS:,}"
            )
        else:
            kept = np.arange(len(weights)).repeat(weights.astype(np.int64))
        return replace(rows.take(kept), row_numbers=kept)


class IRootLabClassifier(_MirrorClassifier):
    """`clssr_tree` as an estimator. The parameters are MATLAB's, and `tree_` is the trained tree.

    Two criteria depend on how classes are numbered. It numbers the classes that occur from 0, as
    `map_rows` does in a fold: by a categorical `y`'s levels, or else in sorted order.
    """

    learner = "clssr_tree"

    def __init__(
        self,
        fsgt: Any = "fsgt_infgain",
        pruningtype: int = 1,
        no_levels_max: int = 5,
        chi2threshold: float = 3,
        hooks: Any = None,
    ) -> None:
        self.fsgt = fsgt
        self.pruningtype = pruningtype
        self.no_levels_max = no_levels_max
        self.chi2threshold = chi2threshold
        self.hooks = hooks

    def fit(self, X: Any, y: Any, *, side: Any = None) -> Self:  # type: ignore[override]
        """Train the tree that `clssr_tree` gives for these rows. It takes no weights."""
        return super().fit(X, y, side=side)
