"""IRootLab's calls, run on the port."""

from typing import Any

from ported import irootlab as mirror
from ported.verify.call import Answer
from ported.verify.plain_values import labels, numbers

CRITERIA = ("fsgt_maxentr", "fsgt_infgain", "fsgt_fisher")
_NODE_FIELDS = ("feaidx", "threshold", "flag_leaf", "idx_left", "idx_right", "probs", "occur0")


def criterion(name: str) -> Any:
    """Return one of IRootLab's criteria. Any other name is left for the registry to find."""
    return getattr(mirror, name)() if name in CRITERIA else name


def test(name: str, /, X: Any, classes: Any, dtype: str = "double") -> Answer:
    grades, idx, threshold = criterion(name).test(numbers(X, dtype), numbers(classes))
    return {"grades": grades, "idx": idx, "threshold": threshold}


def tree(
    X: Any,
    classes: Any,
    classlabels: Any,
    fsgt: str = "fsgt_infgain",
    pruningtype: Any = 1,
    no_levels_max: Any = 5,
    chi2threshold: Any = 3,
    use_X: Any = None,
    use_classes: Any = None,
    use_classlabels: Any = None,
    describe: bool = True,
    dtype: str = "double",
) -> Answer:
    learner = mirror.clssr_tree(
        fsgt=criterion(fsgt),
        pruningtype=pruningtype,
        no_levels_max=no_levels_max,
        chi2threshold=chi2threshold,
    )
    trained = learner.boot().train(_data(X, classes, classlabels, dtype))
    results: Answer = {"nodes": [_node(node) for node in trained.nodes]}
    if use_X is not None:
        results["use"] = trained.use(_data(use_X, use_classes, use_classlabels, dtype)).X
    if describe:
        results["description"] = trained.get_treedescription()
    return results


def _data(X: Any, classes: Any, classlabels: Any, dtype: str) -> Any:
    return mirror.irdata(
        numbers(X, dtype),
        None if classes is None else numbers(classes),
        None if classlabels is None else labels(classlabels),
    )


def _node(node: Any) -> Answer:
    return {name: getattr(node, name) for name in _NODE_FIELDS} | {"flag_leaf": int(node.flag_leaf)}
