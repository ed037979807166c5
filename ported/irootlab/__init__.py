"""IRootLab's tree criteria and tree classifier, with its names, numbering and quirks."""

from typing import TYPE_CHECKING

from ported.irootlab.criteria import fsgt, fsgt_fisher, fsgt_infgain, fsgt_maxentr
from ported.irootlab.data import irdata
from ported.irootlab.decider import decider
from ported.irootlab.tree import clssr_tree
from ported.lazy import lazy_exports

if TYPE_CHECKING:
    from ported.irootlab.reading import read_irdata

__all__ = [
    "clssr_tree",
    "decider",
    "fsgt",
    "fsgt_fisher",
    "fsgt_infgain",
    "fsgt_maxentr",
    "irdata",
    "read_irdata",
]

__getattr__ = lazy_exports(__name__, {"read_irdata": "ported.irootlab.reading"})  # It needs pandas.
