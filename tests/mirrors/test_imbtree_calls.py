"""ImbTreeEntropy's mirror as users call it. The fixtures check its numbers."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

from ported import InputError
from ported.imbtree import (
    BestSplitGlobal,
    BestSplitLocal,
    CrossValid,
    ExtractRules,
    ImbTreeEntropy,
    ImbTreeEntropyInter,
    PredictTree,
)


@pytest.fixture
def arguments(iris):
    return "Species", iris.columns[:4], iris


def names(tree):
    return [node.name for node in tree.walk()]


def test_a_tree_pickles_and_shows(arguments):
    tree = pickle.loads(pickle.dumps(ImbTreeEntropy(*arguments)))
    left, right = tree.children
    assert (left.name, left.Number, left.Count, left.Leaf) == ("Petal.Length <= 1.9", 2, 50, "*")
    assert right.Probability.to_dict() == {"setosa": 0, "versicolor": 0.5, "virginica": 0.5}
    assert "Petal.Length <= 1.9" in repr(tree)
    assert "Petal.Length" in tree._repr_html_()


@pytest.mark.parametrize("type", ["gini", "twoing", "hellinger", lambda p: 1 - p.max(axis=1)])
def test_any_score_is_a_type(arguments, type):
    tree = ImbTreeEntropy(*arguments, type=type, depth=1)
    assert ExtractRules(tree)["Rule"][0] == "Petal.Length <= 1.9 -> setosa"


def test_threads_change_nothing_and_data_is_left_untouched():
    chance = np.random.default_rng(0)
    data = pd.DataFrame(chance.normal(size=(20_000, 8)).round(1)).add_prefix("x")
    data["y"] = pd.Categorical(data.x0 + chance.normal(size=20_000) > 0)
    before = data.copy()
    one, two = (ImbTreeEntropy("y", data.columns[:8], data, n_cores=n) for n in (1, 2))
    assert names(one) == names(two)
    assert data.equals(before)


def test_a_prompt_a_list_and_a_function_give_one_tree(arguments, monkeypatch, capsys):
    asked = []

    def last(offers):
        asked.append(len(offers))
        return offers[-1].number

    by_function = ImbTreeEntropyInter(*arguments, depth=2, choices=last)
    by_list = ImbTreeEntropyInter(*arguments, depth=2, choices=asked)
    monkeypatch.setattr("sys.stdin", io.StringIO("9\nx\n" + "".join(f"{n}\n" for n in asked)))
    by_prompt = ImbTreeEntropyInter(*arguments, depth=2)
    assert names(by_function) == names(by_list) == names(by_prompt)
    assert by_prompt.children[0].name == "Petal.Width <= 0.6"
    assert "[2] Petal.Width <= 0.6" in capsys.readouterr().out


@pytest.mark.parametrize(("choices", "cause"), [([], "run out"), ([3], "from 1 to 2"), (1, "list")])
def test_bad_choices_are_refused(arguments, choices, cause):
    with pytest.raises(InputError, match=cause):
        ImbTreeEntropyInter(*arguments, choices=choices)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: ImbTreeEntropy("Species", ["Petal"], d), "no column 'Petal'"),
        (lambda d: ImbTreeEntropy("Species", "Petal.Width", d.to_numpy()), "DataFrame"),
        (lambda d: ImbTreeEntropy("Species", "Petal.Width", d[:0]), "at least one row"),
        (lambda d: ImbTreeEntropy("Species", "Petal.Width", d, type="fsgt_fisher"), "score"),
        (lambda d: ImbTreeEntropy("Species", "Petal.Width", d, depth="3"), "depth"),
        (lambda d: BestSplitLocal([1, 2], d.Species, 1), "variable"),
        (lambda d: BestSplitLocal(d["Petal.Width"], d.Species, "one"), "measure_parent"),
        (lambda d: BestSplitGlobal(d, "species", 1), "no column 'species'"),
        (lambda d: PredictTree(d, d), "tree must come from"),
    ],
)
def test_bad_input_names_its_cause(iris, call, cause):
    with pytest.raises(InputError, match=cause):
        call(iris)


@pytest.mark.parametrize("used", [slice(4), slice(1, 3)])
def test_every_column_with_missing_values_is_named(iris, used):
    iris.iloc[3, 0] = iris.iloc[9, 2] = None
    with pytest.raises(InputError, match=r"2 columns: 'Sepal.Length', 'Petal.Length'$"):
        ImbTreeEntropy("Species", iris.columns[used], iris)


def test_cross_valid_finds_numbered_columns_by_their_text_as_the_learner_does():
    data = pd.DataFrame({1: np.arange(40) % 2, 2: pd.Categorical(["a", "b"] * 20)})
    assert CrossValid("2", ["1"], data, k_fold=2)["Valid"]["Accuracy"].tolist() == [1, 1]
