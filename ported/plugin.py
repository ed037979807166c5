"""Everything that a plugin may use. Names load on first use, so importing this is cheap."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__package__, __file__)
