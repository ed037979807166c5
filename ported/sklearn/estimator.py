"""Any registered learner as a scikit-learn classifier."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.criteria.context import side_columns
from ported.learning.learner import DEFAULT_LEARNER, Learner, find_learner, learner_of
from ported.learning.training import Training
from ported.model.labels import in_class_order, level_codes
from ported.model.model import Model
from ported.model.prediction import Prediction
from ported.sklearn.inputs import prediction_matrix, training_rows
from ported.sklearn.recoding import for_recoded_classes, is_within_recoder


class TreeEstimator(ClassifierMixin, BaseEstimator):
    """The base of the tree estimators. A subclass names its learner and lists its parameters."""

    learner: Any
    hooks: Any
    _may_get_places = False

    def fit(self, X: Any, y: Any, sample_weight: Any = None, side: Any = None) -> Self:
        """Fit the tree. If that fails, the estimator stays as it was.

        `side` is a table of further columns, for a criterion that asks for them.
        """
        before = vars(self).copy()
        try:
            learner, settings = find_learner(self.learner), self.learner_settings()
            rows, classes = self.training_rows(X, y, sample_weight, side)
            if self._may_get_places:
                settings = for_recoded_classes(settings, y, classes.tolist())
            return self.adopt(learner.train(self.learner_rows(rows), settings, self.hooks), classes)
        except BaseException:
            self.__dict__ = before
            raise

    def training_rows(
        self, X: Any, y: Any, sample_weight: Any = None, side: Any = None
    ) -> tuple[Training, Array]:
        """Return the rows for the learner, and the sorted classes. Notes the columns' names."""
        rows, classes = training_rows(self, find_learner(self.learner), X, y, sample_weight)
        if side is not None:
            rows = replace(rows, side=side_columns(side, len(rows.target.codes)))
        return rows, classes

    def learner_rows(self, rows: Training) -> Training:
        """Return these training rows, or a fold of them, as the learner takes them."""
        return rows

    def learner_settings(self) -> dict[str, Any]:
        """Return the parameters that go to the learner."""
        return {name: getattr(self, name) for name in find_learner(self.learner).defaults}

    def adopt(self, model: Model, classes: Array) -> Self:
        """Become the fitted estimator of this model."""
        self.model_ = replace(model, estimator_classes=tuple(classes.tolist()))
        self.classes_, self.n_classes_ = classes, len(classes)
        self._places = None  # Of the model's classes in classes_, where they differ.
        if model.classes != self.model_.estimator_classes:
            self._places = level_codes(model.classes, classes.tolist())
        return self

    def apply(self, X: Any) -> Array:
        """Return the index of each row's leaf. Nodes are numbered in pre-order, from 0."""
        return self._prediction(X).nodes

    def predict(self, X: Any) -> Array:
        """Return the class of each row's leaf."""
        labels = self._prediction(X).labels
        if self._places is not None and (labels := self._places.take(labels)).min() < 0:
            raise InputError(f"the tree gives row {labels.argmin()} of X a class that y lacked")
        return self.classes_.take(labels)

    def predict_proba(self, X: Any) -> Array:
        """Return the probabilities in each row's leaf, in the order of `classes_`."""
        found = self._prediction(X)
        if self._places is None:
            return found.probabilities
        by_node = in_class_order(found.node_probabilities, self._places, len(self.classes_))
        return by_node.take(found.nodes, axis=0)

    def predict_log_proba(self, X: Any) -> Array:
        """Return the logarithm of `predict_proba`."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the decrease in impurity."""
        return self.to_model().importances()

    def to_model(self) -> Model:
        """Return the fitted model."""
        if not hasattr(self, "model_"):
            check_is_fitted(self, "model_")
        return self.model_

    @classmethod
    def from_model(cls, model: Model) -> Self:
        """Return the fitted estimator that a model describes."""
        fitted, classes = cls._unfitted(model), model.estimator_classes or model.classes
        if model.estimator_classes is None and len(set(map(type, classes))) == 1:
            classes = tuple(sorted(classes))
        fitted.n_features_in_ = len(model.columns)
        if not model.by_position:
            fitted.feature_names_in_ = np.array([column.name for column in model.columns], object)
        is_text = any(isinstance(label, str) for label in classes)
        return fitted.adopt(model, np.array(classes, object if is_text else None))

    @classmethod
    def _unfitted(cls, model: Model) -> Self:
        return cls(**learner_of(model).settings_of(model))

    def _prediction(self, X: Any) -> Prediction:
        model = self.to_model()
        found = model.predict(prediction_matrix(self, X, model), getattr(self, "n_jobs", None))
        if model.on_missing == "unclassified" and (labels := found.labels).min() < 0:
            raise InputError(f"row {labels.argmin()} of X has NaN in a feature that its path tests")
        return found

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        twin._may_get_places = self._may_get_places or is_within_recoder()
        return twin

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class LearnerClassifier(TreeEstimator):
    """Any learner in `ported plugins`, with its own parameters as keywords.

    LearnerClassifier("ImbTreeEntropy", depth=3).fit(X, y)
    """

    def __init__(
        self, learner: str | Learner = DEFAULT_LEARNER, *, hooks: Any = None, **settings: Any
    ) -> None:
        self.learner = learner
        self.hooks = hooks
        self._settings = settings

    def learner_settings(self) -> dict[str, Any]:
        return self._settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {"learner": self.learner, "hooks": self.hooks, **self._settings}

    def set_params(self, **params: Any) -> Self:
        for name in params.keys() & {"learner", "hooks"}:
            setattr(self, name, params.pop(name))
        find_learner(self.learner).settings(params)
        self._settings = self._settings | params
        return self

    @classmethod
    def _unfitted(cls, model: Model) -> Self:
        return cls(model.kind, **learner_of(model).settings_of(model))
