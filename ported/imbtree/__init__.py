"""The R package ImbTreeEntropy, with its names, numbering and quirks.

A data frame is a `pandas.DataFrame`, a factor a `Categorical`, `NULL` is `None`, and a cost
matrix is a `DataFrame` labelled by class on both axes.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
