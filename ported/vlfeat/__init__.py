"""VLFeat's agglomerative information bottleneck, with its names and its numbering from 1."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
