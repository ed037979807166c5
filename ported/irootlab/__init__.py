"""IRootLab's tree and the blocks around it, with its names, numbering and quirks."""

import sys
from importlib.util import find_spec
from typing import Any

import lazy_loader

_ported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    if name in __all__ or not name.isidentifier() or name[0] == "_":
        return _ported(name)
    # Probes need an AttributeError, but `from ported.irootlab import name` discards its message.
    is_import = sys._getframe(1).f_code.co_name == "_handle_fromlist"
    kind = ImportError if is_import and not find_spec(f"{__name__}.{name}") else AttributeError
    instead = (
        "read_irdata(path) opens its files"
        if name.startswith("dataio")
        else "sklearn_block(estimator) adapts any scikit-learn classifier or transformer, and a "
        "subclass of block can do the rest"
    )
    listed = ", ".join(__all__)
    raise kind(f"{name} is not ported from IRootLab. {instead}. These are ported: {listed}")
