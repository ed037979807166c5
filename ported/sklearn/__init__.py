"""Estimators for scikit-learn. They count from 0."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from ported.lazy import lazy_exports

if find_spec("sklearn") is None:
    raise ImportError("ported.sklearn needs scikit-learn: pip install scikit-learn")

if TYPE_CHECKING:
    from ported.sklearn.agglomeration import AIBAgglomeration
    from ported.sklearn.classifier import TreeClassifier
    from ported.sklearn.mirrors import ImbTreeClassifier, IRootLabClassifier
    from ported.sklearn.viewers import to_sklearn

__all__ = [
    "AIBAgglomeration",
    "IRootLabClassifier",
    "ImbTreeClassifier",
    "TreeClassifier",
    "to_sklearn",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "AIBAgglomeration": "ported.sklearn.agglomeration",
        "IRootLabClassifier": "ported.sklearn.mirrors",
        "ImbTreeClassifier": "ported.sklearn.mirrors",
        "TreeClassifier": "ported.sklearn.classifier",
        "to_sklearn": "ported.sklearn.viewers",
    },
)
