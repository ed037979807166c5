import json
import math
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from ported import PluginError
from ported._base.plain import plain
from ported.verify import FixtureCall, check, load_cases
from ported.verify.calls.catalogue import CALLS
from ported.verify.plain_agreement import compare
from ported.verify.runner import answer

PARENTS = [5, 5, 6, 6, 7, 7, 1]
BLOCKS = {"call": "vl_aib", "args": {"Pcx": [[0.3, 0.3, 0, 0], [0, 0, 0.2, 0.2]]}}
RIGHT = BLOCKS | {"expect": {"parents": PARENTS}}
FROM_ZERO = BLOCKS | {"expect": {"parents": [parent - 1 for parent in PARENTS]}}


def bundled(name):
    (case,) = load_cases(names=[name])
    return case


def table(**columns):
    x = [{"name": k, "type": "numeric", "values": v} for k, v in columns.items()]
    y = {"name": "y", "type": "factor", "levels": ["no", "yes"], "values": ["no"] * 2 + ["yes"] * 2}
    return {"columns": [*x, y]}


SPLIT = {"data": table(x=[1, 2, 3, 4]), "variable": "x", "target": "y", "measure_parent": 1}


@pytest.mark.parametrize(
    ("expected", "actual", "agree"),
    [
        (1.0, 1 + 5e-13, True),
        (1.0, 1 + 2e-12, False),
        (0, 9e-14, True),
        (0.0, 2e-13, False),
        (10**15, 10**15 + 1, False),
        (5 + 1e-15, 5, False),
        (math.nan, math.nan, True),
        (math.nan, 1.0, False),
        (math.inf, math.inf, True),
        (math.inf, 1e308, False),
        ("1", 1, False),
        (True, 1, False),
        (None, 0, False),
        (1.0, [1.0], False),
        ([1, 2], [1, 2, 3], False),
        ({"a": 1}, {"a": 1, "b": 2}, False),
    ],
)
def test_the_rule_of_comparison(expected, actual, agree):
    assert (compare({"x": expected}, {"x": actual}) is None) == agree


def test_parents_counted_from_zero_fail(fixture_file, cli):
    status, output, _ = cli("verify", fixture_file(RIGHT, FROM_ZERO))
    assert status == 1
    assert (
        "case-2 (vl_aib): differs\n  at        parents(1)\n  expected  4\n  got       5" in output
    )
    assert output.endswith("1 of 2 cases hold\n")


def test_a_changed_threshold_fails_as_a_real_difference():
    case = bundled("infgain-full-continuous-90x4-c2")
    case.expected["nodes"][1]["threshold"] += 1e-6
    outcome = check(case)
    assert (outcome.status, outcome.difference.place) == ("differs", "nodes(2).threshold")
    assert outcome.explanation.cause == "real difference"
    assert outcome.explanation.text.startswith("node 2: the original has fea2 <= -0.81416")


def test_a_missing_key_fails(fixture_file):
    (case,) = load_cases([fixture_file(BLOCKS | {"expect": {"parents": PARENTS, "order": [1]}})])
    assert check(case).difference.actual == "no such key"
    case = bundled("quirk-one-sided-leaf")
    del case.expected["nodes"][0]["probs"]
    assert check(case).difference.place == "nodes(1).probs"


@pytest.mark.parametrize(
    ("call", "args"),
    [
        ("vl_aib", {}),
        ("vl_aib", {"Pcx": [[1, 2]], "option": ["x"]}),
        ("vl_aib", {"Pcx": [[1, "two"]]}),
        ("vl_aib", {"Pcx": [[1, 2], [3]]}),
        ("vl_aib", {"Pcx": [[1, 2]], "dtype": "object"}),
        ("vl_aib", {"Pcx": [[1, 2]], "dtype": ["single"]}),
        ("BestSplitLocal", SPLIT | {"variable": "z"}),
        ("BestSplitLocal", SPLIT | {"cost": [[0, 1], [1, 0]]}),
        ("ImbTreeEntropy", {"Y_name": "y", "X_names": ["x"], "data": {"column": []}}),
        ("ImbTreeEntropy", {"Y_name": "y", "X_names": ["x"], "data": table(x=[1, 2, 3])}),
        (
            "ImbTreeEntropyInter",
            {"Y_name": "y", "X_names": ["x"], "data": table(x=[1, 2, 3, 4]), "tree_path": "."},
        ),
    ],
)
def test_malformed_arguments_do_not_satisfy_raises(call, args, fixture_file):
    (case,) = load_cases([fixture_file({"call": call, "args": args, "raises": "anything"})])
    outcome = check(case)
    assert outcome.status == "error" and "FixtureError" in outcome.difference.actual


@pytest.mark.parametrize("error", [ValueError, PluginError])
def test_a_broken_plugin_does_not_satisfy_raises(error, offer, fixture_file):
    def run():
        raise error("broken")

    offer(FixtureCall("broken", run))
    (case,) = load_cases([fixture_file({"call": "broken", "args": {}, "raises": "bad input"})])
    assert check(case).status == "error"


def test_a_result_does_not_satisfy_raises(fixture_file):
    assert check(*load_cases([fixture_file(BLOCKS | {"raises": "x"})])).status == "differs"


def test_a_call_cannot_change_a_shared_dataset(offer, fixture_file):
    offer(FixtureCall("last", lambda x: {"value": x.pop()}))
    case = {"call": "last", "args": {"x": {"dataset": "d"}}, "expect": {"value": 2}}
    assert all(
        check(c).holds for c in load_cases([fixture_file(case, case, datasets={"d": [1, 2]})])
    )


def explained(fixture_file, call, args, expect):
    return check(
        *load_cases([fixture_file({"call": call, "args": args, "expect": expect})])
    ).explanation


def test_a_merge_is_explained_by_both_losses(fixture_file):
    other = {"parents": [5, 6, 5, 6, 7, 7, 1]}
    tie = explained(fixture_file, "vl_aib", {"Pcx": [[1, 1, 1, 1], [2, 2, 2, 2]]}, other)
    assert tie.cause == "tie within rounding"
    real = explained(fixture_file, "vl_aib", {"Pcx": [[1, 1, 0, 0], [0, 0, 1, 1]]}, other)
    assert real.cause == "real difference"
    # Merging two pure values of mass 1/4 loses ln(2)/2.
    assert real.text.startswith("merge 1: the original has nodes 1 and 3 (loss 0.34657359")


@pytest.mark.parametrize(
    ("second", "cause"), [([1, 2, 3, 4], "tie within rounding"), ([1, 3, 2, 4], "real difference")]
)
def test_a_split_is_explained_by_both_scores(second, cause, fixture_file):
    args = {"X": [[i, x] for i, x in enumerate(second, 1)], "classes": [0, 0, 1, 1]}
    found = explained(fixture_file, "fsgt_infgain.test", args, {"idx": 2, "threshold": 2.5})
    assert found.cause == cause
    assert found.text.endswith("the port fea1 <= 2.5 (grade 1.0)")

    args = {
        "Y_name": "y",
        "X_names": ["a", "b"],
        "data": table(a=[1, 2, 3, 4], b=second),
        "min_obs": 1,
    }
    nodes = [{"name": name, "Number": i} for i, name in enumerate(["Root", "b <= 2", "b >  2"], 1)]
    found = explained(fixture_file, "ImbTreeEntropy", args, {"nodes": nodes})
    assert found.cause == cause
    assert "node 1: the original has b <= 2 (value " in found.text
    assert "the port a <= 2 (value 1.44269504" in found.text  # 1 / ln 2


@pytest.mark.parametrize(
    ("third", "cause"), [([1, 2, 3, 4], "tie within rounding"), ([1, 3, 2, 4], "real difference")]
)
def test_a_tree_is_explained_at_its_first_differing_node(third, cause, fixture_file):
    X = [[0, i, x] for i, x in enumerate(third, 1)] + [[1, 2.5, 2.5]] * 4
    args = {"X": X, "classes": [0, 0, 1, 1, 2, 2, 2, 2], "classlabels": ["a", "b", "c"]}
    splits = [(1, 0), (3, 2.5), (None, 0), (None, 0), (None, 0)]  # 0 by infgain-repeats
    nodes = [{"feaidx": feature, "threshold": threshold} for feature, threshold in splits]
    found = explained(fixture_file, "clssr_tree", args, {"nodes": nodes})
    assert found.cause == cause
    assert found.text.startswith("node 2: the original has fea3 <= 2.5 (grade ")
    assert found.text.endswith("the port fea2 <= 2.5 (grade 1.0)")


@pytest.mark.parametrize(
    ("hist", "cause"), [([2, 1], "departure: append-bin-missing"), ([1, 2], "real difference")]
)
def test_a_departure_is_named_only_if_it_accounts_for_everything(hist, cause, fixture_file, cli):
    args = {"map": [1, 2], "x": [1, 1, 2], "options": ["Nulls", "append"]}
    path = fixture_file({"call": "vl_aibcuthist", "args": args, "expect": {"hist": hist}})
    status, output, _ = cli("verify", path)
    assert status == 1 and f"  cause     {cause}" in output
    (case,) = json.loads(cli("verify", path, "--json", "-")[1])["cases"]
    assert f"{case['cause']}: {case['explanation']}".startswith(cause)


def test_a_departure_does_not_excuse_a_port_that_has_the_fault_or_another():
    case = next(case for case in load_cases() if case.departure == "taneja-alpha-one")
    repeats = replace(case, call=replace(case.call, run=lambda **_: case.original))
    assert check(repeats).explanation.text == "the port repeats the fault taneja-alpha-one"

    wrong = json.loads(json.dumps(case.expected).replace("1", "2"))
    found = case.call.explain(case.args, case.original, wrong)
    assert found.text == "the port does not give what taneja-alpha-one promises"


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
def test_most_random_cases_have_results_to_compare(call):
    answers = [answer(call, plain(call.generate(np.random.default_rng(i)))) for i in range(30)]
    assert [each["crashes"] for each in answers if "crashes" in each] == []
    assert sum("raises" in each for each in answers) < 10
    if trees := [each["nodes"] for each in answers if "nodes" in each]:
        assert sum(len(nodes) > 1 for nodes in trees) > 15


def test_reports_and_filters(fixture_file, cli, tmp_path):
    hostile = {"name": "<&>", "call": "vl_aibcutpush", "args": {"map": [1], "x": [1]}}
    path = fixture_file(RIGHT, FROM_ZERO, hostile | {"expect": {"\x1b": 1}})
    status, output, _ = cli("verify", path, "--json", "-", "--junit", tmp_path / "r.xml")
    assert status == 1
    assert [case["holds"] for case in json.loads(output)["cases"]] == [True, False, False]
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert [test.get("name") for test in suite.findall("testcase[failure]")] == ["case-2", "<&>"]
    assert cli("verify", path, "--name", "*-1")[0] == 0
    assert cli("verify", path, "--call", "vl_aib")[1].endswith("1 of 2 cases hold\n")
    assert cli("verify", path, "--json", path)[0] == 2


def test_pytest_runs_one_test_per_case(fixture_file, tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "pytest", "-q", "--ported-fixtures", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    fixture_file(RIGHT, FROM_ZERO, RIGHT | {"name": "unwanted"})
    result = run("cases.yaml", "-k", "not unwanted")
    assert "FAILED cases.yaml::case-2" in result.stdout
    assert "1 failed, 1 passed, 1 deselected" in result.stdout
    fixture_file(RIGHT | {"call": "nothing"})
    result = run(".")
    assert result.returncode and "unknown fixture call" in result.stderr


def test_the_entry_points_are_cheap_to_import():
    code = "import sys, ported.verify.calls, ported.verify.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "yaml", "jsonschema"} & set(loaded)


def test_a_pytest_run_without_the_option_loads_nothing_heavy(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    assert 'ported.verify.pytest_plugin' in sys.modules\n"
        "    assert not {'ported.registry', 'numba', 'pandas', 'jsonschema'} & set(sys.modules)\n"
    )
    assert b"1 passed" in subprocess.check_output([sys.executable, "-m", "pytest"], cwd=tmp_path)


@pytest.mark.parametrize(("elms", "cause"), [(0, "not promised"), (1, "real difference")])
def test_only_a_degenerate_order_of_levels_is_excused(elms, cause, fixture_file):
    # With no elm in q or r, their profiles differ, but their principal scores are equal on paper.
    rows = [("p", "elm")] * 8 + [("q", "oak")] * 4 + [("q", "ash")] * 10 + [("r", "oak")] * 6
    f, y = map(list, zip(*rows + [("r", "elm")] * elms, strict=True))
    columns = [
        {"name": "f", "type": "factor", "levels": ["p", "q", "r"], "values": f},
        {"name": "y", "type": "factor", "levels": ["elm", "oak", "ash"], "values": y},
    ]
    args = {"Y_name": "y", "X_names": ["f"], "data": {"columns": columns}, "depth": 1}
    (case,) = load_cases([fixture_file({"call": "ImbTreeEntropy", "args": args, "raises": "x"})])
    nodes = answer(case.call, case.args)["nodes"]
    nodes[2]["name"] = {"f = (q,r)": "f = (r,q)", "f = (r,q)": "f = (q,r)"}[nodes[2]["name"]]
    assert explained(fixture_file, "ImbTreeEntropy", args, {"nodes": nodes}).cause == cause
