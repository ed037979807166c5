"""IRootLab's and ImbTreeEntropy's trees and VLFeat's AIB: the same answers, faster.

The mirrors are `ported.irootlab`, `ported.imbtree` and `ported.vlfeat`. Estimators for new work
are in `ported.sklearn`, and what a plugin needs is in `ported.plugin`.
"""

from typing import TYPE_CHECKING

from ported.errors import InputError, PluginError
from ported.lazy import lazy_exports

if TYPE_CHECKING:
    from ported.contract import check_criterion
    from ported.criteria import register
    from ported.files.models import load, save
    from ported.files.tables import read_table

__all__ = ["InputError", "PluginError", "check_criterion", "load", "read_table", "register", "save"]

__getattr__ = lazy_exports(
    __name__,
    {
        "check_criterion": "ported.contract",
        "register": "ported.criteria",
        "load": "ported.files.models",
        "read_table": "ported.files.tables",
        "save": "ported.files.models",
    },
)
