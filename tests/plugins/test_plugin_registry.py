"""The registry, with distributions that are found through their entry points."""

import re
from pathlib import Path

import numpy as np
import pytest

import ported
from ported import InputError, PluginError, hookspecs, plugin
from ported.cli import main
from ported.imbtree import Entropy, ImbTreeEntropy
from ported.irootlab import clssr_tree, irdata
from ported.sklearn import TreeClassifier

ROOT = Path(__file__).parents[2]
ERROR_RATE = """
def error_rate(p):
    return 1 - p.max(axis=1)

def ported_criteria():
    return [error_rate]
"""
STUMP = """
class Stump:
    def ported_stop_nodes(self, nodes):
        return nodes.depth >= 1

def ported_tree_hooks():
    return {"stump": Stump()}

def ported_prune(tree):
    raise AssertionError("a hook that nobody selected was called")
"""


def imbtree(iris, criterion, hooks=None):
    return ImbTreeEntropy("Species", iris.columns[:4], iris, type=criterion, hooks=hooks)


def irootlab(iris, criterion, hooks=None):
    data = irdata(iris.iloc[:, :4].to_numpy(), iris["Species"].cat.codes.to_numpy())
    return clssr_tree(criterion, hooks=hooks).boot().train(data)


def estimator(iris, criterion, hooks=None):
    return TreeClassifier(criterion, hooks=hooks).fit(iris.iloc[:, :4], iris["Species"])


each_learner = pytest.mark.parametrize("fit", [imbtree, irootlab, estimator])


def size(fitted):
    return len(fitted.to_model().tree)


@pytest.mark.parametrize(("typed", "meant"), [("renyi", "Renyi"), ("error-rat", "error_rate")])
def test_an_unknown_name_suggests_the_nearest(typed, meant, install):
    install("demo-one", ERROR_RATE)
    with pytest.raises(InputError, match=f"unknown criterion '{typed}'; did you mean '{meant}'"):
        Entropy([1, 3], type=typed)


def test_a_name_registered_twice_names_both_owners(install, capsys):
    install("demo-one", ERROR_RATE)
    install("demo-two", ERROR_RATE)
    both = "'error_rate' is registered by both (demo-one and demo-two|demo-two and demo-one)"
    with pytest.raises(PluginError, match=both):
        Entropy([1, 3], type="error_rate")
    assert Entropy([1, 1]) == 1
    assert main(["plugins"]) == 1
    assert re.search(both, capsys.readouterr().err)


def test_registering_by_hand_replaces_only_its_own_names():
    ported.register(lambda p: p.min(axis=1), "mine")
    ported.register(lambda p: p.max(axis=1), "mine")
    assert Entropy([1, 3], type="mine") == 0.75
    with pytest.raises(PluginError, match="both ported and this process"):
        ported.register(lambda p: p.max(axis=1), "Shannon")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_installed_anywhere", "ModuleNotFoundError"),
        ("def (", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("def ported_criteria(): return 1 / 0", "ZeroDivisionError"),
        ("def ported_criteria(): return 5", "TypeError"),
        ("def ported_criteria(extra): return []", "PluginValidationError"),
    ],
)
def test_a_broken_plugin_is_reported_and_the_rest_work(source, cause, install, capsys):
    install("demo-one", ERROR_RATE)
    install("demo-broken", source)
    report = f"'main' of demo-broken failed to load: {cause}"
    with pytest.warns(UserWarning, match=report):
        assert Entropy([1, 3], type="error_rate") == 0.25
    assert Entropy([1, 1]) == 1
    with pytest.raises(InputError, match=report):
        Entropy([1, 1], type="its_criterion")
    assert main(["plugins"]) == 1
    output, error = capsys.readouterr()
    assert re.search(r"error_rate +impurity +demo-one", output) and report in error


@each_learner
def test_an_installed_hook_acts_only_when_selected(fit, install, iris):
    install("demo-hooks", STUMP)
    assert size(fit(iris, "gini")) > 3
    assert size(fit(iris, "gini", ["stump"])) == 3


def forgets_the_axis(p):
    return 1 - (p * p).sum()


def reads_a_missing_class(left, right):
    return left[:, 7]


def counts_from_zero(X, classes):
    return None, 0, 1.0


@each_learner
@pytest.mark.parametrize(
    ("criterion", "cause"),
    [
        (forgets_the_axis, r"returned float64 of shape \(\)"),
        (reads_a_missing_class, "raised IndexError"),
        (counts_from_zero, "(returned idx 0|is a test on rows)"),
    ],
)
def test_a_faulty_criterion_is_named(fit, criterion, cause, iris):
    with pytest.raises(InputError, match=f"'{criterion.__name__}' {cause}"):
        fit(iris, criterion)


class Raises:
    def ported_progress(self):
        raise KeyError("x")


class TooFewFlags:
    def ported_prune(self, tree):
        return np.zeros(len(tree) - 1, bool)


class ChoosesByNumber:
    def ported_choose_split(self, offers):
        return 0


class Misspelt:
    def ported_prunes(self, tree):
        return None


@each_learner
@pytest.mark.parametrize("hook", [Raises, TooFewFlags, ChoosesByNumber, Misspelt])
def test_a_faulty_hook_is_named(fit, hook, iris):
    with pytest.raises(PluginError, match=hook.__name__):
        fit(iris, "gini", hook())


def test_the_command_line_names_a_faulty_criterion_in_one_line(install, capsys):
    install("demo-one", ERROR_RATE.replace("axis=1", "axis=2"))
    assert main(["fit", str(ROOT / "examples" / "iris.csv"), "--criterion", "error_rate"]) == 2
    error = capsys.readouterr().err
    assert error.splitlines()[-1].startswith("ported: criterion 'error_rate' raised AxisError")


def test_editing_a_criterion_takes_effect_and_caches_nothing(install, fresh_python, tmp_path):
    code = """
from ported.irootlab import clssr_tree, irdata
data = irdata([[1], [2], [3], [4], [5]], [0, 1, 0, 1, 0])
print(clssr_tree("mine").boot().train(data).nodes[0].threshold)
"""

    def threshold_and_caches(left_rows):
        score = f"lambda left, right: -abs(left.sum(axis=1) - {left_rows})"
        install("demo-one", f"def ported_criteria(): return {{'mine': {score}}}")
        printed = fresh_python("-c", code, NUMBA_DEBUG_CACHE="1").stdout.splitlines()
        return float(printed[-1]), [line for line in printed if "saved" in line]

    assert threshold_and_caches(1)[0] == 1.5  # This run may have to compile the engine.
    files = sorted(tmp_path.rglob("*"))
    assert threshold_and_caches(3) == (3.5, [])
    assert sorted(tmp_path.rglob("*")) == files


def test_the_guide_has_a_row_for_every_hook_name_and_check():
    guide = "".join(
        (ROOT / "docs" / page).read_text("utf-8") for page in ("plugins.md", "hooks.md")
    )
    hooks = {name for name in vars(hookspecs) if name.startswith("ported_")}
    assert set(re.findall(r"^\| `(ported_\w+)\(", guide, re.MULTILINE)) == hooks
    assert [x for x in plugin.__all__ if not (hasattr(plugin, x) and f"`{x}`" in guide)] == []
    assert [name for name in ported.check_criterion("gini") if f"| {name} |" not in guide] == []
