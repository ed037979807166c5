"""`TreeClassifier`."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Bunch, Tags
from sklearn.utils.validation import check_is_fitted

from ported._base.checks import Array
from ported._base.threads import thread_count
from ported.learner.fitting import fit_model
from ported.learner.settings import Settings
from ported.model.model import Model
from ported.model.routing import find_leaves
from ported.sklearn.inputs import class_codes, prediction_matrix, target_name, training_matrix
from ported.tree.pruning import weakest_links


class TreeClassifier(ClassifierMixin, BaseEstimator):
    """An exact decision tree with any criterion, categorical columns, missing values and costs.

    Parameters
    ----------
    criterion : str or callable, default="Shannon"
        A name from `ported plugins`, or a function of `(p)`, `(left, right)` or `(X, classes)`.
    criterion_params : dict or sequence, default=None
        The criterion's parameters, such as `{"alpha": 2}`.
    max_depth, min_samples_leaf, min_samples_split, min_weight_fraction_leaf,
    min_impurity_decrease, max_features, random_state, class_weight, ccp_alpha
        As in `sklearn.tree.DecisionTreeClassifier`. Only `max_features` uses `random_state`.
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
    model_ : ported.model.model.Model
        The tree as flat arrays, with its names.
    """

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
        self.class_weight = class_weight
        self.cost = cost
        self.ccp_alpha = ccp_alpha
        self.pruning = pruning
        self.confidence = confidence
        self.hooks = hooks
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the tree. X may have NaN, and as a data frame text and categorical columns."""
        values, columns = training_matrix(self, X)
        classes, codes = class_codes(y, len(values))
        settings = Settings(**{name: getattr(self, name) for name in Settings.__dataclass_fields__})
        self.model_ = fit_model(
            settings,
            values,
            columns,
            codes,
            classes.tolist(),
            sample_weight,
            target=target_name(y),
            by_position=not hasattr(self, "feature_names_in_"),
        )
        self.classes_, self.n_classes_ = classes, len(classes)
        return self

    def apply(self, X: Any) -> Array:
        """Return the index of each row's leaf. Nodes are numbered in pre-order, from 0."""
        model = self.to_model()
        return find_leaves(model.tree, prediction_matrix(self, X, model), thread_count(self.n_jobs))

    def predict(self, X: Any) -> Array:
        """Return each row's most probable class or, with `cost`, its cheapest."""
        leaves = self.apply(X)
        return self.classes_.take(self.model_.labels.take(leaves))

    def predict_proba(self, X: Any) -> Array:
        """Return the classes' shares of the weight in each row's leaf."""
        leaves = self.apply(X)
        return self.model_.probabilities.take(leaves, axis=0)

    def predict_log_proba(self, X: Any) -> Array:
        """Return the logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def decision_path(self, X: Any) -> csr_matrix:
        """Return a sparse matrix, rows by nodes, with 1 where the row passes through the node."""
        nodes, tree = self.apply(X), self.model_.tree
        bounds = np.concatenate([[0], np.cumsum(tree.depth[nodes] + 1)])
        visited, places = np.empty(bounds[-1], np.int64), bounds[1:] - 1
        while len(nodes):
            visited[places] = nodes
            places, nodes = places[nodes > 0] - 1, tree.parent[nodes[nodes > 0]]
        return csr_matrix((np.ones_like(visited), visited, bounds), (len(bounds) - 1, len(tree)))

    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Bunch:
        """Return `ccp_alphas`, at which the pruned tree changes, and its leaves' `impurities`."""
        unpruned = clone(self).set_params(ccp_alpha=0.0, pruning=None)
        model = unpruned.fit(X, y, sample_weight).model_
        mass = model.tree.masses.sum(axis=1)
        alphas, impurities = weakest_links(model.tree, model.impurity * (mass / mass[0]))
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the decrease in impurity."""
        return self.to_model().importances()

    def get_depth(self) -> int:
        """Return the depth of the deepest leaf."""
        return int(self.to_model().tree.depth.max())

    def get_n_leaves(self) -> int:
        """Return the number of leaves."""
        return int(self.to_model().tree.is_leaf.sum())

    def to_model(self) -> Model:
        """Return the fitted model."""
        if not hasattr(self, "model_"):
            check_is_fitted(self, "model_")
        return self.model_

    @classmethod
    def from_model(cls, model: Model) -> Self:
        """Return the fitted estimator that a model describes."""
        known = Settings.__dataclass_fields__
        fitted = cls(**{name: value for name, value in model.settings.items() if name in known})
        fitted.model_, fitted.n_features_in_ = model, len(model.columns)
        is_text = any(isinstance(label, str) for label in model.classes)
        fitted.classes_ = np.array(model.classes, object if is_text else None)
        fitted.n_classes_ = len(model.classes)
        if not model.by_position:
            fitted.feature_names_in_ = np.array([column.name for column in model.columns], object)
        return fitted

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags
