"""IRootLab's tree criteria and tree classifier, with its names, numbering and quirks."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
