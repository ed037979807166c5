"""AIB as a supervised transformer of counts."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from ported._base.checks import Array, number, whole_number
from ported.aib.engine import agglomerate
from ported.sklearn.inputs import class_codes, refusing

_NAMING_MEMBERS = 3


class AIBAgglomeration(TransformerMixin, BaseEstimator):
    """Merge count features into clusters that keep the most information about the class.

    `transform` adds up the features of each cluster. Sparse input stays sparse.

    Parameters
    ----------
    n_clusters : int or float, default=100
        The number of clusters, or of the features that occur in training if that is smaller.
        A float from 0 to 1 asks for the fewest clusters that keep that share of the information.
    n_jobs : int, default=None
        The most threads to use; None is every core. It never changes the result.

    Attributes
    ----------
    labels_ : ndarray of shape (n_features_in_,)
        Each feature's cluster. Features that were always zero have -1, and are dropped.
    n_clusters_ : int
        The number of clusters made.
    information_kept_ : float
        The share of the training set's information that the clusters keep.
    hierarchy_ : ported.aib.Hierarchy
        The whole tree, for other cuts, the members of each cluster, and plots.
    """

    def __init__(self, n_clusters: int | float = 100, *, n_jobs: int | None = None) -> None:
        self.n_clusters = n_clusters
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any) -> Self:
        """Cluster the columns of the counts `X` by how they spread over the classes `y`."""
        wanted = number(self.n_clusters, "n_clusters", 0)
        is_share = wanted <= 1 and not isinstance(self.n_clusters, Integral)
        if not is_share:
            whole_number(self.n_clusters, "n_clusters", 1)
        counts = self._counts(X, reset=True)
        _, codes = class_codes(y, counts.shape[0])

        tree = agglomerate(_indicator(codes).T.tocsr() @ counts, self.n_jobs, name="X")
        self.hierarchy_ = tree
        self.n_clusters_ = (
            tree.clusters_for(wanted) if is_share else min(int(wanted), len(tree.leaves))
        )
        self.labels_ = tree.labels(self.n_clusters_)
        self.information_kept_ = float(tree.shares[self.n_clusters_ - 1])
        return self

    def transform(self, X: Any) -> Any:
        """Return the total of each cluster's features, for each row of `X`."""
        check_is_fitted(self, "labels_")
        totals = self._counts(X, reset=False) @ _indicator(self.labels_)
        return totals.sorted_indices() if sparse.issparse(totals) else totals

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Name each cluster after its three most frequent features, as in "goal+match+team"."""
        check_is_fitted(self, "labels_")
        with refusing():
            names = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        clusters = self.hierarchy_.members(self.n_clusters_, names)
        return np.array(["+".join(map(str, each[:_NAMING_MEMBERS])) for each in clusters], object)

    def _counts(self, X: Any, reset: bool) -> Any:
        with refusing():
            counts = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64)
            check_non_negative(counts, type(self).__name__)
        return counts

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.target_tags.required = True
        return tags


def _indicator(labels: Array) -> sparse.csr_array:
    """Return a matrix with a 1 in each row at its label, or with nothing for the label -1."""
    # 32-bit indices, since some estimators refuse a sparse matrix with wider ones.
    rows = np.flatnonzero(labels >= 0).astype(np.int32)
    places = rows, labels[rows].astype(np.int32)
    return sparse.csr_array((np.ones(len(rows)), places), shape=(len(labels), labels.max() + 1))
