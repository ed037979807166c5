"""From a table to a tested, saved model: what the commands and the app call."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
