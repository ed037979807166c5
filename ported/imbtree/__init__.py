"""The R package ImbTreeEntropy, with its names, numbering and quirks.

A data frame is a `pandas.DataFrame`, a factor a `Categorical`, `NULL` is `None`, and a cost
matrix is a `DataFrame` labelled by class on both axes.
"""

from ported.imbtree.best_split import BestSplitGlobal, BestSplitLocal, Entropy
from ported.imbtree.expert import InterOffer
from ported.imbtree.interactive import ImbTreeEntropyInter
from ported.imbtree.learner import ImbTreeEntropy
from ported.imbtree.nodes import TreeNode
from ported.imbtree.results import ExtractRules, PredictTree, PrintTree, PrintTreeInter

__all__ = [
    "BestSplitGlobal",
    "BestSplitLocal",
    "Entropy",
    "ExtractRules",
    "ImbTreeEntropy",
    "ImbTreeEntropyInter",
    "InterOffer",
    "PredictTree",
    "PrintTree",
    "PrintTreeInter",
    "TreeNode",
]
