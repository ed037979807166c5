"""What the app builds on, without a browser: roles, code that reproduces, shells and marks."""

import json
import os
import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ET
from base64 import b64encode
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ported import InputError, views, workflow
from ported._base.shells import SHELLS
from ported.workflow.chosen_data import Data, NamedFile, with_role
from ported.workflow.recipes import Recipe
from ported.workflow.reproducing import training_code
from ported.workflow.saving import model_json

WORDS = ["a b", "it's", "‘q’", 'say "x" & y', "$(a) `b` $c", "%PATH%", "a^b|c", "dir\\", "1,2"]
WORDS += ["007", "1e3", "@a", "a;b", "{'a': [1]}", "naïve", "--missing=", "!x!", "#", "x=0:0.5:2"]
ECHO = [sys.executable, "-c", "import sys, json; print(json.dumps(sys.argv[1:]))"]


@pytest.fixture
def data(tmp_path, monkeypatch, iris):
    """Return the data of a file that has ids, groups and weights, with some chosen roles."""
    monkeypatch.chdir(tmp_path)
    rows = np.arange(len(iris))
    more = pd.DataFrame({"id": rows, "plot, no.": rows % 10, "w": 1 + rows % 3})
    more.join(iris).to_csv("-iris.tsv", sep="\t", index=False)
    file = NamedFile("-iris.tsv", "-iris.tsv", {"separator": "\t", "heading": True})
    return lambda **chosen: Data.of(file, file.table(), chosen)


@pytest.mark.parametrize(
    ("learner", "chosen", "fields"),
    [
        ("TreeClassifier", {"plot, no.": "group"}, {"given": {"min_samples_leaf": 0.1}}),
        ("TreeClassifier", {"plot, no.": "group", "w": "weights"}, {"folds": 3, "seed": 2}),
        (
            "TreeClassifier",
            {"id": "feature"},
            {"given": {"max_features": "sqrt", "pruning": "chi2"}},
        ),
        ("ImbTreeEntropy", {}, {"given": {"depth": np.inf}, "folds": 2}),
        ("clssr_tree", {}, {"given": {"fsgt": "Renyi"}, "criterion_values": {"alpha": 0.5}}),
        ("clssr_tree", {}, {"grid": {"no_levels_max": "2:3"}, "folds": 2, "outer_folds": 2}),
    ],
)
def test_the_code_gives_the_same_model_and_scores(data, cli, capsys, learner, chosen, fields):
    recipe = Recipe(data(**chosen), learner, **fields)
    code, saved = training_code(recipe), Path("model.json")
    model = model_json(recipe.tune().best_model if recipe.grid else recipe.fit())
    status, printed, errors = cli(*code.commands[0][1:])
    assert status == 0 and saved.read_text("utf-8") == model, errors
    saved.unlink()
    exec(code.python, {})
    report = capsys.readouterr().out
    assert saved.read_text("utf-8") == model
    assert printed.endswith(report) and ("Accuracy" in report) == bool(recipe.folds)


def test_a_column_is_kept_only_on_request_and_one_column_has_a_single_role(data):
    assert data().role_by_column()["id"] == "ignore"
    assert "features" not in data(w="feature").arguments
    kept = data(id="feature", w="ignore").roles.features
    assert kept[:3] == ["id", "plot, no.", "Sepal.Length"] and len(kept) == 6
    assert with_role({"a": "target", "b": "ignore"}, "c", "target") == {
        "b": "ignore",
        "c": "target",
    }


def test_a_row_is_not_a_share(data):
    rows = data()
    one, same, share = (
        Recipe(rows, "TreeClassifier", {"min_samples_leaf": n}) for n in (1, 1, 1.0)
    )
    assert one == same != share and one != Recipe(data(), "TreeClassifier", one.given)


@pytest.mark.parametrize("shell", SHELLS)
def test_a_shell_passes_every_word_on(shell):
    words = [each for each in WORDS if "%" not in each or shell != "Command Prompt"]
    line = SHELLS[shell]([*ECHO, *words])
    if shell == "PowerShell":
        if not shutil.which("pwsh"):
            pytest.skip("it needs PowerShell's pwsh on PATH")
        encoded = b64encode(f"& {line}".encode("utf-16-le")).decode()
        said = subprocess.check_output(["pwsh", "-NoProfile", "-EncodedCommand", encoded])
    elif (shell == "Command Prompt") == (os.name == "nt"):
        said = subprocess.check_output(line, shell=True)
    else:
        pytest.skip(f"this system has no {shell} shell")
    assert json.loads(said) == words


@pytest.mark.parametrize("word", ["a\nb", "%PATH%"])
def test_what_the_command_prompt_would_change_is_refused(word):
    with pytest.raises(InputError, match="cannot pass on"):
        SHELLS["Command Prompt"](["ported", word])


def test_a_marked_node_is_framed_even_below_the_depth_drawn(iris):
    model = workflow.fit(workflow.assign_roles(iris), settings={"max_depth": 2})
    svg = ET.fromstring(views.tree_picture(model, max_depth=1, marked=4, bare=True))
    (frame,) = [each for each in svg.iterfind(".//{*}polygon") if each.get("stroke-width") == "2.5"]
    x, y = np.array(re.split("[ ,]", frame.get("points")), float).reshape(-1, 2).T
    texts = svg.findall(".//{*}text")
    within = [
        each.text
        for each in texts
        if x.min() < float(each.get("x")) < x.max() and y.min() < float(each.get("y")) < y.max()
    ]
    assert within == ["virginica", "46 rows, 97.8%"]
    assert not any("150 rows, 3 leaves" in each.text for each in texts)
