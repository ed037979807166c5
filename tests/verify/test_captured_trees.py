"""The recorders that need no Python, and the files that they write."""

import copy
import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import ported
from ported.imbtree import PredictTree
from ported.irootlab import irdata
from ported.verify import check, load_cases
from ported.verify.plain_values import data_frame
from ported.workflow.captured import open_captured

# Written by the recorders: each fit.yaml captures the call that trained the tree in its tree.json.
SAMPLES = Path(__file__).parent / "captured"
DOCUMENTS = [json.loads(path.read_text("utf-8")) for path in sorted(SAMPLES.glob("*.json"))]

IROOTLAB = """
data = irdata(); data.X = [1 2; 2 1; 3 3; 4 0; 5 7; 2 2; 0 9] / 3;
data.classes = [0; 1; 0; 1; 1; 2; 2]; data.classlabels = {'no', 'say "é"', '007'};
fresh = irdata(); fresh.X = [data.X; data.X + 1/6; NaN 1];
tree = clssr_tree(); tree.no_levels_max = Inf;
ported_capture('irootlab-fit.yaml', 'clssr_tree', tree, data, fresh);
tree = tree.boot(); ported_capture('irootlab-tree.json', tree.train(data));
"""
IMBTREE = """
library(ImbTreeEntropy); source("ported_capture.R")
i <- 1:40
d <- data.frame(x = (i * 7) %% 11 / 3, f = factor(c("no", "010", "t u", "Q")[i %% 4 + 1]), id = i)
d$y <- factor(ifelse(d$x > 2, "oak", ifelse(d$f %in% c("no", "Q") | i %% 7 == 0, "ash", "elm")))
fresh <- d; fresh$f[1:5] <- NA
ported_capture("imbtree-fit.yaml", ImbTreeEntropy("y", c("x", "f"), d, 3, min_obs = 2), fresh)
ported_capture("imbtree-tree.json", ImbTreeEntropy("y", c("x", "f"), d, 3, min_obs = 2) -> tree)
"""


def assert_irootlab_tree_is_the_original(folder):
    (case,) = load_cases([folder / "irootlab-fit.yaml"])
    assert check(case).holds
    tree = ported.load(folder / "irootlab-tree.json")
    assert tree.use(irdata(case.args["use_X"])).X.tolist() == case.expected["use"]
    assert tree.get_treedescription() == case.expected["description"]
    assert [n.threshold for n in tree.nodes] == [n["threshold"] for n in case.expected["nodes"]]


def assert_imbtree_tree_is_the_original(folder):
    (case,) = load_cases([folder / "imbtree-fit.yaml"])
    assert check(case).holds
    assert [column["name"] for column in case.args["data"]["columns"]] == ["x", "f", "y"]
    tree = ported.load(folder / "imbtree-tree.json")
    predicted = PredictTree(tree, data_frame(case.args["newdata"]))
    assert predicted.to_dict("list") == case.expected["predict"]
    assert [node.name for node in tree.walk()] == [node["name"] for node in case.expected["nodes"]]


def test_stored_captures_predict_as_the_originals_did():
    assert_irootlab_tree_is_the_original(SAMPLES)
    assert_imbtree_tree_is_the_original(SAMPLES)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.name)
def test_a_captured_tree_can_be_saved_and_shown(path, cli, tmp_path):
    ported.save(ported.load(path), tmp_path / "saved.json")
    shown = cli("show", path)
    assert shown[0] == 0 and cli("show", tmp_path / "saved.json") == shown


@pytest.fixture
def session(cli, tmp_path):
    """Run code in a folder that holds nothing but the recorders."""
    assert cli("record", "--recorders", tmp_path)[0] == 0

    def run(command, name, code):
        (tmp_path / name).write_text(code, "utf-8")
        subprocess.run([*command, name], cwd=tmp_path, check=True)

    return run


def test_capturing_vlfeat_calls(needs, session, tmp_path):
    needs("VLFeat")
    code = """
    Pcx = [1 2 5 1; 3 1 1 9] / 7; parents = vl_aib(Pcx); [cut, map] = vl_aibcut(parents, 2);
    ported_capture('1.yaml', 'vl_aib', Pcx, 'ClusterNull');
    ported_capture('2.yaml', 'vl_aibcut', parents, 2);
    ported_capture('3.yaml', 'vl_aibcutpush', map, [1 2; 3 4]);
    ported_capture('4.yaml', 'vl_aibcuthist', map, [1 2], 'Nulls', 'first');
    ported_capture('5.yaml', 'vl_aibhist', parents, 3);
    ported_capture('6.yaml', 'vl_aibcut', parents, 9);
    """
    session([needs("Octave"), "--norc"], "work.m", code)
    cases = load_cases([tmp_path])
    assert [check(case).holds for case in cases] == [True] * 6
    assert cases[0].args["Pcx"] == (np.array([[1, 2, 5, 1], [3, 1, 1, 9]]) / 7).tolist()
    assert "raises" in cases[5].expected


def test_capturing_from_irootlab(needs, session, tmp_path):
    needs("IRootLab")
    code = "addpath(genpath(getenv('PORTED_IROOTLAB')), '-end');" + IROOTLAB
    session([needs("Octave"), "--norc"], "work.m", code)
    assert_irootlab_tree_is_the_original(tmp_path)


def test_capturing_from_imbtree(needs, session, tmp_path, monkeypatch):
    needs("ImbTreeEntropy")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    more = """
    ported_capture("1.yaml", ImbTreeEntropy:::Entropy(table(d$y), 2, "Renyi"))
    ported_capture("2.yaml", BestSplitLocal(d$f, d$y, 1.5))
    ported_capture("3.yaml", BestSplitGlobal(d, "y", 1.5, min_obs = 3))
    ported_capture("4.yaml", ImbTreeEntropyInter("y", c("x", "id"), d, 1), choices = c(2, 1, 1))
    ported_capture("5.yaml", ImbTreeEntropy("y", "x", d, depth = 0))
    ported_capture("root.json", ImbTreeEntropy("y", "x", d, min_obs = 40) -> root)
    """
    session([needs("R")], "work.R", IMBTREE + more)
    assert_imbtree_tree_is_the_original(tmp_path)
    assert [check(case).holds for case in load_cases([tmp_path])] == [True] * 6
    root = ported.load(tmp_path / "root.json")
    assert list(PredictTree(root, pd.DataFrame({"x": [1.0]}))["Class"]) == [root.Class]


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@settings(max_examples=300)
@given(st.data())
def test_a_damaged_capture_is_refused_or_still_a_sound_tree(data):
    document = copy.deepcopy(data.draw(st.sampled_from(DOCUMENTS)))
    *path, key = data.draw(st.sampled_from(list(places(document))[1:]))
    holder = document
    for step in path:
        holder = holder[step]
    holder[key] = data.draw(
        st.sampled_from([None, 0, 1, -1, 2.0, 10**400, np.nan, "", "x", [], {}])
    )
    if data.draw(st.booleans()):
        del holder[key]
    try:
        model = open_captured(document)
    except ported.InputError:
        return
    tree = model.tree
    assert tree.end[0] == len(tree) and tree.rules.column.max() < len(model.columns)
    assert np.isfinite(model.probabilities).all() and model.labels.max() < len(model.classes)


def test_a_capture_is_checked_as_a_saved_model_is():
    document = json.loads((SAMPLES / "imbtree-tree.json").read_text("utf-8"))
    document["nodes"][0]["Count"] += 1
    with pytest.raises(ported.InputError, match="not the sum of its children's"):
        open_captured(document)


def test_a_null_level_is_the_one_that_addna_adds():
    document = json.loads((SAMPLES / "imbtree-tree.json").read_text("utf-8"))
    document["columns"][1]["levels"].append(None)
    assert open_captured(document).columns[1].levels[-1] == "<NA>"
