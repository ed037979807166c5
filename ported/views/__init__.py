"""Ways to show any fitted tree: text, tables, drawings, and MATLAB and R functions."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
