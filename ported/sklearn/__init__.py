"""Estimators for scikit-learn. They count from 0."""

from importlib.util import find_spec

import lazy_loader

if find_spec("sklearn") is None:
    raise ImportError("ported.sklearn needs scikit-learn: pip install scikit-learn")

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
