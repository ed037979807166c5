"""The example learner works through every door, with nothing in ported that knows of it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV

import ported
from ported import workflow
from ported.learning.learner import learners
from ported.plugin import Learner, Parameter
from ported.registry import registry
from ported.sklearn import ImbTreeClassifier, IRootLabClassifier, LearnerClassifier, TreeClassifier

EXAMPLE = Path(__file__).parents[2] / "plugins" / "example-learner"
FIT = ["fit", "iris.csv", "--like", "SignificanceTree"]


@pytest.fixture
def installed(tmp_path, monkeypatch, iris):
    (info := tmp_path / "site" / "example-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: example\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[ported]\nmain = ported_significance_tree\n")
    for folder in (info.parent, EXAMPLE):
        monkeypatch.syspath_prepend(folder)
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)
    registry.cache_clear()
    yield
    registry.cache_clear()


def test_the_commands_take_it(installed, cli):
    status, output, _ = cli(
        *FIT, "--set", "alpha=0.01", "--max-depth", 2, "--cv", 5, "-o", "m.json"
    )
    assert status == 0 and "depth 2" in output and "5-fold" in output
    assert cli("show", "m.json")[1].endswith("Every split is significant at 0.01.\n")
    assert cli("predict", "m.json", "iris.csv")[1].splitlines()[1] == "1.0,0.0,0.0,setosa"
    for form, word in [
        ("rules", "Petal"),
        ("r", "function"),
        ("matlab", "function"),
        ("svg", "<svg"),
    ]:
        assert word in cli("show", "m.json", "--format", form)[1]
    assert "alpha, min_leaf, max_depth" in " ".join(cli("plugins")[1].split())


def test_it_can_be_tuned_and_scored(installed, cli):
    status, _, errors = cli("tune", *FIT[1:], "--grid", "max_depth=1,3", "-o", "m.json")
    assert status == 0, errors
    assert ported.load("m.json").settings["max_depth"] == 3  # One split cannot part three classes.
    assert "Kappa" in cli("score", "m.json", "iris.csv")[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--set alpha=2", "alpha must be from 0 to 1"),
        ("--set alfa=0.1", "did you mean 'alpha'"),
        ("--set min_leaf=1.5", "whole number"),
        ("-c gini", "takes no --criterion"),
        ("--weights Sepal.Width", "takes no weights"),
    ],
)
def test_its_declarations_are_checked(installed, cli, options, cause):
    status, _, errors = cli(*FIT, *options.split())
    assert status == 2 and cause in errors


def test_its_model_predicts_where_it_is_not_installed(installed, cli):
    cli(*FIT, "-o", "m.json")
    code = (
        "import ported; from ported.learning.learner import learners;"
        "assert 'SignificanceTree' not in [each.name for each in learners()];"
        "print(*ported.load('m.json').predict(ported.read_table('iris.csv')).frame().Class)"
    )
    said = subprocess.check_output([sys.executable, "-c", code], text=True, env=os.environ)
    assert (
        said.split() == json.loads(cli("predict", "m.json", "iris.csv", "--json")[1])["predicted"]
    )


def test_it_is_an_estimator_that_can_be_searched(installed, iris):
    estimator, X = LearnerClassifier("SignificanceTree"), iris.iloc[:, :4]
    search = GridSearchCV(estimator, {"max_depth": [1, 3]}, error_score="raise").fit(
        X, iris.Species
    )
    assert search.best_params_ == {"max_depth": 3}  # One split cannot tell three classes apart.


@pytest.mark.parametrize(
    "estimator",
    [
        TreeClassifier(),
        ImbTreeClassifier(depth=3),
        IRootLabClassifier(),
        LearnerClassifier("clssr_tree"),
    ],
    ids=repr,
)
def test_a_saved_estimator_loads_with_its_classes(estimator, iris, tmp_path):
    X, y = iris.iloc[:, :4], np.array([30, 10, 20])[iris.Species.cat.codes]
    ported.save(estimator.fit(X, y), tmp_path / "m.json")
    loaded = ported.load(tmp_path / "m.json")
    assert loaded.predict(X[:50]).tolist() == [30] * 50
    assert loaded.predict_proba(X[:1]).tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("estimator", [TreeClassifier, ImbTreeClassifier, IRootLabClassifier])
def test_an_estimator_has_its_learners_parameters(estimator):
    (learner,) = [each for each in learners() if each.name == estimator.learner]
    own = {"hooks": None}
    if "random_state" in learner.defaults:  # The commands are seeded; estimators are not.
        own["random_state"] = None
    assert estimator().get_params() == learner.defaults | own


@pytest.mark.parametrize("estimator", [TreeClassifier, ImbTreeClassifier, IRootLabClassifier])
def test_a_failed_refit_leaves_the_estimator_as_it_was(estimator, iris):
    X = iris.iloc[:, :4]
    fitted = estimator().fit(X, iris.Species)
    with pytest.raises(ported.InputError):
        fitted.fit(X.iloc[:, ::-1], iris.Species[:7])
    assert fitted.feature_names_in_.tolist() == X.columns.tolist()
    assert fitted.predict(X[:1]).tolist() == ["setosa"]


def test_a_learner_that_returns_no_model_is_named(iris):
    class Careless(Learner):
        name, parameters = "Careless", [Parameter("eager", "flag", False, "")]

        def fit(self, rows, settings, hooks=None):
            pass

    with pytest.raises(ported.PluginError, match="'Careless' must return a Model"):
        workflow.fit(workflow.assign_roles(iris), Careless())
    with pytest.raises(ported.InputError, match="eager must be True or False"):
        workflow.fit(workflow.assign_roles(iris), Careless(), {"eager": "no"})


@pytest.mark.parametrize("package", ["", ".sklearn", ".plugin", ".views", ".imbtree", ".workflow"])
def test_lazy_names_can_be_found(package):
    module = __import__(f"ported{package}", fromlist=["_"])
    assert module.__all__ and set(module.__all__) <= set(dir(module))
    for name in module.__all__:
        assert type(getattr(module, name)) is not type(module), name
