"""IRootLab's blocks as a step of a scikit-learn `Pipeline`."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import ClassifierTags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import label_text
from ported.irootlab.adapter import as_block
from ported.irootlab.data import columns_of, irdata
from ported.irootlab.prediction import classify, is_classifier
from ported.model.frames import level_codes
from ported.sklearn.inputs import class_codes, refusing


def _classifies(step: Any) -> bool:
    return is_classifier(step.block)


class IRootLabStep(TransformerMixin, BaseEstimator):
    """A block or a cascade as a transformer and, if it ends in a classifier, as a classifier.

    `fea_x` is the columns' wavenumbers; by default, a data frame's column names if they are
    numbers. The trained block is `block_`.
    """

    def __init__(self, block: Any = None, fea_x: Any = None) -> None:
        self.block = block
        self.fea_x = fea_x

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Boot and train a copy of the block. `groups` are the `groupcodes` that a bag may need."""
        data = self._data(X, reset=True)
        data.groupcodes = groups
        if _classifies(self):
            self.classes_, codes = class_codes(y, data.no)
            self._number_classes(data, self.classes_, codes, y)
        elif y is not None and np.asarray(y).dtype.kind != "f":  # Not a regression's target.
            self._number_classes(data, *class_codes(y, data.no), y)
        self.block_ = as_block(self.block, "block").boot().train(data)
        return self

    def transform(self, X: Any) -> Array:
        """Return the `X` that the block gives."""
        data = self._data(X)
        if (result := self.block_.use(data)).no != data.no:
            raise InputError("a step of a Pipeline must give one row for each row")
        return result.X

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the wavenumbers, components or labels of the columns that `transform` gives."""
        check_is_fitted(self)
        result = self.block_.use(self.block_.trained_on())
        names = getattr(self.block_, "classlabels", None) or [c.name for c in columns_of(result)]
        return np.array(names, object)

    @available_if(_classifies)
    def predict_proba(self, X: Any) -> Array:
        """Return the probabilities, in the order of `classes_`."""
        data = self._data(X)
        found, probabilities = classify(self.block_, data), np.zeros((data.no, len(self.classes_)))
        probabilities[:, level_codes(found.classes, self.classes_.tolist())] = found.probabilities
        return probabilities

    @available_if(_classifies)
    def predict(self, X: Any) -> Array:
        """Return the classes."""
        data = self._data(X)
        found = classify(self.block_, data)
        if (refused := found.labels < 0).any():
            raise InputError(f"the block refuses to decide row {refused.argmax()} of X")
        return self.classes_[level_codes(found.classes, self.classes_.tolist())[found.labels]]

    score = available_if(_classifies)(ClassifierMixin.score)

    def _data(self, X: Any, reset: bool = False) -> irdata:
        if not reset:
            check_is_fitted(self, "block_")
        with refusing():
            values = validate_data(self, X, reset=reset, dtype=np.float64)
        if reset:
            self.fea_x_ = (
                _numbers_in(getattr(X, "columns", None)) if self.fea_x is None else self.fea_x
            )
        return irdata(values, fea_x=self.fea_x_)

    @staticmethod
    def _number_classes(data: irdata, classes: Array, codes: Array, y: Any) -> None:
        """Number the classes that occur: by a categorical's levels, or else in sorted order."""
        levels = getattr(getattr(y, "dtype", None), "categories", classes)
        order = level_codes(classes.tolist(), levels.tolist()).argsort()
        data.classes, data.classlabels = (
            order.argsort()[codes],
            list(map(label_text, classes[order])),
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if _classifies(self):
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
            tags.target_tags.required = True
        return tags


def _numbers_in(names: Any) -> Array | None:
    try:
        return None if names is None else np.array(list(names), float)
    except (TypeError, ValueError):
        return None
