"""`TreeClassifier`."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import clone
from sklearn.utils import Bunch, Tags

from ported.sklearn.estimator import TreeEstimator
from ported.tree.pruning import weakest_links


class TreeClassifier(TreeEstimator):
    """An exact decision tree with any criterion, categorical columns, missing values and costs.

    Parameters
    ----------
    criterion : str or callable, default="Shannon"
        A name from `ported plugins`, or a function of `(p)`, `(left, right)` or `(X, classes)`.
    criterion_params : dict or sequence, default=None
        The criterion's parameters, such as `{"alpha": 2}`.
    max_depth, min_samples_leaf, min_samples_split, min_weight_fraction_leaf,
    min_impurity_decrease, max_features, random_state, max_leaf_nodes, class_weight, ccp_alpha
        As in `sklearn.tree.DecisionTreeClassifier`. Only `max_features` uses `random_state`.
    monotonic_cst : array or dict, default=None
        As there: 1, -1 or 0 for each column, for two classes. A dict gives them by column name.
    cost : DataFrame, dict of dicts or array, default=None
        The cost of each error; rows are the true classes. An array is in the order of `classes_`.
        Each leaf predicts the class of least expected cost. Splits and probabilities are unchanged.
    pruning : {"pessimistic", "chi2"}, default=None
        Prune as C4.5 does, or remove splits that a chi-square test finds insignificant.
    confidence : float, default=None
        The level of `pruning`; lower prunes more. None is 0.25 for pessimistic and 0.05 for chi2.
    hooks : list, default=None
        Tree-builder hooks for this estimator alone: objects, or registered names.
    n_jobs : int, default=None
        Threads, which never change the result. None is every core, up to `OMP_NUM_THREADS`.

    Attributes
    ----------
    classes_, n_classes_, n_features_in_, feature_names_in_, feature_importances_
        As in scikit-learn.
    model_ : ported.model.Model
        The tree as flat arrays, with its names.
    """

    learner = "TreeClassifier"

    def __init__(
        self,
        criterion: Any = "Shannon",
        criterion_params: Any = None,
        max_depth: int | None = None,
        min_samples_leaf: float = 1,
        *,
        min_samples_split: float = 2,
        min_weight_fraction_leaf: float = 0.0,
        min_impurity_decrease: float = 0.0,
        max_features: float | str | None = None,
        random_state: Any = None,
        max_leaf_nodes: int | None = None,
        monotonic_cst: Any = None,
        class_weight: Any = None,
        cost: Any = None,
        ccp_alpha: float = 0.0,
        pruning: str | None = None,
        confidence: float | None = None,
        hooks: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion = criterion
        self.criterion_params = criterion_params
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.min_samples_split = min_samples_split
        self.min_weight_fraction_leaf = min_weight_fraction_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.max_features = max_features
        self.random_state = random_state
        self.max_leaf_nodes = max_leaf_nodes
        self.monotonic_cst = monotonic_cst
        self.class_weight = class_weight
        self.cost = cost
        self.ccp_alpha = ccp_alpha
        self.pruning = pruning
        self.confidence = confidence
        self.hooks = hooks
        self.n_jobs = n_jobs

    def decision_path(self, X: Any) -> csr_matrix:
        """Return a sparse matrix, rows by nodes, with 1 where the row passes through the node."""
        nodes, tree = self.apply(X), self.model_.tree
        bounds = np.concatenate([[0], np.cumsum(tree.depth[nodes] + 1)])
        visited, places = np.empty(bounds[-1], np.int64), bounds[1:] - 1
        while len(nodes):
            visited[places] = nodes
            places, nodes = places[nodes > 0] - 1, tree.parent[nodes[nodes > 0]]
        return csr_matrix((np.ones_like(visited), visited, bounds), (len(bounds) - 1, len(tree)))

    def cost_complexity_pruning_path(
        self, X: Any, y: Any, sample_weight: Any = None, side: Any = None
    ) -> Bunch:
        """Return `ccp_alphas`, at which the pruned tree changes, and its leaves' `impurities`."""
        unpruned = clone(self).set_params(ccp_alpha=0.0, pruning=None)
        model = unpruned.fit(X, y, sample_weight, side).model_
        mass = model.tree.mass
        alphas, impurities = weakest_links(model.tree, model.impurities() * (mass / mass[0]))
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    def get_depth(self) -> int:
        """Return the depth of the deepest leaf."""
        return int(self.to_model().tree.depth.max())

    def get_n_leaves(self) -> int:
        """Return the number of leaves."""
        return int(self.to_model().tree.is_leaf.sum())

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
