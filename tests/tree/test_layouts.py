"""However a table is kept, it grows the tree that it grows when every column is presorted."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from ported import InputError
from ported._base import threads
from ported.criteria.shapes import Impurity, as_criterion
from ported.imbtree import ImbTreeEntropy
from ported.model.matrices import SparseMatrix
from ported.model.routing import find_leaves
from ported.sklearn import TreeClassifier
from ported.tree import concave, frontier, sorting
from ported.tree.column_choice import Draw, columns_of
from ported.tree.frontier import Frontier
from ported.tree.growth import grow, is_mixed
from ported.tree.hooks import Hooks
from ported.tree.layouts import choosing, coding
from ported.tree.layouts.choosing import quickest_layout
from ported.tree.layouts.coding import coded
from ported.tree.layouts.dense import Presorted, Unsorted
from ported.tree.layouts.sparse import Sparse
from ported.tree.layouts.tallied import Tallied, Untallied
from ported.tree.sample import Sample
from ported.tree.score_splitter import ScoreSplitter


def gini(p):
    return (p * (1 - p)).sum(axis=1)


SCORES = ["Shannon", "gini", "gain_ratio", "hellinger", gini, Impurity("mine", gini, concave=True)]
LAYOUTS = {
    "unsorted": Unsorted,
    "tallied": lambda sample, workers: Tallied(sample, workers, coded(sample)),
    "untallied": lambda sample, workers: Untallied(sample, workers, coded(sample)),
    "sparse": Sparse,
}


class LastOffer:
    """Makes growth go depth first, and asks for the best cut of every column."""

    def ported_choose_split(self, node, offers):
        return offers[-1] if offers and node.depth % 2 else None


def table(seed):
    chance = np.random.default_rng(seed)
    count, class_count = chance.choice([12, 90, 400]), int(chance.integers(2, 5))
    values = [-np.inf, -2.5, -1, -0.0, 1e-300, 1, 1 + 2e-16, 3, np.inf, np.nan][: 8 + seed % 3]
    X = chance.choice(values, (count, 9))
    X[chance.random(X.shape) < [0, 0.2, 0.5, 0.8, 0.8, 0.95, 1, 0.5, 0.5]] = 0
    X[:, -1], X[:, -2] = 7, np.abs(X[:, -2])
    y = ((X[:, 2] > 0) + chance.integers(0, class_count, count) * (X[:, 1] < 3)) % class_count
    weights = [None, None, chance.integers(1, 4, count), 10 ** chance.uniform(-2, 2, count)]
    return chance, X, y, class_count, weights[seed % 4]


def grown(sample, layout, score, limits=(1, None, 0.0), hooks=None, jobs=1, depth=99):
    score = as_criterion(score)
    min_rows, wanted, min_mass = limits
    draw = wanted and Draw(wanted, np.random.default_rng(0))
    splitter = ScoreSplitter(
        sample, (score.without_quirks or score).bind(), min_rows, draw, min_mass
    )
    splitter.layout = layout

    def may_split(nodes):
        return is_mixed(nodes.masses) & (nodes.depth < depth)

    return grow(sample, splitter, may_split, Hooks(hooks), jobs)


def fields(tree):
    rules = tree.rules
    return [x.tolist() for x in (rules.column, rules.threshold, rules.missing, tree.masses)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("seed", range(12))
def test_the_layout_changes_nothing(layout, score, seed, monkeypatch):
    monkeypatch.setattr(threads, "CELLS_WORTH_A_THREAD", 200)
    monkeypatch.setattr(sorting, "_CELLS_PER_SORT", 500)
    monkeypatch.setattr(concave, "_ENTRIES_WORTH_SAMPLING", 0)
    monkeypatch.setattr(concave, "_SHORTEST_SAMPLED", 16)
    monkeypatch.setattr(coding, "_ROWS_PER_ENTRY", 0.01)
    chance, X, y, class_count, weights = table(seed)
    if layout == "tallied" and weights is not None:
        weights = np.ceil(weights)
    limits = chance.choice([1, 1, 4]), chance.choice([None, None, 2, 5]), chance.choice([0, 0, 6.5])
    hooks = LastOffer() if seed % 5 == 4 else None
    kept = SparseMatrix(sparse.csc_array(X)) if layout == "sparse" else X
    expected = grown(Sample(X, y, class_count, weights), Presorted, score, limits, hooks)
    sample = Sample(kept, y, class_count, weights)
    tree = grown(sample, LAYOUTS[layout], score, limits, hooks, jobs=1 + seed % 3)
    assert fields(tree) == fields(expected)
    assert find_leaves(tree, kept).tolist() == find_leaves(tree, X).tolist()


@pytest.mark.parametrize("layout", ["tallied", "untallied"])
@pytest.mark.parametrize("width", [3, 8, 21])
@pytest.mark.parametrize("kind", ["plain", "missing", "weighted"])
def test_binary_columns_are_counted_right(layout, width, kind):
    """Long runs of one class and of the second value would overflow a byte first."""
    chance = np.random.default_rng(width)
    X = (chance.random((3000, width)) < np.linspace(0.5, 0.999, width)) * 1.0
    X[0] = 0
    y = (X[:, 0] * chance.integers(1, 3, len(X)) * (chance.random(len(X)) < 0.1)).astype(int)
    if kind == "missing":
        X[:, 1] = np.where(X[:, 1], 1, np.nan)
    sample = Sample(X, y, 3, chance.integers(1, 4, len(X)) if kind == "weighted" else None)
    assert fields(grown(sample, LAYOUTS[layout], "gini")) == fields(grown(sample, Presorted, gini))


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("last", [0, -0.0, -28, -29, 99, 100, 256, 0.5, 1e-30, np.inf, np.nan])
@pytest.mark.parametrize("low", [-99, 0, 96])
def test_codes_stand_for_the_values(order, kind, last, low):
    X = np.asarray(np.random.default_rng(0).integers(low, low + 4, (2000, 11)), kind, order=order)
    X[-1, -1] = last
    codes, distinct, has_gaps = coded(Sample(X, np.arange(len(X)) % 2, 2))
    np.testing.assert_array_equal(distinct[np.arange(11), codes[:, :11]], X)
    assert has_gaps == np.isnan(last)


@pytest.mark.parametrize("layout", ["presorted", *LAYOUTS])
@pytest.mark.parametrize("seed", range(8))
def test_a_row_of_weight_0_is_as_good_as_absent(layout, seed, monkeypatch):
    monkeypatch.setattr(coding, "_ROWS_PER_ENTRY", 0.01)
    monkeypatch.setattr(frontier, "_MOST_SIDES_IN_BYTES", 50)
    chance, X, y, class_count, _ = table(seed)
    weights = chance.poisson(0.5, len(y)) * (1 if layout == "tallied" else [1, 0.3][seed % 2])
    weights[-1], limits = 1, (1 + seed % 3, [None, 3][seed // 4], 0.0)
    kept = weights > 0
    rest = Sample(X[kept], y[kept], class_count, weights[kept])
    expected = grown(rest, Presorted, "gini", limits)
    X = SparseMatrix(sparse.csr_array(X)) if layout == "sparse" else X
    tree = grown(Sample(X, y, class_count, weights), LAYOUTS.get(layout, Presorted), "gini", limits)
    assert (fields(tree), tree.count.tolist()) == (fields(expected), expected.count.tolist())


def test_weights_too_heavy_to_tally_give_the_tree_of_light_ones():
    chance = np.random.default_rng(0)
    X, y, weights = chance.integers(0, 4, (2000, 5)), *chance.integers(1, 3, (2, 2000))
    light, heavy = (TreeClassifier().fit(X, y, weights * scale) for scale in (1, 2**30))
    assert fields(heavy.model_.tree)[:3] == fields(light.model_.tree)[:3]


@pytest.mark.parametrize("density", [0.003, 0.3])
def test_sparse_rows_end_where_dense_ones_do(density):
    """The thinner table grows a long path of zeros, with turns both ways."""
    chance = np.random.default_rng(0)
    X = chance.choice([-2, -1, 1, 2, np.nan], (1500, 200)) * 1.0
    X[chance.random(X.shape) > density] = 0
    fitted = TreeClassifier().fit(X[:900], chance.integers(0, 3, 900))
    assert fitted.apply(sparse.csr_array(X)).tolist() == fitted.apply(X).tolist()


@pytest.mark.parametrize("seed", range(16))
def test_tallying_changes_no_tree_of_r(seed, monkeypatch):
    chance = np.random.default_rng(seed)
    data = pd.DataFrame(chance.normal(size=(1200, 5)).round() / 3).add_prefix("x").assign(x4=1.0)
    data["y"] = pd.Categorical(np.digitize(data.x0 + chance.normal(size=len(data)), [0, 1]))
    settings = {
        "type": ["Shannon", "Renyi", "twoing", "Tsallis"][seed % 4],
        "entropy_par": [1, 2, None, 0.5][seed % 4],
        "weights": chance.integers(1, 4, len(data)) if seed % 3 == 1 else None,
        "overfit": ["none", "avoid"][seed // 4 % 2],
        "depth": 9 if seed < 8 else 5,
        "hooks": None if seed < 8 else LastOffer(),
    }
    made, trees = [], []
    monkeypatch.setattr(choosing, "Tallied", lambda *given: made.append(1) or Tallied(*given))
    for fewest in (0, np.inf):
        monkeypatch.setattr(choosing, "_FEWEST_ROWS_TO_TALLY", fewest)
        trees.append(fields(ImbTreeEntropy("y", data.columns[:-1], data, **settings).model.tree))
    assert made
    assert trees[0] == trees[1]


def test_each_kind_of_table_gets_its_layout():
    X, y = np.random.default_rng(0).normal(size=(2000, 100)), np.arange(2000) % 2

    def layout(X, draw=None, weights=None):
        return type(quickest_layout(Sample(X, y, 2, weights), threads.Workers(1), draw))

    assert layout(X) is layout(X, Draw(50, None)) is Presorted
    assert layout(np.column_stack([X.round(), X[:, 0]])) is Presorted
    assert layout(X, Draw(10, None)) is Unsorted
    assert layout(X.round()) is layout(X.round(), Draw(50, None)) is Tallied
    assert layout(X.round(), Draw(10, None)) is layout(X.round(), weights=y + 0.5) is Untallied
    assert layout(SparseMatrix(sparse.csr_array(X))) is Sparse


def test_stored_zeros_and_repeated_cells_mean_what_they_do_to_scipy():
    cells = [2.0, -2.0, 0.0, 1.0, 1.0, 3.0], [1, 1, 0, 1, 1, 0], [0, 3, 3, 6]
    given, y = sparse.csr_matrix(cells, shape=(3, 2)), np.array([0, 0, 1])
    tree = grown(Sample(SparseMatrix(given), y, 2), Sparse, "Shannon")
    assert (tree.rules.column[0], tree.rules.threshold[0]) == (0, 1.5)
    assert given.nnz == 6  # The caller's matrix is left as it was.


def test_a_sparse_table_takes_memory_by_its_values():
    chance = np.random.default_rng(0)
    X = SparseMatrix(sparse.random_array((50_000, 200_000), density=1e-5, rng=chance))
    y = chance.integers(0, 50, len(X))
    grown(Sample(X[:99], y[:99], 50), Sparse, "Shannon", depth=2)  # Compiles.
    tracemalloc.start()
    tree = grown(Sample(X, y, 50), Sparse, "Shannon", depth=5)
    arrived, peak = np.bincount(find_leaves(tree, X)), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert arrived.tolist() == (tree.count * tree.is_leaf).tolist()
    assert peak < 400 * X.rows.nnz


def test_every_set_of_varying_columns_is_as_likely_to_be_drawn():
    X = np.array([[0, 5, 0, np.nan, 0, 0], [1, 5, np.nan, np.nan, 1, 1]])
    nodes = Frontier.root(Sample(X, np.arange(2), 2)).take(np.zeros(6000, np.int64))
    _, columns = columns_of(nodes, Draw(2, np.random.default_rng(0)))
    pairs, counts = np.unique(columns.reshape(-1, 2), axis=0, return_counts=True)
    assert pairs.tolist() == [[0, 2], [0, 4], [0, 5], [2, 4], [2, 5], [4, 5]]
    assert np.abs(counts - 1000).max() < 4 * np.sqrt(1000 * 5 / 6)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
@pytest.mark.parametrize("criterion", ["gini", "fsgt_fisher"])
def test_the_estimator_takes_sparse_counts(kind, criterion):
    chance = np.random.default_rng(0)
    X, y, weights = chance.poisson(0.2, (200, 30)), *chance.integers(0, 3, (2, 200))
    ours, expected = (TreeClassifier(criterion).fit(each, y, weights) for each in (kind(X), X))
    assert fields(ours.model_.tree) == fields(expected.model_.tree)
    assert ours.predict_proba(kind(X)).tolist() == expected.predict_proba(X).tolist()


def test_the_estimator_never_makes_sparse_input_dense():
    X = sparse.eye_array(100_000, format="csr")  # 80 GB, if it were dense.
    y = np.arange(100_000) == 77
    assert TreeClassifier().fit(X, y).predict(X).nonzero()[0].tolist() == [77]
    with pytest.raises(InputError, match="sparse X is made dense"):
        TreeClassifier("fsgt_fisher").fit(X, y)


@pytest.mark.parametrize("score", ["Shannon", gini, SCORES[-1]])
@pytest.mark.parametrize("wanted", [None, 1])
@pytest.mark.parametrize("kind", [np.array, sparse.csr_array])
def test_a_table_in_which_nothing_varies_is_one_leaf(score, wanted, kind):
    X, y = np.zeros((2000, 40)), np.arange(2000) % 2
    X[:, 0] = 5
    for weights in (None, np.full(len(y), 0.3)):
        fitted = TreeClassifier(score, max_features=wanted).fit(kind(X), y, weights)
        assert len(fitted.model_.tree) == 1
