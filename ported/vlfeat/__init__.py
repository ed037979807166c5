"""VLFeat's agglomerative information bottleneck, with its names and its numbering from 1."""

from typing import TYPE_CHECKING

from ported.lazy import lazy_exports

if TYPE_CHECKING:
    from ported.vlfeat.aib import vl_aib
    from ported.vlfeat.cuts import vl_aibcut, vl_aibcuthist, vl_aibcutpush
    from ported.vlfeat.hist import vl_aibhist
    from ported.vlfeat.parents import to_linkage

__all__ = ["to_linkage", "vl_aib", "vl_aibcut", "vl_aibcuthist", "vl_aibcutpush", "vl_aibhist"]

__getattr__ = lazy_exports(
    __name__,
    {
        "to_linkage": "ported.vlfeat.parents",
        "vl_aib": "ported.vlfeat.aib",
        "vl_aibcut": "ported.vlfeat.cuts",
        "vl_aibcuthist": "ported.vlfeat.cuts",
        "vl_aibcutpush": "ported.vlfeat.cuts",
        "vl_aibhist": "ported.vlfeat.hist",
    },
)
