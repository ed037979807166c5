from ._base.arithmetic import (
    c_log as c_log,
    c_log2 as c_log2,
    c_pow as c_pow,
    extended_sum as extended_sum,
    ordered_sum as ordered_sum,
)
from ._base.checks import Array as Array
from ._base.compiled import kernel as kernel, subroutine as subroutine
from ._base.errors import InputError as InputError
from .criteria.contract import check_criterion as check_criterion
from .criteria.forms import (
    HellingerForm as HellingerForm,
    PowerForm as PowerForm,
    ShannonForm as ShannonForm,
    TwoingForm as TwoingForm,
)
from .criteria.shapes import (
    Impurity as Impurity,
    NoSplit as NoSplit,
    RowTest as RowTest,
    SplitScore as SplitScore,
    register as register,
)
from .hookspecs import hookimpl as hookimpl
from .learning.growing import grow_tree as grow_tree
from .learning.learner import Learner as Learner
from .learning.parameters import Parameter as Parameter
from .learning.prunings import Prunings as Prunings
from .learning.training import Training as Training
from .model.arrays import Tree as Tree
from .model.model import Model as Model
from .tree.entries import class_of as class_of, rank_of as rank_of, row_of as row_of
from .tree.frontier import Frontier as Frontier
from .tree.offers import Node as Node, Offer as Offer, Proposals as Proposals
from .tree.sample import Sample as Sample
