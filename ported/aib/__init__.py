"""The agglomerative information bottleneck. Values and nodes count from 0."""

from typing import TYPE_CHECKING

from ported.lazy import lazy_exports

if TYPE_CHECKING:
    from ported.aib.engine import agglomerate
    from ported.aib.hierarchy import Hierarchy

__all__ = ["Hierarchy", "agglomerate"]

__getattr__ = lazy_exports(
    __name__, {"Hierarchy": "ported.aib.hierarchy", "agglomerate": "ported.aib.engine"}
)
