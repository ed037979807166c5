"""Showing, saving and loading a large tree, beside what scikit-learn's users do instead."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import table
from sklearn.tree import export_text
from timing import Workload
from trees import scikit_learn

import ported
from ported import views
from ported.sklearn import TreeClassifier


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield each view of one unpruned tree."""
    data = table(20_000 if quick else 100_000, 20)
    ours, theirs = TreeClassifier().fit(data.X, data.y), scikit_learn(data, None)
    size, as_text = f"{ours.get_n_leaves():,} leaves", partial(export_text, theirs, max_depth=999)
    for view in (views.tree_text, views.rules_table, views.matlab_function, views.r_function):
        yield f"{view.__name__}, {size}", partial(_show, view, ours), "export_text", as_text
    with TemporaryDirectory() as folder:
        path, pickled = Path(folder, "tree.json"), Path(folder, "tree.pickle")
        ported.save(ours, path)
        pickled.write_bytes(pickle.dumps(theirs))
        dump = "pickle", lambda: pickled.write_bytes(pickle.dumps(theirs))
        yield f"save, {size}", lambda _: ported.save(ours, path), *dump
        load = "pickle", lambda: pickle.loads(pickled.read_bytes())
        yield f"load, {size}", lambda _: ported.load(path), *load


def _show(view: Callable[[TreeClassifier], object], tree: TreeClassifier, _: int) -> object:
    return view(tree)
