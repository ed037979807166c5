"""The two mirrored learners as estimators, for cross-validation with the originals' exact trees."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Self

from ported.learning.learner import find_learner
from ported.sklearn.estimator import TreeEstimator


class _MirrorClassifier(TreeEstimator):
    @property
    def tree_(self) -> Any:
        """The fitted tree, as the original's own call returns it."""
        return find_learner(self.learner).python(replace(self.to_model(), estimator_classes=None))


class ImbTreeClassifier(_MirrorClassifier):
    """`ImbTreeEntropy` as an estimator. The parameters are R's, and `tree_` is the fitted tree.

    `sample_weight` is R's `weights`. Without a categorical `y`, the levels are the sorted classes.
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


class IRootLabClassifier(_MirrorClassifier):
    """`clssr_tree` as an estimator. The parameters are MATLAB's, and `tree_` is the trained tree.

    Two criteria depend on how classes are numbered. Whole numbers from 0 in `y` are taken as
    IRootLab's `classes`; a categorical `y` gives its levels' order, and other labels are sorted.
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

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        """Train the tree that `clssr_tree` gives for these rows. It takes no weights."""
        return super().fit(X, y)
