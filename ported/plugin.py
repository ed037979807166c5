"""Everything that a plugin may use. Names load on first use, so importing this is cheap."""

from typing import TYPE_CHECKING

from ported.lazy import lazy_exports

if TYPE_CHECKING:
    from ported.arithmetic import c_log, c_log2, c_pow, extended_sum, ordered_sum
    from ported.checks import Array
    from ported.compiled import kernel, subroutine
    from ported.contract import check_criterion
    from ported.criteria import (
        Impurity,
        NoSplit,
        PowerForm,
        RowTest,
        ShannonForm,
        SplitScore,
        register,
    )
    from ported.errors import InputError
    from ported.hookspecs import hookimpl
    from ported.tree.arrays import Tree
    from ported.tree.frontier import Frontier
    from ported.tree.hooks import Node, Offer, Proposals
    from ported.tree.sample import Sample
    from ported.tree.words import class_of, rank_of, row_of

_NAMES = {
    "ported.arithmetic": "c_log c_log2 c_pow extended_sum ordered_sum",
    "ported.checks": "Array",
    "ported.compiled": "kernel subroutine",
    "ported.contract": "check_criterion",
    "ported.criteria": "Impurity NoSplit PowerForm RowTest ShannonForm SplitScore register",
    "ported.errors": "InputError",
    "ported.hookspecs": "hookimpl",
    "ported.tree.arrays": "Tree",
    "ported.tree.frontier": "Frontier",
    "ported.tree.hooks": "Node Offer Proposals",
    "ported.tree.sample": "Sample",
    "ported.tree.words": "class_of rank_of row_of",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

__all__ = list(_HOMES)
__getattr__ = lazy_exports(__name__, _HOMES)
