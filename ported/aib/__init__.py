"""The agglomerative information bottleneck. Values and nodes count from 0."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
