"""IRootLab's mirror as users call it. The fixtures check its numbers."""

import pickle

import numpy as np
import pytest

from ported import InputError
from ported.irootlab import (
    clssr_tree,
    decider,
    fsgt,
    fsgt_fisher,
    fsgt_infgain,
    fsgt_maxentr,
    irdata,
)

TESTS = [fsgt_maxentr, fsgt_infgain, fsgt_fisher]


@pytest.fixture
def data():
    return irdata([[5, 1], [3, 2], [4, 7], [6, 8]], [0, 0, 1, 1], ["low", "high"])


def test_boot_and_train_return_copies(data):
    fresh = clssr_tree()
    fresh.no_levels_max = 2
    booted = fresh.boot()
    trained = booted.train(data)
    assert (fresh.nodes, booted.nodes, trained.boot().nodes) == ([], [], [])
    root = trained.nodes[0]
    assert (root.feaidx, root.threshold, root.idx_left, root.idx_right) == (2, 4.5, 2, 3)
    with pytest.raises(InputError, match="boot"):
        fresh.train(data)
    with pytest.raises(InputError, match="not trained"):
        booted.use(data)


def test_a_subclass_of_fsgt_sees_each_nodes_rows_in_their_order(data):
    seen = []

    class FirstMean(fsgt):
        def test(self, X, classes):
            seen.append(X[:, 0].tolist())
            return None, 1, X[:, 0].mean()

    tree = clssr_tree(FirstMean()).boot().train(data)
    assert seen == [[5, 3, 4, 6], [3, 4], [5, 6]]
    assert [node.threshold for node in tree.nodes if node.feaidx] == [4.5, 3.5, 5.5]


def test_an_overridden_built_in_is_not_bypassed(data):
    class Shifted(fsgt_infgain):
        def test(self, X, classes):
            grades, idx, threshold = super().test(X, classes)
            return grades, idx, threshold + 1

    assert clssr_tree(Shifted()).boot().train(data).nodes[0].threshold == 5.5


@pytest.mark.parametrize("name", ["Shannon", "Kapur", "gini", "hellinger", "fsgt_fisher"])
def test_any_registered_criterion_works(data, name):
    assert clssr_tree(name).boot().train(data).use(data).X.tolist() == [[1, 0]] * 2 + [[0, 1]] * 2


def test_a_vector_is_a_row_or_a_column_as_the_other_sizes_tell(data):
    assert fsgt_infgain().test([1, 2, 4], [0, 0, 1])[1:] == (1, 3)
    assert len(fsgt_fisher().test([1, 2, 4], [0])[0]) == 3
    tree = clssr_tree().boot().train(data)
    assert tree.use(irdata([4, 7])).X.tolist() == [[0, 1]]
    with pytest.raises(InputError, match="1 features"):
        tree.use(irdata([[4], [7]]))


def test_decider_takes_the_first_likeliest_class_or_refuses():
    probabilities = irdata([[0.5, 0.5], [0.1, 0.9], [0, 0]])
    assert decider().use(probabilities).classes.tolist() == [0, 1, 0]
    assert decider(0.6).use(probabilities).classes.tolist() == [-1, 1, -1]


def test_a_tree_pickles_and_shows(data):
    tree = pickle.loads(pickle.dumps(clssr_tree().boot().train(data)))
    assert tree.use(data).X[:, 1].tolist() == [0, 0, 1, 1]
    assert "fea2 <= 4.5 -> low" in repr(tree)
    assert "fea2" in tree._repr_html_()
    assert clssr_tree()._repr_html_() is None


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize("order", "CF")
def test_any_layout_gives_one_answer_and_is_left_untouched(test, order):
    wide = np.asarray(np.random.default_rng(0).normal(size=(40, 6)), order=order)
    X, classes = wide[::-2, ::2], np.arange(20) % 2
    before = wide.copy()
    assert test().test(X, classes[:, None])[1:] == test().test(X.tolist(), classes.tolist())[1:]
    assert (wide == before).all() and wide.flags.writeable


@pytest.mark.parametrize("test", TESTS)
@pytest.mark.parametrize(
    ("X", "classes", "cause"),
    [
        ([], [], "empty"),
        ([[1], [2, 3]], [0, 1], "rectangular"),
        (np.zeros((2, 2, 2)), [0, 1], "matrix"),
        ([["a"], ["b"]], [0, 1], "real numbers"),
        ([[1j], [2]], [0, 1], "real numbers"),
        ([[1], [np.nan]], [0, 1], "row 2, column 1"),
        ([[1], [2]], [0], "1 entries for the 2 rows"),
        ([[1], [2]], [0, 0.5], "whole"),
        ([[1], [2]], [0, 1e15], "limit"),
    ],
)
def test_bad_input_names_its_cause(test, X, classes, cause):
    with pytest.raises(InputError, match=cause):
        test().test(X, classes)
    with pytest.raises(InputError, match=cause):
        clssr_tree(test()).boot().train(irdata(X, classes))
