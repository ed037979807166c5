from .best_split import (
    BestSplitGlobal as BestSplitGlobal,
    BestSplitLocal as BestSplitLocal,
    Entropy as Entropy,
)
from .cross_valid import CrossValid as CrossValid
from .fitting import ImbTreeEntropy as ImbTreeEntropy
from .interactive import (
    ImbTreeEntropyInter as ImbTreeEntropyInter,
    ImbTreeEntropyStep as ImbTreeEntropyStep,
)
from .nodes import TreeNode as TreeNode
from .questions import InterOffer as InterOffer, InterQuestion as InterQuestion
from .results import (
    ExtractRules as ExtractRules,
    PredictTree as PredictTree,
    PrintTree as PrintTree,
    PrintTreeInter as PrintTreeInter,
)
