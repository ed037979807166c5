"""IRootLab's tree and the blocks around it, with its names, numbering and quirks."""

import re
from typing import Any

import lazy_loader

_ported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# IRootLab names each class after its family.
_FAMILIES = re.compile(
    "(aggr|as|blbl|blmisc|block|cascade|clssr|clus|data|dataio|esag|estlog|fcon|fext|frbm|fsg|fsgt"
    "|grag|irdata|log|pre|report|reptt|rowaggr|sgs|ttlog|vectorcomp|vis)_[a-z0-9_]+"
    "|clssr|estimato|frbm|fselrepeater|gridsearch|mutant|peakdetector"
)


def __getattr__(name: str) -> Any:
    if name not in __all__ and _FAMILIES.fullmatch(name):
        # Not an AttributeError, whose message `from ported.irootlab import name` would discard.
        raise ImportError(
            f"IRootLab's {name} is not ported. sklearn_block(estimator) adapts any scikit-learn "
            "classifier or transformer, and a subclass of block can do the rest. "
            f"These are ported: {', '.join(__all__)}"
        )
    return _ported(name)
