"""The mirrored learners beside scikit-learn's entropy tree, and beside the originals."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from inputs import Table, table
from peers import in_irootlab, in_r
from timing import Workload
from trees import scikit_learn

from ported import imbtree, irootlab

_ENTROPIES = {
    "Shannon": 1,
    "Renyi": 2,
    "Tsallis": 0.5,
    "Sharma-Mittal": (2, 0.5),
    "Sharma-Taneja": (0.5, 2),
    "Kapur": (2, 1.5),
}
_TESTS = ("fsgt_infgain", "fsgt_maxentr", "fsgt_fisher")


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield each learner at its default depth, its prediction, and single calls."""
    rows = 20_000 if quick else 100_000
    tall = table(rows, 20)
    for type, parameters in _ENTROPIES.items():
        yield _r_tree(tall, type=type, entropy_par=parameters)
    frame, peer = tall.frame(), scikit_learn(tall, 5)
    tree = imbtree.ImbTreeEntropy("y", frame.columns[:-1], frame)
    named = frame.drop(columns="y").set_axis(range(20), axis=1)
    predicting = "scikit-learn", partial(peer.predict_proba, named)
    yield f"PredictTree, {tall.name}", lambda _: imbtree.PredictTree(tree, frame), *predicting
    data = irootlab.irdata(tall.X, tall.y)
    trained = irootlab.clssr_tree(no_levels_max=6).boot().train(data)
    predicting = "scikit-learn", partial(peer.predict_proba, tall.codes)
    yield f"clssr_tree.use, {tall.name}", lambda _: trained.use(data), *predicting
    for shape in [(rows // 4, 20, 50), *[(rows, 20, 2, kind) for kind in ("tied", "categorical")]]:
        yield _r_tree(table(*shape))
    yield _r_tree(table(rows, 20, 2, "weighted"))
    for test in _TESTS:
        yield _matlab_tree(table(3_000, 235, 3), test)
    yield from _beside_r()
    yield from _beside_irootlab()


def _r_tree(data: Table, **settings: Any) -> Workload:
    frame = data.frame()
    fit = partial(imbtree.ImbTreeEntropy, "y", frame.columns[:-1], frame, **settings)
    return (
        f"ImbTreeEntropy, {settings.get('type', 'Shannon')}, {data.name}",
        lambda threads: fit(weights=data.weights, n_cores=threads),
        "scikit-learn",
        partial(scikit_learn, data, 5),
    )


def _matlab_tree(data: Table, test: str) -> Workload:
    tree, rows = irootlab.clssr_tree(test).boot(), irootlab.irdata(data.X, data.y)
    name = f"clssr_tree, {test}, {data.name}"
    return name, lambda _: tree.train(rows), "scikit-learn", partial(scikit_learn, data, 4)


def _beside_r() -> Iterator[Workload]:
    if not (r := in_r("ImbTreeEntropy")):
        return
    fit = "ImbTreeEntropy('y', features, data)"
    yield *_r_tree(table(1_000, 10))[:2], "R", partial(r, table(1_000, 10), fit)
    small = table(20, 4)
    frame, settings = small.frame(), "1, 5, 'Shannon', 1, 0, 1:20, 1, NULL, NULL, 'leafcut'"
    x, y = frame.x0, frame.y
    calls = {
        f"BestSplitLocal(data[[1]], data$y, {settings})": lambda _: imbtree.BestSplitLocal(x, y, 1),
        f"BestSplitGlobal(data, 'y', {settings})": lambda _: imbtree.BestSplitGlobal(frame, "y", 1),
        "Entropy(c(12, 8))": lambda _: imbtree.Entropy([12, 8]),
    }
    for call, ours in calls.items():
        name = f"{call.partition('(')[0]}, {small.name}"
        yield name, ours, "R", partial(r, small, f"ImbTreeEntropy:::{call}")


def _beside_irootlab() -> Iterator[Workload]:
    if not (octave := in_irootlab()):
        return
    for test in _TESTS:
        yield _one_test(table(20, 4), test, octave)
    for test in _TESTS:
        data = table(500, 235, 3)
        fit = f"o = clssr_tree(); o.fsgt = {test}(); o = o.boot(); o = o.train(data)"
        yield *_matlab_tree(data, test)[:2], "Octave", partial(octave, data, fit)


def _one_test(data: Table, test: str, octave: Any) -> Workload:
    ours = getattr(irootlab, test)()
    call = f"if ~exist('o', 'var'), o = {test}(); end; [g, i, t] = o.test(data.X, data.classes)"
    name = f"{test}.test, {data.name}"
    return name, lambda _: ours.test(data.X, data.y), "Octave", partial(octave, data, call)
