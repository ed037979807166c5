"""Other people's steps as blocks."""

from copy import deepcopy
from dataclasses import field
from typing import Any

import numpy as np

from ported._base.checks import real_array
from ported._base.errors import InputError
from ported.irootlab.base import block, estimate
from ported.irootlab.data import irdata, labels_of


class sklearn_block(block):
    """A scikit-learn classifier or transformer as a block. Its trained copy is `fitted`.

    A classifier gives its probabilities or, if it has none, 1 for the class that it predicts.
    `flag_transform` makes one that is both, such as a linear discriminant, give its scores.
    """

    estimator: Any = None
    flag_transform: int = 0
    fitted: Any = field(default=None, init=False)

    @property
    def flag_classifier(self) -> bool:
        return (
            hasattr(self.estimator, "predict")
            and not self.is_on("flag_transform")
            and (
                hasattr(self.estimator, "predict_proba") or not hasattr(self.estimator, "transform")
            )
        )

    def do_train(self, data: irdata) -> None:
        if not hasattr(self.estimator, "fit") or isinstance(self.estimator, type):
            raise InputError(f"estimator must be an object with fit, not {self.estimator!r:.60}")
        if self.flag_classifier and data.classes is None:
            raise InputError(
                f"{type(self.estimator).__name__} needs classes, and the data has none"
            )
        clone = getattr(self.estimator, "__sklearn_clone__", lambda: deepcopy(self.estimator))
        self.fitted = clone()
        self.fitted.fit(data.X.copy(), data.per_row("classes"))  # Some work in place.
        if self.flag_classifier and hasattr(self.fitted, "classes_"):
            self.classlabels = labels_of(data)
        elif not hasattr(self.fitted, "transform"):
            raise InputError(f"{type(self.fitted).__name__} neither classifies nor transforms")

    def do_use(self, data: irdata) -> irdata:
        if self.classlabels is None:
            return self._transformed(data)
        probabilities = np.zeros((data.no, len(self.classlabels)))
        if hasattr(self.fitted, "predict_proba"):
            probabilities[:, self.fitted.classes_] = self.fitted.predict_proba(data.X.copy())
        else:
            probabilities[np.arange(data.no), self.fitted.predict(data.X.copy())] = 1
        return estimate(data, probabilities, self.classlabels)

    def _transformed(self, data: irdata) -> irdata:
        result = self.fitted.transform(data.X.copy())
        X = real_array(result.toarray() if hasattr(result, "toarray") else result, "its result")
        try:
            names = self.fitted.get_feature_names_out()
        except AttributeError:  # Such as a function of each cell.
            return data.copy(X=X) if X.shape == data.X.shape else data.with_factors(X, "factor")
        # Scalers and selectors pass the names of their columns on, and so the wavenumbers.
        own = {f"x{j}": j for j in range(data.nf)}
        if own.keys() >= set(names):
            return data.with_columns(X, np.array([own[name] for name in names], np.int64))
        return data.with_factors(X, "factor")


def as_block(given: Any, name: str) -> Any:
    """Return anything that has `boot`, `train` and `use`, or an estimator behind its adapter."""
    if isinstance(given, type):
        raise InputError(f"{name} must be an object, not a class: write {given.__name__}()")
    if all(hasattr(given, method) for method in ("boot", "train", "use")):
        return given
    if hasattr(given, "fit"):
        return sklearn_block(given)
    raise InputError(f"{name} must be a block or a scikit-learn estimator, not {given!r:.60}")
