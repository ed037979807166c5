from .criteria import (
    fsgt as fsgt,
    fsgt_fisher as fsgt_fisher,
    fsgt_infgain as fsgt_infgain,
    fsgt_maxentr as fsgt_maxentr,
)
from .data import irdata as irdata
from .decider import decider as decider
from .reading import read_irdata as read_irdata
from .tree import clssr_tree as clssr_tree
