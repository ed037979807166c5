from .aib import vl_aib as vl_aib
from .cuts import (
    vl_aibcut as vl_aibcut,
    vl_aibcuthist as vl_aibcuthist,
    vl_aibcutpush as vl_aibcutpush,
)
from .hist import vl_aibhist as vl_aibhist
from .parents import to_linkage as to_linkage
