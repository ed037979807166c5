"""`ported compare` and `compare_port`, as a user with a function of their own meets them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from ported.verify import Settings, compare_port, load_cases
from ported.verify.fixtures import read_fixture

FILES = {
    "mine.py": """
import math
import numpy as np

def spread(x, na_rm=False):
    if np.size(x) < 2:
        raise ValueError("too short")
    x = x[~np.isnan(x)] if na_rm else x
    return np.std(x, ddof=1), np.argmax(x) + 1

def careless(x, na_rm=False):
    return np.nanstd(x), np.nanargmax(x)

def unfinished(x, na_rm=False):
    return undefined

def tail(q):
    return math.erfc(-q / math.sqrt(2)) / 2

def flat_tail(q):
    return 0

def means(d):
    return d.groupby("g", as_index=False).mean()

def scaled(w, X):
    return X * w, X.sum(axis=0)
""",
    "mine.R": """
spread <- function(x, na.rm = FALSE) {
  if (length(x) < 2) stop("too short")
  if (na.rm) x <- x[!is.na(x)]
  list(sd = sd(x), at = which.max(x))
}
means <- function(d) aggregate(x ~ g, d, mean)
""",
    "scaled.m": """% function old = scaled(w, X)
function [Y, ...
          total] = scaled(X, w)
if w < 0, error('scaled:dim_sign', 'negative'); end
Y = X * w; total = sum(X, 1);
""",
    "data.csv": "x,y,g\n1.5,2,b\n2.5,3,a\n7.25,5,b\n",
    "cases.yaml": """
cases:
  - {name: plain, args: {x: [1, 2, 7, 4]}}
  - {name: holes, args: {x: [1, 9, 4, null], na.rm: true}}
  - {name: file, args: [{file: data.csv, column: x}]}
  - {name: short, args: {x: [1]}}
""",
    "kept.yaml": """
language: r
cases:
  - {name: één 木, args: {x: [1, 2, 3]}, expect: {sd: 1.0, at: 3}}
  - {name: two, args: {x: [6, 2, 4]}, expect: {sd: 2.0, at: 1}}
  - {name: short, args: {x: [1]}, raises: too short}
""",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_a_port_is_compared_with_r_and_then_with_the_fixture_alone(needs, cli, monkeypatch):
    needs("R")
    words = ["--r", "mine.R:spread", "--cases", "cases.yaml", "-o", "out.yaml", "--ulps", 8]
    status, output, _ = cli("compare", "mine:spread", *words)
    assert status == 0 and output.endswith("4 of 4 cases hold, 1 because both sides refuse\n")
    fixture = read_fixture("out.yaml")
    assert (fixture["version"], fixture["tolerance"]) == (2, {"ulps": 8})
    assert fixture["cases"][0]["expect"] == {"sd": pytest.approx(7**0.5), "at": 3}

    os.remove("data.csv")
    monkeypatch.setenv("PORTED_RSCRIPT", "absent")
    assert cli("compare", "mine.py:spread", "--cases", "out.yaml")[0] == 0
    assert cli("verify", "out.yaml", "--function", "mine:spread")[0] == 0
    assert cli("verify", "out.yaml", "--function", "mine:careless")[0] == 1
    assert "--function" in cli("verify", "out.yaml")[2]


@pytest.mark.parametrize(("port", "status"), [("tail", 0), ("flat_tail", 1)])
def test_zero_does_not_pass_for_the_tail_of_a_package_function(port, status, needs, cli):
    needs("R")
    Path("q.yaml").write_text("cases: [{name: far, args: {q: -8.5}}]")
    assert cli("compare", f"mine:{port}", "--r", "stats::pnorm", "--cases", "q.yaml")[0] == status


def test_a_data_file_arrives_as_a_data_frame(needs):
    needs("R")
    cases = [{"args": {"d": {"file": "data.csv", "columns": ["g", "x"]}}}]
    (outcome,) = compare_port("mine:means", cases, r="mine.R:means").outcomes
    assert outcome.holds
    assert outcome.case.expected == {"value": {"$table": {"g": ["a", "b"], "x": [2.5, 4.375]}}}


def test_matlab_takes_its_own_names_and_gives_all_its_outputs(needs):
    needs("Octave")
    matrix = {"file": "data.csv", "columns": ["x", "y"], "as": "matrix"}
    cases = ({"name": f"w={w}", "args": {"w": w, "X": matrix}} for w in (2, -1))
    good, refused = compare_port("mine:scaled", cases, m="scaled.m").outcomes
    assert good.holds and good.case.expected["total"] == [11.25, 10]
    assert (refused.status, refused.difference.expected) == ("differs", "raises: negative")


@pytest.mark.parametrize(("name", "code"), [("decode", ""), ("tidy", "clear all;")])
def test_an_original_may_have_any_name_and_may_clear_all(name, code, needs):
    needs("Octave")
    Path(f"{name}.m").write_text(f"function y = {name}(x)\n{code} y = 4;\n")
    assert compare_port(lambda x: 4, [{"args": [1]}, {"args": [2]}], m=f"{name}.m")


def test_random_cases_are_seeded(needs):
    needs("Octave")

    def run(seed):
        return compare_port(
            lambda x: (np.sort(x), np.argsort(x) + 1),
            lambda rng: [rng.normal(size=4)],
            m="sort",
            outputs=["sorted", "order"],
            count=3,
            seed=seed,
        )

    first, again, other = ([each.case.args for each in run(seed).outcomes] for seed in (1, 1, 2))
    assert len(first) == 3 and first == again != other and run(1)


def test_a_generator_function_is_not_taken_for_one_that_draws_args():
    def cases(rng):
        yield {"args": [1]}

    with pytest.raises(ValueError, match="pass the generator"):
        compare_port(abs, cases, r="abs")


def test_a_hang_fails_its_case_and_spares_the_rest(needs):
    needs("R")
    Path("nap.R").write_text("nap <- function(x) { Sys.sleep(x); x }")
    Path("naps.yaml").write_text(text := "cases: [{args: [600]}, {args: [0]}]")
    slow = Settings(timeout=2)
    comparison = compare_port(abs, "naps.yaml", r="nap.R", output="naps.yaml", settings=slow)
    assert [each.status for each in comparison.outcomes] == ["error", "agrees"]
    assert Path("naps.yaml").read_text() == text


def test_like_failures_are_grouped_under_their_slip(cli):
    status, output, _ = cli("compare", "mine:careless", "--cases", "kept.yaml")
    assert status == 1 and output.endswith("0 of 3 cases hold\n")
    assert output.count("n against n - 1") == output.count("counts from 1") == 1
    assert output.count("likewise  two") == 2
    assert output.splitlines()[-3].split()[:3] == ["sd", "0.37", "0.18"]  # 1 - sqrt(2/3)
    report = json.loads(cli("compare", "mine:careless", "--cases", "kept.yaml", "--json", "-")[1])
    assert report["cases"][0]["errors"]["at"]["absolute"] == 1


def test_cases_that_both_sides_refuse_are_named():
    assert "both refuse short: too short" in str(compare_port("mine:spread", "kept.yaml"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("[1, NA, NaN, -Inf]", "[1, null, .nan, -.inf]"),
        ("{w: [[NA, NA], [2, inf]]}", "{w: [[null, null], [2, .inf]]}"),
        ("[TRUE, NA]", "[true, null]"),
        ("[EU, NA]", "[EU, 'NA']"),
        ("{$list: [1, NA]}", "[1, {$text: NA}]"),
    ],
)
def test_na_nan_and_inf_among_numbers_are_not_text(typed, meant):
    Path("typed.yaml").write_text(f"- {{args: [{typed}], expect: {{value: {meant}}}}}")
    assert compare_port(lambda x: x, "typed.yaml")


def test_a_kept_fixture_holds_a_list_of_data_files(needs):
    needs("R")
    Path("both.yaml").write_text("- args: [[{file: data.csv}, {file: data.csv}]]")
    assert compare_port(len, "both.yaml", r="length", output="out.yaml")
    os.remove("data.csv")
    assert compare_port(len, "out.yaml")


def test_a_fault_of_the_port_is_no_refusal():
    outcomes = compare_port("mine:unfinished", "kept.yaml").outcomes
    assert [each.status for each in outcomes] == ["error"] * 3
    assert "NameError" in str(outcomes[2]) and "mine.py, line" in str(outcomes[2])


def test_annotations_choose_the_form_of_an_argument(fixture_file):
    def port(a: list[int], b: np.ndarray, c: float, d):
        return [type(each).__name__ for each in (a, b, c, d)]

    expect = {"value": ["list", "ndarray", "float", "int"]}
    assert compare_port(port, fixture_file({"args": [[1, 2], 1, 1, 1], "expect": expect}))


def test_a_fixture_cannot_choose_the_code_that_runs(fixture_file, cli):
    case = {"call": "vl_aibcutpush", "args": {"map": [1], "x": [1]}, "expect": {"y": [1]}}
    assert not compare_port(lambda map, x: {"y": [2]}, fixture_file(case, version=2))
    assert cli("verify", fixture_file(case), "--function", "mine:spread")[0] == 2
    assert cli("verify", fixture_file(case | {"call": "mine:spread"}, version=2))[0] == 2


def test_a_port_is_not_hidden_by_a_module_of_its_name(fixture_file):
    Path("json.py").write_text("def dumps(x):\n    return 'mine'\n")
    assert compare_port("json:dumps", fixture_file({"args": [1], "expect": {"value": "mine"}}))
    assert sys.modules["json"] is json


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("mine --cases kept.yaml", "MODULE:FUNCTION"),
        ("absent:f --cases kept.yaml", "cannot import"),
        ("mine:absent --cases kept.yaml", "no attribute"),
        ("mine:tail --cases kept.yaml", "tail(q) cannot take"),
        ("mine:spread --cases absent.yaml", "cannot read"),
        ("mine:spread --cases cases.yaml", "--r or --m"),
        ("mine:spread --cases kept.yaml -o out.yaml", "name it too"),
        ("mine:spread --cases kept.yaml --relative -1", "relative"),
        ("mine:spread --cases kept.yaml --json kept.yaml", "overwrite"),
        ("mine:spread --cases cases.yaml --r mine.R:spread -o mine.R", "overwrite"),
        ("mine:spread --cases cases.yaml --r mine.R:spread -o mine.py", "overwrite"),
        ("mine:spread --cases cases.yaml --r mine.R:spread -o data.csv", "data"),
        ("mine:spread --cases cases.yaml --r mine.R:spread --m scaled.m", "one original"),
        ("mine:spread --cases cases.yaml --r absent.R:spread", "cannot find"),
        ("mine:spread --cases cases.yaml --r mine.R:sd", "defines no function sd"),
        ("mine:spread --cases cases.yaml --r mine.R:means", "means(d) cannot take"),
        ("mine:spread --cases cases.yaml --r mine.R:spread --outputs se", "sd, at"),
    ],
)
def test_misuse_has_status_2_and_one_line(words, cause, needs, cli):
    if "--r " in words:
        needs("R")
    status, output, error = cli("compare", *words.split())
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert cause in error


def run_python(*words, **environment):
    command = [sys.executable, "-m", *words]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


def test_pytest_runs_a_fixture_on_the_function_that_it_is_given():
    options = ["--ported-fixtures", "kept.yaml", "--ported-function", "mine:careless"]
    assert b"3 failed" in run_python("pytest", "-q", *options).stdout
    assert len(load_cases(["kept.yaml"], function="mine:spread")) == 3


def test_reports_are_whole_whatever_the_consoles_encoding():
    words = ["ported", "verify", "kept.yaml", "--function", "mine:careless", "--junit"]
    printed = run_python(*words, "-", PYTHONIOENCODING="cp1252")
    assert ElementTree.fromstring(printed.stdout).find(".//testcase").get("name") == "één 木"
    table = run_python(*words, "report.xml", PYTHONIOENCODING="cp1252")
    assert (table.returncode, table.stderr) == (1, b"") and Path("report.xml").exists()
