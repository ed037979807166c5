"""IRootLab's blocks as a step of a scikit-learn `Pipeline`."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin, clone
from sklearn.utils import ClassifierTags
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted, validate_data

from ported._base.checks import Array, one_of
from ported._base.errors import InputError
from ported._base.text import label_text
from ported.irootlab.adapter import as_block
from ported.irootlab.columns import columns_of
from ported.irootlab.data import irdata
from ported.irootlab.objects import MatlabObject, setting_names
from ported.irootlab.prediction import classify, is_classifier
from ported.model.labels import in_class_order, level_codes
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

    def set_params(self, **params: Any) -> Self:
        """Also set what is within the block, as `block__blocks__0__no_factors`, on a copy."""
        inner = {key: params.pop(key) for key in list(params) if key.startswith("block__")}
        super().set_params(**params)
        for key, value in inner.items():
            self.block = _changed(self.block, key.split("__")[1:], value)
        return self

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Boot and train a copy of the block. `groups` are the `groupcodes` that a bag may need."""
        data = self._train(X, y, groups)
        if not getattr(self.block_, "classlabels", None):
            self._output(data, learns_names=True)
        return self

    def fit_transform(self, X: Any, y: Any = None, groups: Any = None) -> Array:
        """Return what `transform` gives after `fit`."""
        return self._output(self._train(X, y, groups), learns_names=True)

    def transform(self, X: Any) -> Array:
        """Return the `X` that the block gives."""
        return self._output(self._data(X))

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the wavenumbers, components or labels of the columns that `transform` gives."""
        check_is_fitted(self)
        return np.array(getattr(self.block_, "classlabels", None) or self._names_out, object)

    @available_if(_classifies)
    def predict_proba(self, X: Any) -> Array:
        """Return the probabilities, in the order of `classes_`."""
        data = self._data(X)
        found = classify(self.block_, data)
        places = level_codes(found.classes, self.classes_.tolist())
        return in_class_order(found.probabilities, places, len(self.classes_))

    @available_if(_classifies)
    def predict(self, X: Any) -> Array:
        """Return the classes."""
        data = self._data(X)
        found = classify(self.block_, data)
        if (refused := found.labels < 0).any():
            raise InputError(f"the block refuses to decide row {refused.argmax()} of X")
        return self.classes_[level_codes(found.classes, self.classes_.tolist())[found.labels]]

    score = available_if(_classifies)(ClassifierMixin.score)

    def _train(self, X: Any, y: Any, groups: Any) -> irdata:
        data = self._data(X, reset=True)
        data.groupcodes = groups
        if _classifies(self):
            self.classes_, codes = class_codes(y, data.no)
            self._number_classes(data, self.classes_, codes, y)
        elif y is not None and _holds_classes(np.asarray(y)):
            self._number_classes(data, *class_codes(y, data.no), y)
        self.block_ = as_block(self.block, "block").boot().train(data)
        return data

    def _output(self, data: irdata, learns_names: bool = False) -> Array:
        if (result := self.block_.use(data)).no != data.no:
            raise InputError("a step of a Pipeline must give one row for each row")
        if learns_names:
            self._names_out = [column.name for column in columns_of(result)]
        return result.X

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
        data.classes = order.argsort()[codes]
        data.classlabels = list(map(label_text, classes[order]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if _classifies(self):
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
            tags.target_tags.required = True
        return tags


def _changed(owner: Any, path: list[str], value: Any) -> Any:
    """Return a copy of a block, a list or an estimator, with a new value at this path."""
    if not path:
        return value
    name, *rest = path
    if isinstance(owner, list | tuple):
        place = int(one_of(name, "place in blocks", list(map(str, range(len(owner))))))
        return [*owner[:place], _changed(owner[place], rest, value), *owner[place + 1 :]]
    if isinstance(owner, MatlabObject):
        name = one_of(name, f"{type(owner).__name__} setting", setting_names(type(owner)))
        return owner.copy(**{name: _changed(getattr(owner, name), rest, value)})
    if not hasattr(owner, "set_params"):
        raise InputError(f"{owner!r:.60} has no setting {name!r}")
    return clone(owner).set_params(**{"__".join(path): value})


def _holds_classes(y: Array) -> bool:
    """Tell classes, which MATLAB stores as doubles, from a regression's targets."""
    return y.size == len(y) and (y.dtype.kind != "f" or bool((y == y.round()).all()))


def _numbers_in(names: Any) -> Array | None:
    """A data frame without names counts its columns from 0, and those are no wavenumbers."""
    try:
        numbers = np.array(list(names), float)
    except (TypeError, ValueError):
        return None
    return None if np.array_equal(numbers, np.arange(len(numbers))) else numbers
