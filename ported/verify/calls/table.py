"""Each built-in call: its port, its original, its random cases and its explanations."""

from functools import partial

from ported.verify.call import FixtureCall
from ported.verify.calls import imbtree, irootlab, vlfeat

CALLS = [
    FixtureCall("vl_aib", vlfeat.aib),
    FixtureCall("vl_aibcut", vlfeat.cut),
    FixtureCall("vl_aibcutpush", vlfeat.push),
    FixtureCall("vl_aibcuthist", vlfeat.cut_hist),
    FixtureCall("vl_aibhist", vlfeat.hist),
    *(FixtureCall(f"{name}.test", partial(irootlab.test, name)) for name in irootlab.CRITERIA),
    FixtureCall("clssr_tree", irootlab.tree),
    FixtureCall("Entropy", imbtree.entropy),
    FixtureCall("BestSplitLocal", imbtree.local_split),
    FixtureCall("BestSplitGlobal", imbtree.global_split),
    FixtureCall("ImbTreeEntropy", imbtree.tree),
    FixtureCall("ImbTreeEntropyInter", imbtree.interactive_tree),
]
