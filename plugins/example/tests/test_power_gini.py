"""Run these after `pip install ./plugins/example`: the plugin is found through its entry point."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from ported import InputError, check_criterion
from ported.imbtree import ImbTreeEntropy
from ported.irootlab import clssr_tree, irdata
from ported.verify import run_live

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def plants():
    kinds = pd.Categorical(["herb"] * 6 + ["tree"] * 6)
    return pd.DataFrame({"height": [1, 2] * 3 + [8, 9] * 3, "kind": kinds})


@pytest.fixture
def python(tmp_path):
    """Run a fresh interpreter outside the checkout, and return what it prints."""
    return lambda *words: subprocess.check_output([sys.executable, *words], cwd=tmp_path, text=True)


def test_it_keeps_the_contract():
    assert "empty classes" in check_criterion("power_gini")


def test_it_works_in_imbtree(plants):
    def fit(**criterion):
        return ImbTreeEntropy("kind", ["height"], plants, **criterion)

    left = fit(type="power_gini").children[0]
    assert (left.name, left.Count, left.Class) == ("height <= 2", 6, "herb")
    with pytest.raises(InputError, match="exponent"):
        fit(type="power_gini", entropy_par=2)


def test_it_works_in_irootlab():
    # Feature 1 gives (4, 1) and (1, 4), which leaves 0.8; feature 2 gives (2, 0) and (3, 5), which
    # leaves 0.77. In Gini's impurity they leave 0.32 and 0.375.
    X = [[0, 0]] * 2 + [[0, 1]] * 3 + [[1, 1]] * 5
    data = irdata(X, [0, 0, 0, 0, 1, 0, 1, 1, 1, 1], ["a", "b"])
    roots = [clssr_tree(name).boot().train(data).nodes[0] for name in ("power_gini", "gini")]
    assert [root.feaidx for root in roots] == [2, 1]


def test_ported_fit_takes_it_by_name(python, plants, tmp_path):
    plants.to_csv(tmp_path / "plants.csv", index=False)
    options = ["--criterion", "power_gini", "--param", "exponent=0.75", "--output", "tree.json"]
    assert "height <= 5 " in python("-m", "ported", "fit", "plants.csv", *options)
    code = "import ported; print(ported.load('tree.json').to_model().settings['criterion_params'])"
    assert python("-c", code) == "{'exponent': 0.75}\n"


def test_ported_plugins_lists_it(python):
    rows = json.loads(python("-m", "ported", "plugins", "--json"))["plugins"]
    ours = [row for row in rows if row["distribution"] == "ported-power-gini"]
    assert [(row["name"], row["shape"], row["parameters"]) for row in ours] == [
        ("power_gini", "impurity", "exponent=0.5"),
        ("power_gini", "fixture call", ""),
    ]


def test_a_fresh_process_finds_it_without_an_import(python):
    code = "from ported.imbtree import Entropy; print(Entropy([3, 3], type='power_gini'))"
    assert python("-c", code) == "1.0\n"  # 2 * sqrt(1/4)


def test_it_returns_what_r_did(python):
    assert python("-m", "ported", "verify", FIXTURES).endswith("8 of 8 cases hold\n")
    assert "8 passed" in python("-m", "pytest", "--ported-fixtures", FIXTURES)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_it_agrees_with_a_running_r():
    assert [each.status for each in run_live(50, calls=["power_gini"]).outcomes] == ["agrees"] * 50
