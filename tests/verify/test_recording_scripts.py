"""`ported_record`, which wraps a function in the user's own session."""

import subprocess

import numpy as np
import pytest

import ported
from ported.imbtree import PredictTree
from ported.verify import compare_port, load_cases
from ported.verify.fixtures import read_fixture
from ported.verify.plain_values import data_frame


@pytest.fixture
def session(cli, tmp_path):
    assert cli("record", "--recorders", tmp_path / "tools")[0] == 0
    (tmp_path / "elsewhere").mkdir()

    def run(command, name, code):
        (tmp_path / name).write_text(code, "utf-8")
        done = subprocess.run([*command, name], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stderr

    return run


def head(x, n=2):
    if n < 0:
        raise ValueError("negative")
    return x[:n], np.sum(x)


R_SCRIPT = """
source("tools/ported_record.R")
paste <- function(...) stop("the script's own")
first <- function(x, n = 2) if (n < 0) stop("negative") else list(part = x[1:n], total = sum(x))
first <- ported_record(first, "calls.yaml", limit = 4)
subset <- ported_record(subset, "none.yaml")
setwd("elsewhere")
made <- 0
stopifnot(first(n = 1, {made <- made + 1; c(1.5, 2)})$total == 3.5, made == 1)
stopifnot(identical(tryCatch(first(1:3, -1), error = conditionMessage), "negative"))
stopifnot(first(1:3)$total == 6, local({k <- 7.8; nrow(subset(iris, Sepal.Length > k))}) == 1)
"""


def test_an_r_script_runs_as_before_and_adds_its_calls_up_to_the_limit(needs, session, tmp_path):
    assert "a call of subset is left out" in session([needs("R")], "work.R", R_SCRIPT)
    cases = read_fixture(tmp_path / "calls.yaml")["cases"]
    assert repr(cases[0]["args"]) == "{'x': [1.5, 2.0], 'n': 1}"
    assert (len(cases), cases[1]["raises"]) == (3, "negative")
    session([needs("R")], "work.R", R_SCRIPT)
    comparison = compare_port(head, tmp_path / "calls.yaml")
    assert comparison and len(comparison.outcomes) == 4
    assert not compare_port(lambda x, n=2: head(x, n + 1), tmp_path / "calls.yaml")


MATLAB_SCRIPT = """
addpath(pwd(), fullfile(pwd(), 'tools'));
first = ported_record(@first, 'calls.yaml', 4);
cd elsewhere
assert(isequal(first([1.5; 2; 4], 2), [1.5; 2]));
[part, total] = first(uint8([1 2 3]), 1); assert(total == 6);
try, first(1, -1); catch failure, assert(strcmp(failure.message, 'negative')); end
assert(first(5, 1, @sin) == 5);
"""


def test_a_matlab_script_runs_as_before_and_adds_its_calls_up_to_the_limit(
    needs, session, tmp_path
):
    (tmp_path / "first.m").write_text(
        "function [part, total] = first(x, n, ~)\n"
        "if n < 0, error('negative'); end\npart = x(1:n); total = sum(x);\n"
        "if n == 2, clear functions; end\n"
    )
    octave = [needs("Octave"), "--norc"]
    assert "argument 3 is a MATLAB function_handle" in session(octave, "work.m", MATLAB_SCRIPT)
    cases = read_fixture(tmp_path / "calls.yaml")["cases"]
    assert [list(case.get("expect", ())) for case in cases] == [["part"], ["part", "total"], []]
    session(octave, "work.m", MATLAB_SCRIPT)
    comparison = compare_port(head, tmp_path / "calls.yaml")
    assert comparison and len(comparison.outcomes) == 4


@pytest.mark.parametrize(
    ("runtime", "name", "code"),
    [
        ("R", "work.R", 'source("tools/ported_record.R"); try(ported_record(sd, "notes.yaml"))'),
        (
            "Octave",
            "work.m",
            "addpath tools; eval('ported_record(@std, \"notes.yaml\")', 'fputs(stderr, lasterr)')",
        ),
    ],
)
def test_another_file_is_never_added_to(runtime, name, code, needs, session, tmp_path):
    (tmp_path / "notes.yaml").write_text("mine\n")
    assert "is no recording of" in session([needs(runtime)], name, code)
    assert (tmp_path / "notes.yaml").read_text() == "mine\n"


def test_a_factor_with_the_na_level_is_captured(needs, session, tmp_path):
    needs("ImbTreeEntropy")
    code = """
    library(ImbTreeEntropy); source("tools/ported_capture.R")
    d <- data.frame(f = addNA(factor(rep(c("a", "b", NA), each = 10))))
    d$y <- factor(rep(c("no", "no", "yes"), each = 10))
    ported_capture("fit.yaml", ImbTreeEntropy("y", "f", d))
    ported_capture("tree.json", ImbTreeEntropy("y", "f", d) -> tree)
    """
    session([needs("R")], "work.R", code)
    (case,) = load_cases([tmp_path / "fit.yaml"])
    data = data_frame(case.args["data"])
    assert data.f.value_counts().to_dict() == {"a": 10, "b": 10, "<NA>": 10}
    assert list(PredictTree(ported.load(tmp_path / "tree.json"), data).Class) == list(data.y)


def test_arguments_that_are_missing_or_unused_change_nothing(needs, session, tmp_path):
    code = """
    source("tools/ported_record.R")
    plus <- function(a, b, unused) if (missing(b)) a else a + b
    plus <- ported_record(plus, "calls.yaml")
    (function(a, b) plus(a, b))(1)
    set.seed(1); first <- runif(1)
    set.seed(1); plus(1, 2, runif(1)); stopifnot(runif(1) == first)
    """
    assert session([needs("R")], "work.R", code) == ""
    cases = read_fixture(tmp_path / "calls.yaml")["cases"]
    assert [list(case["args"]) for case in cases] == [["a"], ["a", "b", "unused"]]
