"""Fixtures: reading them, checking the port against them, and recording them from the originals."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
