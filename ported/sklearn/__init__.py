"""Estimators for scikit-learn. They count from 0."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from ported.lazy import lazy_exports

if find_spec("sklearn") is None:
    raise ImportError("ported.sklearn needs scikit-learn: pip install scikit-learn")

if TYPE_CHECKING:
    from ported.sklearn.agglomeration import AIBAgglomeration
    from ported.sklearn.classifier import TreeClassifier

__all__ = ["AIBAgglomeration", "TreeClassifier"]

__getattr__ = lazy_exports(
    __name__,
    {
        "AIBAgglomeration": "ported.sklearn.agglomeration",
        "TreeClassifier": "ported.sklearn.classifier",
    },
)
