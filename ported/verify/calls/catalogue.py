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

Function = Callable[..., Any]


def _call(
    language: Literal["matlab", "r"],
    package: str,
    name: str,
    run: Function,
    generate: Function,
    explain: Function | None = None,
    reshape: Function | None = None,
) -> FixtureCall:
    original = Original(language, name, package=package, reshape=reshape, built_in=True)
    return FixtureCall(name, run, original, generate, explain)


_vlfeat = partial(_call, "matlab", "VLFeat")
_irootlab = partial(_call, "matlab", "IRootLab")
_imbtree = partial(_call, "r", "ImbTreeEntropy")


def _split(name: str, run: Function, generate: Function) -> FixtureCall:
    return _imbtree(name, run, generate, partial(imbtree_causes.split, run))


def _learner(name: str, run: Function, generate: Function) -> FixtureCall:
    return _imbtree(name, run, generate, partial(imbtree_causes.tree, run))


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
    _split("BestSplitLocal", imbtree.local_split, random_cases.local_split),
    _split("BestSplitGlobal", imbtree.global_split, random_cases.global_split),
    _learner("ImbTreeEntropy", imbtree.tree, random_cases.tree),
    _learner("ImbTreeEntropyInter", imbtree.interactive_tree, random_cases.interactive_tree),
]
