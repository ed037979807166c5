"""The two mirrored learners as estimators, for cross-validation with the originals' exact trees."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.imbtree import ImbTreeEntropy
from ported.imbtree.problem import DEFAULT_PARAMETER
from ported.imbtree.r_text import collation_key
from ported.imbtree.results import leaves_of
from ported.irootlab import clssr_tree, irdata
from ported.irootlab.tree import class_numbering, train_on_columns
from ported.model.frames import level_codes
from ported.model.model import Model
from ported.sklearn.inputs import class_codes, prediction_matrix, target_name, training_matrix


class _MirrorClassifier(ClassifierMixin, BaseEstimator):
    """A mirror's `tree_` numbers classes as the original would: by a categorical `y`'s levels."""

    tree_: Any

    def predict_proba(self, X: Any) -> Array:
        """Return the original's probabilities, in the order of `classes_`."""
        return self._answers(X)[0][:, self._places]

    def predict(self, X: Any) -> Array:
        """Return the original's classes."""
        chosen = self._answers(X)[1]
        return self._levels[chosen]

    def to_model(self) -> Model:
        """Return the fitted model."""
        check_is_fitted(self, "tree_")
        return self.tree_.to_model()

    def _answers(self, X: Any) -> tuple[Array, Array]:
        raise NotImplementedError

    def _read_target(self, y: Any, row_count: int, numbering: Callable[[Array], Any]) -> Array:
        """Note the classes, and return each row's number. `numbering` orders plain labels."""
        self.classes_, codes = class_codes(y, row_count)
        is_factor = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
        self._levels = np.asarray(y.dtype.categories if is_factor else numbering(self.classes_))
        self._places = level_codes(self.classes_.tolist(), self._levels.tolist())
        return self._places[codes]


class ImbTreeClassifier(_MirrorClassifier):
    """`ImbTreeEntropy` as an estimator. The parameters are R's, and `tree_` is the fitted tree.

    `sample_weight` is R's `weights`. Without a categorical `y`, the levels are the sorted classes.
    """

    def __init__(
        self,
        depth: int = 5,
        min_obs: int = 5,
        type: Any = "Shannon",
        entropy_par: Any = None,
        cp: float = 0,
        n_cores: int = 1,
        cost: pd.DataFrame | None = None,
        class_th: str = "equal",
        overfit: str = "leafcut",
        cf: float = 0.25,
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the tree that `ImbTreeEntropy` gives for these rows."""
        values, columns = training_matrix(self, X)
        names = [column.name for column in columns]
        data = (
            X.set_axis(names, axis=1)
            if isinstance(X, pd.DataFrame)
            else pd.DataFrame(
                X if any(c.levels for c in columns) else values, columns=names
            ).infer_objects()
        )
        # A fold may lack a class that the costs name.
        named = self.cost.index if isinstance(self.cost, pd.DataFrame) else None
        codes = self._read_target(
            y, len(data), lambda seen: _in_r_order(seen if named is None else named)
        )
        if codes.min() < 0:
            raise InputError("cost must have a row and a column for every class in y")
        target = target_name(y) or "y"
        while target in names:
            target += "_"
        data = data.assign(**{target: pd.Categorical.from_codes(codes, self._levels)})
        settings = self.get_params(deep=False)
        if self.entropy_par is None:
            settings["entropy_par"] = DEFAULT_PARAMETER
        self.tree_ = ImbTreeEntropy(target, names, data, weights=sample_weight, **settings)
        return self

    def _answers(self, X: Any) -> tuple[Array, Array]:
        model = self.to_model()
        ends = leaves_of(model, prediction_matrix(self, X, model))
        return model.probabilities[ends], model.labels[ends]


def _in_r_order(labels: Any) -> Array:
    """Sort labels as R's `factor` does."""
    labels = np.asarray(labels)
    if not all(isinstance(label, str) for label in labels):
        return np.sort(labels)
    return labels[sorted(range(len(labels)), key=lambda i: collation_key(labels[i]))]


class IRootLabClassifier(_MirrorClassifier):
    """`clssr_tree` as an estimator. The parameters are MATLAB's, and `tree_` is the trained tree.

    Two criteria depend on how classes are numbered. Whole numbers from 0 in `y` are taken as
    IRootLab's `classes`; a categorical `y` gives its levels' order, and other labels are sorted.
    """

    def __init__(
        self,
        fsgt: Any = "fsgt_infgain",
        pruningtype: int = 1,
        no_levels_max: int = 5,
        chi2threshold: float = 3,
    ) -> None:
        self.fsgt = fsgt
        self.pruningtype = pruningtype
        self.no_levels_max = no_levels_max
        self.chi2threshold = chi2threshold

    def fit(self, X: Any, y: Any) -> Self:
        """Train the tree that `clssr_tree` gives for these rows."""
        values, columns = training_matrix(self, X)
        codes = self._read_target(y, len(values), class_numbering)
        tree = clssr_tree(**self.get_params(deep=False))
        names = columns, target_name(y), not hasattr(self, "feature_names_in_")
        self.tree_ = train_on_columns(tree, values, codes, self._levels, *names)
        return self

    def _answers(self, X: Any) -> tuple[Array, Array]:
        values = prediction_matrix(self, X, self.to_model())
        probabilities = self.tree_.use(irdata(values)).X
        if not (known := probabilities.any(axis=1)).all():
            raise InputError(f"row {known.argmin()} of X has NaN in a feature that its path tests")
        return probabilities, probabilities.argmax(axis=1)
