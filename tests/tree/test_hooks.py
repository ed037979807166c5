from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from ported import InputError, PluginError
from ported.imbtree import ImbTreeEntropy
from ported.irootlab import clssr_tree, irdata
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
