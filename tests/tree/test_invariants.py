import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import ported
import ported.views
from ported._base import threads
from ported.imbtree import ImbTreeEntropy, PredictTree, PrintTree
from ported.irootlab import clssr_tree, irdata
from ported.sklearn import TreeClassifier

CRITERIA = st.sampled_from(
    ["Shannon", "gini", "Kapur", "gain_ratio", "twoing", "hellinger", "fsgt_maxentr", "fsgt_fisher"]
)


@st.composite
def tables(draw):
    chance = np.random.default_rng(draw(st.integers(0, 2**32)))
    count, gaps = draw(st.integers(1, 120)), draw(st.sampled_from([0, 0.2]))
    X = pd.DataFrame(
        {
            "number": chance.normal(size=count),
            "tied": chance.integers(0, 4, count) / 1.0,
            "extreme": chance.choice(
                [-np.inf, -1e308, 0, 5e-324, 1, 1 + 2e-16, 1e308, np.inf], count
            ),
            "text": chance.choice(list("abcde"), count),
            "ordered": pd.Categorical(chance.integers(0, 4, count), [3, 1, 0, 2], ordered=True),
        }
    )
    X = X.mask(chance.random(X.shape) < gaps)
    return X, chance.integers(0, draw(st.integers(1, 5)), count), chance


def layout(fitted):
    tree = fitted.to_model().tree
    rules = tree.rules
    fields = (rules.column, rules.threshold, rules.missing, rules.levels, rules.places, tree.masses)
    return [each.tolist() for each in fields]


@settings(max_examples=60)
@given(tables(), CRITERIA, st.integers(1, 4))
def test_children_add_up_and_rows_reach_the_leaves_that_counted_them(table, criterion, leaf_size):
    X, y, chance = table
    weights = chance.uniform(0.1, 5, len(y))
    fitted = TreeClassifier(criterion, min_samples_leaf=leaf_size).fit(X, y, weights)
    tree = fitted.model_.tree
    inner = np.flatnonzero(~tree.is_leaf)
    left, right = tree.left[inner], tree.right[inner]
    assert (tree.count[inner] == tree.count[left] + tree.count[right]).all()
    np.testing.assert_allclose(tree.masses[inner], tree.masses[left] + tree.masses[right], 1e-13)
    arrived = np.bincount(fitted.apply(X), minlength=len(tree))
    assert (arrived == tree.count * tree.is_leaf).all()
    assert tree.count.min() >= min(leaf_size, len(y))


@settings(max_examples=40)
@given(tables(), st.sampled_from(["Shannon", "gini", "Renyi", "gain_ratio", "hellinger"]))
def test_whole_weights_equal_repeated_rows(table, criterion):
    X, y, chance = table
    repeats = chance.integers(1, 4, len(y))
    rows = np.arange(len(y)).repeat(repeats)
    weighted = TreeClassifier(criterion).fit(X, y, repeats)
    assert layout(weighted) == layout(TreeClassifier(criterion).fit(X.iloc[rows], y[rows]))


@settings(max_examples=60)
@given(tables(), CRITERIA, st.booleans())
def test_row_order_changes_nothing(table, criterion, weighted):
    X, y, chance = table
    weights, rows = chance.uniform(0.1, 5, len(y)) ** weighted, chance.permutation(len(y))
    shuffled = TreeClassifier(criterion).fit(X.iloc[rows], y[rows], weights[rows])
    assert layout(shuffled) == layout(TreeClassifier(criterion).fit(X, y, weights))


@settings(max_examples=30)
@given(tables(), CRITERIA)
def test_thread_count_changes_nothing(table, criterion):
    X, y, _ = table
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(threads, "CELLS_WORTH_A_THREAD", 1)
        trees = [layout(TreeClassifier(criterion, n_jobs=jobs).fit(X, y)) for jobs in (1, 2, 4)]
    assert trees[0] == trees[1] == trees[2]


@settings(max_examples=20)
@given(tables(), CRITERIA)
def test_save_and_load_change_nothing(tmp_path_factory, table, criterion):
    X, y, _ = table
    fitted, path = TreeClassifier(criterion).fit(X, y), tmp_path_factory.mktemp("model") / "m.json"
    ported.save(fitted, path)
    assert layout(ported.load(path)) == layout(fitted)
    assert (ported.load(path).predict_proba(X) == fitted.predict_proba(X)).all()


@settings(max_examples=30)
@given(tables())
def test_an_unpruned_tree_separates_all_distinct_rows(table):
    X, _, chance = table
    X = X.drop_duplicates()
    y = chance.integers(0, 3, len(X))
    assert TreeClassifier().fit(X, y).predict(X).tolist() == y.tolist()


@pytest.mark.parametrize("learner", ["TreeClassifier", "clssr_tree", "ImbTreeEntropy"])
def test_a_chain_5000_deep(learner, tmp_path, capsys):
    x, y = np.arange(5002.0), np.arange(5002) % 2
    data = pd.DataFrame({"x": x, "y": pd.Categorical(y)})
    if learner == "TreeClassifier":
        fitted, predict = TreeClassifier().fit(x[:, None], y), lambda t: t.predict(x[:, None])
        text = ported.views.tree_text(fitted)
    elif learner == "clssr_tree":
        fitted = clssr_tree(pruningtype=0).boot().train(irdata(x, y, ["a", "b"]))
        text, predict = fitted.get_treedescription(), lambda t: t.use(irdata(x)).X.argmax(axis=1)
    else:
        fitted = ImbTreeEntropy("y", "x", data, depth=10_000, min_obs=1, overfit="none")
        PrintTree(fitted)
        text, predict = capsys.readouterr().out, lambda t: PredictTree(t, data)["Class"]
    assert fitted.to_model().tree.depth.max() >= 5000
    assert text.count("\n") >= 10_000
    ported.save(fitted, tmp_path / "chain.json")
    for copy in (pickle.loads(pickle.dumps(fitted)), ported.load(tmp_path / "chain.json")):
        assert (np.asarray(predict(copy)) != y).sum() <= 1  # R leaves the last two rows together.


def rise(left, right):
    change = right[:, 1] / right.sum(axis=1) - left[:, 1] / left.sum(axis=1)
    return np.where(change > 0, change, -np.inf)


@pytest.mark.parametrize("given", [{"monotonic_cst": [1]}, {"criterion": rise}])
def test_missing_values_go_left_where_only_that_is_allowed(given):
    X, y = np.repeat([np.nan, 1, 2], 4)[:, None], [0] * 5 + [1] * 7
    assert TreeClassifier(max_depth=1, **given).fit(X, y).apply(X).tolist() == [1] * 8 + [2] * 4
