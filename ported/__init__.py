"""IRootLab's and ImbTreeEntropy's trees and VLFeat's AIB: the same answers, faster.

The mirrors are `ported.irootlab`, `ported.imbtree` and `ported.vlfeat`. Estimators for new work
are in `ported.sklearn`, and what a plugin needs is in `ported.plugin`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
