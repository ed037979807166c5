"""Each built-in call: its port, its original, its random cases and its explanations."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from ported.verify.call import FixtureCall, Original
from ported.verify.calls import (
    imbtree,
    imbtree_causes,
    irootlab,
    irootlab_causes,
    random_cases,
    vlfeat,
    vlfeat_causes,
)


def _call(
    language: Literal["matlab", "r"],
    package: str,
    name: str,
    run: Callable[..., Any],
    generate: Callable[..., Any],
    explain: Callable[..., Any] | None = None,
    reshape: Callable[..., Any] | None = None,
) -> FixtureCall:
    original = Original(language, name, package=package, reshape=reshape, built_in=True)
    return FixtureCall(name, run, original, generate, explain)


_vlfeat = partial(_call, "matlab", "VLFeat")
_irootlab = partial(_call, "matlab", "IRootLab")
_imbtree = partial(_call, "r", "ImbTreeEntropy")

CALLS = [
    _vlfeat("vl_aib", vlfeat.aib, random_cases.aib, vlfeat_causes.aib),
    _vlfeat("vl_aibcut", vlfeat.cut, random_cases.cut, vlfeat_causes.cut),
    _vlfeat("vl_aibcutpush", vlfeat.push, random_cases.push, reshape=vlfeat.nested_like_x),
    _vlfeat("vl_aibcuthist", vlfeat.cut_hist, random_cases.cut_hist, vlfeat_causes.cut_hist),
    _vlfeat("vl_aibhist", vlfeat.hist, random_cases.hist, vlfeat_causes.hist),
    *(
        _irootlab(
            f"{name}.test",
            partial(irootlab.test, name),
            random_cases.test,
            partial(irootlab_causes.test, name),
        )
        for name in irootlab.CRITERIA
    ),
    _irootlab("clssr_tree", irootlab.tree, random_cases.clssr_tree, irootlab_causes.tree),
    _imbtree("Entropy", imbtree.entropy, random_cases.entropy),
    *(
        _imbtree(name, run, generate, partial(explain, run))
        for name, run, generate, explain in [
            ("BestSplitLocal", imbtree.local_split, random_cases.local_split, imbtree_causes.split),
            (
                "BestSplitGlobal",
                imbtree.global_split,
                random_cases.global_split,
                imbtree_causes.split,
            ),
            ("ImbTreeEntropy", imbtree.tree, random_cases.tree, imbtree_causes.tree),
            (
                "ImbTreeEntropyInter",
                imbtree.interactive_tree,
                random_cases.interactive_tree,
                imbtree_causes.tree,
            ),
        ]
    ),
]
