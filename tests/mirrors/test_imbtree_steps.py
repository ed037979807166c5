"""The interactive learner, a question at a time and at the command line."""

import io
import itertools
import json
import re
from pathlib import Path

import pandas as pd
import pytest

import ported
from ported import InputError
from ported.imbtree import (
    ImbTreeEntropy,
    ImbTreeEntropyInter,
    ImbTreeEntropyStep,
    InterQuestion,
    PredictTree,
)
from ported.verify import load_cases
from ported.verify.plain_values import data_frame, labelled_matrix
from ported.views import tree_text

IRIS = Path(__file__).parents[2] / "examples" / "iris.csv"
FIT = ("fit", IRIS, "--like", "ImbTreeEntropyInter", "--max-depth", 2)
RECORDED = [
    case
    for case in load_cases()
    if case.call.name == "ImbTreeEntropyInter" and "nodes" in case.expected and not case.departure
]


@pytest.fixture
def step(iris):
    return lambda *answers, **settings: ImbTreeEntropyStep(
        "Species", iris.columns[:4], iris, answers, **{"depth": 2} | settings
    )


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text.replace(" ", "\n")))


def names(tree):
    return [node.name for node in tree.walk()]


@pytest.mark.parametrize("case", RECORDED[::3], ids=lambda case: case.name)
def test_stepping_reaches_rs_tree(case):
    args = {name: value for name, value in case.args.items() if name != "newdata"}
    choices, args["data"] = args.pop("choices", []), data_frame(args["data"])
    args["cost"] = args.get("cost") and labelled_matrix(args["cost"])
    answers = []
    while isinstance(result := ImbTreeEntropyStep(**args, answers=answers), InterQuestion):
        assert list(result.answers) == answers and result.node.isLeaf
        assert all(offer.tree.Count == result.node.Count for offer in result.offers)
        answers.append(choices[len(answers)])
    assert names(result) == [node["name"] for node in case.expected["nodes"]]


def test_a_question_holds_the_tree_so_far(step):
    question = step(2, 1, overfit="none")
    assert question.node.pathString == "Root/Petal.Width >  0.6/Petal.Width <= 1.7"
    assert [node.name for node in question.waiting] == ["Petal.Width >  1.7"]
    assert question.tree.leafCount == 3 and "Petal.Width" in tree_text(question.tree)
    assert question.moot == "it is at the greatest depth" and step(2).moot is None
    data = pd.DataFrame({"a": range(4), "b": range(4), "y": pd.Categorical(list("ppqq"))})
    assert "twice min_obs" in ImbTreeEntropyStep("y", ["a", "b"], data, min_obs=2).moot


def test_an_offer_has_its_subtree_and_its_accuracy(step, iris):
    rows = iris[iris["Petal.Width"] > 0.6]
    for offer in step(2).offers:
        assert [child.name for child in offer.tree.children] == [offer.left, offer.right]
        assert offer.accuracy == (PredictTree(offer.tree, rows).Class == rows.Species).mean()


def test_best_takes_the_first_offer_from_there_on(step, iris):
    endless = itertools.chain([2, 2], itertools.repeat(1))
    by_hand = ImbTreeEntropyInter("Species", iris.columns[:4], iris, 3, choices=endless)
    assert names(step(2, 2, "best", depth=3)) == names(by_hand) != names(step("best", depth=3))
    firsts = ImbTreeEntropyInter("Species", iris.columns[:4], iris, 3, choices=itertools.repeat(1))
    assert names(step("best", depth=3)) == names(firsts)
    assert step(2, "best", depth=3).to_model().settings["choices"] == [2, "best"]


@pytest.mark.parametrize(
    ("answers", "settings", "cause"),
    [
        ([2, 3], {}, "answer 2 in choices must be from 1 to 2"),
        (["first"], {}, "answer 1 in choices must be a number"),
        ([], {"top_splits": 3}, "did you mean 'top_split'"),
        ([], {"choices": [1]}, "as answers"),
    ],
)
def test_bad_steps_are_refused(step, answers, settings, cause):
    with pytest.raises(InputError, match=cause):
        step(*answers, **settings)


def test_the_command_prompts_explains_and_undoes(cli, typing, step, tmp_path):
    typing("u 7 1 u 2 2 b ")
    status, output, screen = cli(*FIT, "--pruning", "none", "--json", "-o", tmp_path / "m.json")
    assert status == 0 and "Decision" in json.loads(output)["text"]
    assert names(ported.load(tmp_path / "m.json")) == names(step(2, 2, "best", overfit="none"))
    assert "no answer to undo" in screen and "'7' is no offer" in screen
    assert "The answer cannot matter" in screen and "training accuracy 94%" in screen


@pytest.mark.parametrize("first", ["2 ", "2 2 "])
def test_the_end_of_input_prints_how_to_resume(cli, typing, first):
    typing("2 2 b ")
    whole = cli(*FIT, "--pruning", "none")[1]
    typing(first)
    status, output, screen = cli(*FIT, "--pruning", "none")
    assert status != 0 and not output
    typing("2 2 b ".removeprefix(first))
    assert cli(*FIT, "--pruning", "none", *re.search(r"--set \S+$", screen)[0].split())[1] == whole
    assert cli(*FIT, "--pruning", "none", "--set", "choices=2,2,best")[1] == whole


def test_only_the_best_offers_can_be_cross_validated(cli):
    assert "--set choices=best" in cli(*FIT, "--cv", 3)[2]
    assert "3-fold" in cli(*FIT, "--cv", 3, "--set", "choices=best")[1]


def test_nodes_have_what_r_scripts_read(iris):
    """The values are those of R's data.tree nodes."""
    size = pd.cut(iris["Petal.Width"], [0, 0.9, 1.7, 3], labels=list("sml"), ordered=False)
    data = iris.assign(f=size.cat.reorder_categories(list("sml")))
    tree = ImbTreeEntropy("Species", ["Sepal.Length", "f"], data, depth=3, overfit="none")
    rows = [(n.feature, n.value, n.depth, n.height, n.leafCount) for n in tree.walk()]
    assert rows[:6] == [
        (None, None, 0, 4, 5),
        ("f", "(s)", 1, 1, 1),
        ("f", "(s)", 1, 3, 4),
        ("f", "(m)", 2, 2, 2),
        *[("Sepal.Length", 5.9, 3, 1, 1)] * 2,
    ]
    assert list(tree.walk())[-1].pathString == "Root/f = (l,m)/f = (l)/Sepal.Length >  5.9"
