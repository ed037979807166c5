from .best_split import (
    BestSplitGlobal as BestSplitGlobal,
    BestSplitLocal as BestSplitLocal,
    Entropy as Entropy,
)
from .expert import InterOffer as InterOffer
from .interactive import ImbTreeEntropyInter as ImbTreeEntropyInter
from .learner import ImbTreeEntropy as ImbTreeEntropy
from .nodes import TreeNode as TreeNode
from .results import (
    ExtractRules as ExtractRules,
    PredictTree as PredictTree,
    PrintTree as PrintTree,
    PrintTreeInter as PrintTreeInter,
)
