from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Barrier

import numpy as np
import pandas as pd
import pytest

from ported import InputError, PluginError
from ported.imbtree import ImbTreeEntropy
from ported.irootlab import clssr_tree, irdata
from ported.plugin import Offer
from ported.registry import registry
from ported.sklearn import TreeClassifier


@pytest.fixture(params=["TreeClassifier", "ImbTreeEntropy", "clssr_tree"])
def fit(request, iris):
    """Fit iris with some hooks, and return the flat tree."""
    X, y = iris.iloc[:, :4], iris.Species
    learners = {
        "TreeClassifier": lambda hooks: TreeClassifier(hooks=hooks).fit(X, y),
        "ImbTreeEntropy": lambda hooks: ImbTreeEntropy(
            "Species", X.columns, iris, overfit="none", hooks=hooks
        ),
        "clssr_tree": lambda hooks: (
            clssr_tree("Shannon", hooks=hooks).boot().train(irdata(X, y.cat.codes))
        ),
    }
    return lambda *hooks: learners[request.param](list(hooks)).to_model().tree


class StopAt:
    def __init__(self, depth):
        self.depth = depth

    def ported_stop_nodes(self, nodes):
        return np.full(len(nodes.count), nodes.depth >= self.depth)


def test_a_hook_stops_nodes(fit):
    assert fit(StopAt(2)).count.tolist() == [150, 50, 100, 54, 46]


def test_a_hook_chooses_among_offers_that_come_best_first(fit):
    class Sepals:
        def ported_choose_split(self, node, offers):
            assert [o.score for o in offers] == sorted((o.score for o in offers), reverse=True)
            assert len(node.rows) == node.masses.sum()
            return next((offer for offer in offers if offer.column < 2), False)

    assert set(fit(Sepals()).rules.column) == {-1, 0, 1}


def test_a_hook_that_gives_no_answer_changes_nothing(fit):
    class Silent:
        def ported_choose_split(self):
            return None

    assert fit(Silent()).rules.threshold.tolist() == fit().rules.threshold.tolist()


def test_a_hook_prunes(fit):
    class BelowTheRoot:
        def ported_prune(self, tree):
            return tree.depth == 1

    assert fit(BelowTheRoot()).count.tolist() == [150, 50, 100]


def test_a_hook_watches_progress(fit):
    seen = []

    class Watch:
        def ported_progress(self, share, node_count):
            seen.append((share, node_count))

    tree = fit(Watch())
    assert len(seen) > 2 and seen == sorted(seen) and seen[-1] == (1, len(tree))


def test_a_registered_hook_acts_only_when_selected(fit, monkeypatch):
    before = len(fit())
    monkeypatch.setitem(registry()._entries, "tree hook", registry().entries("tree hook"))
    registry().add("tree hook", "stump", StopAt(1))
    assert (len(fit()), len(fit("stump"))) == (before, 3)
    with pytest.raises(InputError, match="did you mean 'stump'"):
        fit("stomp")


def test_two_fits_at_once_do_not_interfere(fit):
    both_growing = Barrier(2, timeout=60)

    class InStep(StopAt):
        def ported_stop_nodes(self, nodes):
            if nodes.depth < 2:
                both_growing.wait()
            return super().ported_stop_nodes(nodes)

    with ThreadPoolExecutor(2) as pool:
        trees = list(pool.map(fit, [InStep(1), InStep(2)]))
    assert [tree.count.tolist() for tree in trees] == [[150, 50, 100], [150, 50, 100, 54, 46]]


@pytest.mark.parametrize(
    ("name", "method", "cause"),
    [
        ("ported_stop_nodes", lambda self, nodes: [1, 2, 3], "must return 1 booleans"),
        ("ported_prune", lambda self, tree: 1 / 0, "ZeroDivisionError"),
        ("ported_choose_split", lambda self: 0, "must return an offer"),
        ("ported_prune", lambda self, forest: None, "forest"),
        ("ported_proon", lambda self: None, "ported_proon"),
    ],
)
def test_a_broken_hook_is_named(fit, name, method, cause):
    with pytest.raises(PluginError, match=cause) as caught:
        fit(type("Mine", (), {name: method})())
    assert "Mine" in str(caught.value)


class CutsTheRoot:
    def __init__(self, make):
        self.make = make

    def ported_choose_split(self, node, offers):
        return self.make(node, offers) if node.depth == 0 else None


@pytest.mark.parametrize(
    "make",
    [
        lambda node, offers: Offer(1, 3.05),
        lambda node, offers: replace(offers[0], column=1, threshold=3.05),
        lambda node, offers: Offer(1, np.median(node.values(1)) + 0.05),
    ],
)
def test_a_hook_makes_a_cut_of_its_own(fit, iris, make):
    tree, narrow = fit(CutsTheRoot(make)), iris[iris["Sepal.Width"] <= 3.05]
    assert (tree.rules.column[0], tree.rules.threshold[0]) == (1, 3.05)
    assert tree.masses[1].tolist() == narrow.Species.value_counts(sort=False).tolist()
    assert tree.depth.max() > 2


def test_an_offer_made_again_gives_the_same_tree(fit):
    class Again:
        def ported_choose_split(self, offers):
            return Offer(offers[0].column, offers[0].threshold) if offers else False

    assert fit(Again()).rules.threshold.tolist() == fit().rules.threshold.tolist()


def test_a_cut_with_an_empty_side_makes_a_leaf(fit):
    assert len(fit(CutsTheRoot(lambda node, offers: Offer(0, 99)))) == 1


@pytest.mark.parametrize(
    ("cut", "cause"),
    [(Offer(4, 1.0), "column must be"), (Offer(0), "threshold"), (Offer(0, np.nan), "threshold")],
)
def test_a_cut_that_cannot_be_made_is_named(fit, cut, cause):
    with pytest.raises(PluginError, match=f"CutsTheRoot.*{cause}"):
        fit(CutsTheRoot(lambda node, offers: cut))


def test_a_pruner_cannot_change_the_tree(fit):
    class Normalises:
        def ported_prune(self, tree):
            tree.masses[:] /= tree.count[:, None]

    class Moves:
        def ported_prune(self, tree):
            tree.rules.threshold[0] = 0

    for pruner in (Normalises, Moves):
        with pytest.raises(PluginError, match="read-only"):
            fit(pruner())


@pytest.fixture
def publish(monkeypatch):
    monkeypatch.setitem(registry()._entries, "tree hook", registry().entries("tree hook"))
    return partial(registry().add, "tree hook")


@pytest.mark.parametrize("published", [StopAt, StopAt(9), lambda depth: StopAt(depth)])
def test_a_published_hook_takes_parameters(fit, publish, published):
    publish("stop", published)
    assert (len(fit("stop:depth=1")), len(fit({"stop": {"depth": 2}}))) == (3, 5)
    with pytest.raises(InputError, match="depth"):
        fit("stop:dept=1")


def test_a_hook_takes_parameters_on_the_command_line(cli, publish, iris, tmp_path):
    class Root:
        def __init__(self, column, at):
            self.column, self.at = column, at

        def ported_choose_split(self, node):
            return node.depth == 0 and Offer(node.column_names.index(self.column), self.at[1])

    publish("root", Root)
    iris.to_csv(tmp_path / "iris.csv", index=False)
    _, printed, _ = cli("fit", tmp_path / "iris.csv", "--hook", "root:column=Sepal.Width,at=[2,3]")
    assert "\nSepal.Width <= 3 " in printed


class Counts:
    """Stops after three splits, and prunes only if it is the object that counted them."""

    def __init__(self):
        self.splits = []

    def ported_stop_nodes(self, nodes):
        self.splits += [nodes.depth]
        return len(self.splits) > 3

    def ported_prune(self, tree):
        return tree.depth == len(self.splits) - 2


@pytest.mark.parametrize("published", [Counts, Counts()])
def test_each_fit_has_its_own_copy_of_a_published_hook(fit, publish, published):
    publish("counts", published)
    with ThreadPoolExecutor(2) as pool:
        assert [len(tree) for tree in pool.map(fit, ["counts"] * 4)] == [5] * 4
    fit(mine := Counts())
    assert mine.splits == [0, 1, 2, 3]


def test_a_hooks_own_cut_keeps_the_leaf_size(iris):
    X, hook = iris.iloc[:, :4], CutsTheRoot(lambda node, offers: Offer(0, 4.45))  # Four rows.
    for size, nodes in ((4, 3), (5, 1)):
        ours = TreeClassifier(max_depth=1, min_samples_leaf=size, hooks=hook).fit(X, iris.Species)
        rs = ImbTreeEntropy("Species", X.columns, iris, 1, size, overfit="none", hooks=hook)
        assert len(ours.model_.tree) == len(rs.to_model().tree) == nodes


@pytest.mark.parametrize("missing_left", [False, True])
def test_a_hooks_own_cut_places_levels_and_missing_values(missing_left):
    X = pd.DataFrame({"x": [1, 2, 3, 4, 5, np.nan], "f": pd.Categorical([*"ababc", None])})
    for cut, goes_left in [
        (Offer(0, 3.5), [True, True, True, False, False]),
        (Offer(1, left_levels=[2, 0]), [True, False, True, False, True]),
    ]:
        hook = CutsTheRoot(lambda *_, cut=cut: replace(cut, missing_left=missing_left))
        fitted = TreeClassifier(max_depth=1, hooks=hook).fit(X, [0, 0, 1, 1, 0, 1])
        assert (fitted.apply(X) == 1).tolist() == [*goes_left, missing_left]
        assert fitted.model_.tree.count[1] == 3 + missing_left


def test_rs_learner_takes_a_hooks_set_of_levels():
    data = pd.DataFrame({"f": list("abcabcab"), "y": list("ppqpqqpq")}, dtype="category")
    hook = CutsTheRoot(lambda node, offers: Offer(0, left_levels=[1]))
    tree = ImbTreeEntropy("y", "f", data, min_obs=1, overfit="none", hooks=hook)
    assert [(each.name, each.Count) for each in tree.children] == [("f = (b)", 3), ("f = (a,c)", 5)]


@pytest.mark.parametrize("criterion", ["gini", "fsgt_fisher"])
def test_a_nodes_rows_are_the_callers(iris, criterion):
    X, y, weights, seen = (
        iris.iloc[:, :4].to_numpy(),
        iris.Species.cat.codes,
        np.arange(150) % 3,
        [],
    )

    class Looks:
        def ported_choose_split(self, node):
            seen.append(node.rows.tolist())
            assert node.masses.tolist() == np.bincount(y[node.rows], weights[node.rows], 3).tolist()
            assert node.values(2).tolist() == X[node.rows, 2].tolist()
            assert node.classes.tolist() == y[node.rows].tolist()

    TreeClassifier(criterion, hooks=Looks()).fit(X, y, weights)
    assert seen[0] == weights.nonzero()[0].tolist() and len(seen) > 2
