"""Tables, cuts, linkage matrices and plots."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from aib_tables import KINDS, hard_table
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.stats import entropy

from ported import InputError
from ported.aib import agglomerate
from ported.vlfeat import to_linkage, vl_aib, vl_aibcut

# Two pairs of proportional columns, and a null.
WORDS = pd.DataFrame({"a": [1, 0], "x": [0, 3], "none": [0, 0], "b": [3, 0], "y": [0, 1]})


def information(table):
    return entropy(table.sum(axis=0)) + entropy(table.sum(axis=1)) - entropy(table.ravel())


def cuts(tree):
    return np.unique(np.linspace(1, len(tree.leaves), 8).astype(int)).tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_each_cut_is_vlfeats_and_keeps_the_stated_information(kind):
    for seed in range(5):
        table = hard_table(kind, seed)
        tree, (parents, _) = agglomerate(table), vl_aib(table)
        for n in cuts(tree):
            labels = tree.labels(n)
            assert np.array_equal(labels + 1, vl_aibcut(parents, n)[1][: len(labels)])
            merged = table @ (labels[:, None] == np.arange(n))
            assert tree.information[-n] == pytest.approx(information(merged), abs=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_scipy_draws_the_linkage_and_cuts_it_alike(kind):
    for seed in range(5):
        table = hard_table(kind, seed)
        tree = agglomerate(table)
        linkage = tree.linkage()
        assert hierarchy.is_valid_linkage(linkage, throw=True)
        assert np.array_equal(linkage, to_linkage(*vl_aib(table)))
        drawn = hierarchy.dendrogram(linkage, no_plot=True)["leaves"]
        assert sorted(drawn) == list(range(len(tree.leaves)))
        for n in cuts(tree):
            theirs = hierarchy.fcluster(linkage, n, "maxclust")
            assert len(set(theirs)) == n
            assert len(set(zip(theirs, tree.labels(n)[tree.leaves], strict=True))) == n


def test_linkage_takes_in_clustered_nulls():
    linkage = to_linkage(*vl_aib(WORDS, "ClusterNull"))
    assert hierarchy.is_valid_linkage(linkage)
    assert linkage[-1, 2:] == pytest.approx([np.log(2), 5])


def test_a_share_gives_the_fewest_clusters_that_keep_it():
    tree = agglomerate(np.random.default_rng(0).random((4, 60)))
    for share in (0.01, 0.5, 0.9, 0.999, 1):
        n = tree.clusters_for(share)
        assert tree.shares[n - 2] < share <= tree.shares[n - 1]
    assert tree.clusters_for(0) == 1


def test_rounding_is_not_taken_for_information():
    assert agglomerate(WORDS).clusters_for(1) == 2
    independent = agglomerate(np.outer([1, 2, 7], np.arange(1, 40)))
    assert independent.clusters_for(1) == 1
    assert (independent.shares == 1).all()


def test_members_come_by_name_and_heaviest_first():
    assert sorted(agglomerate(WORDS).members(2)) == [["b", "a"], ["x", "y"]]
    tree = agglomerate(WORDS.to_numpy())
    assert sorted(tree.members(2)) == [[1, 4], [3, 0]]
    assert sorted(tree.members(2, list("AX-BY"))) == [["B", "A"], ["X", "Y"]]


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr"])
@pytest.mark.parametrize("container", [sparse.coo_array, sparse.coo_matrix])
def test_sparse_tables_give_the_dense_result(container, form):
    for kind in KINDS:
        table = hard_table(kind, 0)
        found = vl_aib(container(table).asformat(form))
        np.testing.assert_equal(found, vl_aib(table))


def test_repeated_sparse_entries_add_up_and_stay_as_they_were():
    table = sparse.coo_array(([1, 2, 5, 0, 4], ([0, 0, 1, 1, 1], [0, 0, 1, 2, 3])))
    np.testing.assert_equal(vl_aib(table), vl_aib([[3, 0, 0, 0], [0, 5, 0, 4]]))
    assert table.data.tolist() == [1, 2, 5, 0, 4]


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda tree: tree.labels(0), "from 1 to 4"),
        (lambda tree: tree.labels(5), "from 1 to 4"),
        (lambda tree: tree.labels(1.5), "whole number"),
        (lambda tree: tree.plot(5), "from 1 to 4"),
        (lambda tree: tree.clusters_for(90), "from 0 to 1"),
        (lambda tree: tree.members(2, ["a"]), "1 entries, for 5 values"),
        (lambda tree: tree.members(2, dict.fromkeys("abcde")), "column order"),
        (lambda tree: agglomerate([[1], [2]]).linkage(), "at least two"),
    ],
)
def test_impossible_requests_are_refused(use, cause):
    with pytest.raises(InputError, match=cause):
        use(agglomerate(WORDS))


def test_plot_names_each_branch_and_draws_the_curve():
    names = ["$a_$", "<x>", "none", "b", "y"]
    figure = agglomerate(WORDS).plot(2, names)
    branches, curve = figure.axes
    labels = branches.get_yticklabels()
    colours = {label.get_text(): label.get_color() for label in labels}
    assert colours["$a_$"] == colours["b"] != colours["<x>"] == colours["y"]
    assert curve.lines[0].get_xydata().tolist() == [[1, 0], [2, 100], [3, 100], [4, 100]]
    assert {"$a_$", "<x>"} <= set(ElementTree.fromstring(figure.content("svg")).itertext())


@pytest.mark.parametrize(
    ("values", "cut", "branches"), [(1, 1, 1), (2, None, 2), (200, 45, 45), (200, 150, 30)]
)
def test_plot_shows_the_top_of_any_tree(values, cut, branches):
    table = np.random.default_rng(0).random((3, values))
    figure = agglomerate(np.pad(table, [(0, 0), (1, 0)])).plot(cut)
    assert len(figure.axes[0].get_yticklabels()) == branches
    assert figure.content("png").startswith(b"\x89PNG")
