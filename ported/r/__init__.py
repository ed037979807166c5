"""R's random numbers, and caret's folds and scores. Rows count from 1, as in R."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
