"""IRootLab's tree criteria and tree classifier, with its names, numbering and quirks."""

from ported.irootlab.criteria import fsgt, fsgt_fisher, fsgt_infgain, fsgt_maxentr
from ported.irootlab.data import irdata
from ported.irootlab.decider import decider
from ported.irootlab.reading import read_irdata
from ported.irootlab.tree import clssr_tree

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
