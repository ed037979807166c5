"""When a port's results agree with a version 2 fixture, and what is said when they do not."""

import math
from collections import namedtuple
from dataclasses import make_dataclass

import numpy as np
import pandas as pd
import pytest

from ported import InputError
from ported.verify import NA, FixtureCall, Tolerance, check, compare_port, load_cases

TAIL = 9.479534822203318e-18  # The normal distribution below -8.5.
NAMED = {"$double": [1.0, 2.0], "names": ["a", "b"]}
FACTOR = {"$factor": ["b", "a"], "levels": ["b", "a"]}
TABLE = {"$table": {"x": [1.5, None], "f": FACTOR}}
FRAME = pd.DataFrame({"x": [1.5, np.nan], "f": ["b", "a"]})


@pytest.fixture
def judged(fixture_file):
    def judge(expect, result, language="r", case=None, **more):
        case = {"args": [[1, 2, 3, 4, 5]], "expect": expect} | (case or {})
        path = fixture_file(case, language=language, **more)
        (outcome,) = compare_port(lambda x: result, path).outcomes
        return outcome

    return judge


@pytest.mark.parametrize(
    ("expected", "actual", "agree"),
    [
        (TAIL, 0.0, False),
        (TAIL, 0, False),
        (TAIL, TAIL * (1 + 1e-13), True),
        ([TAIL, 0.5], [0.0, 0.5], False),
        ([TAIL, 0.5], [2 * TAIL, 0.5], False),
        ([TAIL, -0.5], [0.0, -0.5], False),
        ([-1.0, 1e-17, 1.0], [-1.0, -3e-17, 1.0], True),
        ([0.0, 1.0], [1e-16, 1.0], True),
        ([0.0, 1e-20], [1e-25, 1e-20], False),
        (1.0, 1 + 1e-10, False),
        (1e300, 1e300 * (1 + 1e-13), True),
        ({"$single": 0.1}, 0.1, True),
        (0.1, np.float32(0.1), False),
        (10**15, 10**15 + 1.0, False),
        (1e15, 10**15 + 1, False),
        (2**62, 2**62 + 1, False),
        (2**64 - 1, 2**64 - 2, False),
        (float(math.factorial(25)), math.factorial(25), True),
        (math.inf, math.inf, True),
        (math.inf, 1e308, False),
        (1.0, math.nan, False),
        ({"$complex": 1.0, "imaginary": 2.0}, 1 + 2j, True),
        ({"$complex": 1.0, "imaginary": 2.0}, 1.0, False),
        (True, 1, False),
        ("1", 1, False),
        ([None, math.nan], [None, math.nan], True),
        ([None, math.nan], np.array([NA, math.nan]), True),
        ([None, math.nan], [math.nan, math.nan], False),
        ([None, math.nan], [None, None], False),
        ([None, 1.0], pd.Series([math.nan, 1.0]), True),
        ([None, 1.0], np.ma.array([5.0, 1.0], mask=[True, False]), True),
        ([None, 1.0], [0.0, 1.0], False),
        ({"$logical": None}, None, True),
        (None, None, True),
        (None, [], False),
        ({"$double": []}, [], True),
        ({"$double": []}, None, False),
        ({"$double": [], "shape": [0, 3]}, np.zeros((3, 0)), False),
        (1.5, [1.5], True),
        ([[1.5]], 1.5, True),
        (1.5, [1.5, 1.5], False),
        ([[1.0], [2.0]], [1, 2], True),
        ([1.0, 2.0], [[1], [2]], False),
        ([[1.0, 2.0], [3.0, 4.0]], [1, 2, 3, 4], False),
        (NAMED, [1, 2], True),
        (NAMED, {"b": 2, "a": 1}, True),
        (NAMED, {"a": 1, "b": 2, "c": 3}, False),
        (NAMED, pd.Series([1, 2], ["a", "c"]), False),
        (FACTOR, ["b", "a"], True),
        (FACTOR, pd.Categorical(["b", "a"]), False),
        (FACTOR, pd.Categorical(["b", "a"], ["b", "a"], ordered=True), False),
        (TABLE, FRAME, True),
        (TABLE, FRAME[["f", "x"]], False),
        (TABLE, FRAME[["x"]], False),
        (TABLE, FRAME.iloc[:1], False),
        (TABLE | {"rows": ["p", "q"]}, FRAME.set_axis(["q", "p"]), False),
        ({"$list": [1.0, "a"]}, (1, "a"), True),
        ({"$list": [[1.0, 2.0], [3.0, 4.0]]}, np.array([[1, 2], [3, 4]]), True),
        ({"$list": [[1.0, 2.0], 3.0]}, [[1, 2], [3]], True),
        ({"$list": [[1.0, 2.0], 3.0]}, [[1, 2], [4]], False),
        ({"$list": [1.0, 2.0]}, [1], False),
        ({"$list": []}, [], True),
        ({"$date": "2024-02-29"}, pd.Timestamp("2024-02-29"), True),
        ({"$date": "2024-02-29"}, pd.Timestamp("2024-02-29 01:00"), False),
    ],
)
def test_the_rule_for_r(expected, actual, agree, judged):
    assert judged({"value": expected}, actual).holds == agree


@pytest.mark.parametrize(
    ("expected", "actual", "agree"),
    [
        ([1.0, 2.0], [[1, 2]], True),
        ([1.0, 2.0], [[1], [2]], False),
        ({"$column": [1.0, 2.0]}, [1, 2], True),
        ({"$column": [1.0, 2.0]}, [[1], [2]], True),
        ({"$column": [1.0, 2.0]}, [[1, 2]], False),
        ([[1.0, 2.0], [3.0, 4.0]], [[[1], [2]], [[3], [4]]], True),
        ({"$double": [], "shape": [0, 0]}, None, True),
        ([math.nan, 1.0], [None, 1], True),
        ({"$char": ["ab", "cd"]}, ["ab", "cd"], True),
        ({"$structs": [{"a": 1.0}, {"a": 2.0}]}, pd.DataFrame({"a": [1, 2]}), True),
    ],
)
def test_the_rule_for_matlab(expected, actual, agree, judged):
    assert judged({"value": expected}, actual, "matlab").holds == agree


@pytest.mark.parametrize(
    "results",
    [
        lambda t, p: (t, p),
        lambda t, p: {"p.value": p, "t": t, "more": print},
        lambda t, p: {"p_value": p, "t": t},
        lambda t, p: namedtuple("Result", "p_value t")(p, t),
        lambda t, p: make_dataclass("Result", ["p_value", "t"])(p, t),
        lambda t, p: pd.Series({"t": t, "p.value": p}),
    ],
)
def test_several_results_go_by_name_or_by_position(results, judged):
    expect = {"t": 2.5, "p.value": 0.01}
    assert judged(expect, results(2.5, 0.01)).holds
    assert [each.key for each in judged(expect, results(2.5, 0.02)).mismatches] == ["p.value"]


def test_matlabs_nan_is_not_reported_as_na(judged):
    assert judged({"value": math.nan}, 1.0, "matlab").difference.expected == "nan"


def test_an_output_that_the_port_leaves_out_fails(judged):
    (missing,) = judged({"m": 1.5, "s": 2.5}, 1.5, "matlab").mismatches
    assert (missing.key, missing.actual) == ("s", "no such key") and "--outputs" in missing.slip


@pytest.mark.parametrize(
    ("file", "case", "differing"),
    [
        ({}, {}, "a b.c"),
        ({"relative": 1e-5}, {}, "b.c"),
        ({"absolute": 1e-4}, {}, "a"),
        ({"relative": 1e-2}, {"relative": 1e-5}, "b.c"),
        ({"relative": 1e-5, "keys": {"b": {"absolute": 1e-4}}}, {}, ""),
        ({"keys": {"b.c": {"absolute": 1e-4}}}, {"relative": 1e-5}, ""),
        ({"keys": {"a": {"relative": 1}}}, {"keys": {"a": {"ulps": 4}}}, "a b.c"),
    ],
)
def test_tolerances_for_a_file_a_case_and_a_key(file, case, differing, judged):
    expect, result = {"a": 1000.0, "b": {"c": 0.01}}, {"a": 1000.001, "b": {"c": 0.01001}}
    outcome = judged(expect, result, case={"tolerance": case}, tolerance=file)
    assert [each.key for each in outcome.mismatches] == differing.split()


@pytest.mark.parametrize(
    ("tolerance", "expected", "actual", "agree"),
    [
        ({"ulps": 2}, 1.0, 1 + 2 * 2**-52, True),
        ({"ulps": 2}, 1.0, 1 + 3 * 2**-52, False),
        ({"ulps": 1}, {"$single": 1.0}, 1 + 2**-23, True),
        ({"relative": 0.1}, 1000, 1001, False),
        ({"absolute": 1}, 1000, 1001, True),
        ({"absolute": 1e300}, 1.0, math.nan, False),
        ({"na_is_nan": True}, [None, math.nan], [math.nan, None], True),
    ],
)
def test_each_kind_of_tolerance(tolerance, expected, actual, agree, judged):
    assert judged({"value": expected}, actual, tolerance=tolerance).holds == agree


def test_a_tolerance_that_cannot_be_meant_is_refused(judged):
    with pytest.raises(InputError, match="did you mean 'value'"):
        judged({"value": 1.0}, 1.0, tolerance={"keys": {"valeu": {"ulps": 0}}})
    with pytest.raises(InputError, match="rtol"):
        judged({"value": 1.0}, 1.0, tolerance={"rtol": 1})
    with pytest.raises(InputError, match="relative"):
        Tolerance(relative=math.nan)


SQUARE = np.array([[1.5, 2.5], [4.0, 8.0]])
WIDE = np.arange(6.0).reshape(2, 3) ** 2


@pytest.mark.parametrize(
    ("expected", "actual", "slip"),
    [
        ([3, 1, 2], [2, 0, 1], "off by one: the original counts from 1"),
        ([1.5, 2.5, 4.0], [1.5, 2.5], "off by one: the port lacks the last"),
        (SQUARE.tolist(), SQUARE.T, "transposed"),
        (WIDE.tolist(), WIDE.T, "transposed"),
        (WIDE.tolist(), WIDE.ravel("F").reshape(2, 3), "order: R and MATLAB go down"),
        (SQUARE.tolist(), -SQUARE, "sign"),
        (SQUARE.tolist(), SQUARE * [1, -1], "sign, of some"),
        ([1.5, 2.5, 4.0], [4.0, 2.5, 1.5], "order: reversed"),
        (["a", "b", "c"], ["b", "a", "c"], "order"),
        (2.5, 2.0, "n against n - 1"),
        (math.sqrt(2.5), math.sqrt(2), "n against n - 1"),
        (1.5, 1.5 * math.log(2), "the base of a logarithm"),
        ([1.5, 2.5], [4.5, 7.5], "a constant factor of 3"),
        (0.1, np.float32(0.1), "rounding"),
        (TAIL, 0.0, "tiny values"),
        (TAIL, 0, "tiny values"),
        ([True, None], [True, False], None),
        ([None, 1.0], [math.nan, 1.0], "NA against NaN"),
        ([True, False], [1, 0], "type: logical against number"),
        ([1.5, 2.25], np.array([1, 2]), "cut to integers"),
        (2.5, 1.7, None),
        ([1.5, 2.5, 4.0], [1.5, 2.6, 4.7], None),
    ],
)
def test_the_usual_slips_are_named(expected, actual, slip, judged):
    found = judged({"value": expected}, actual).difference.slip
    assert found.startswith(slip) if slip else found is None


def test_the_worst_entry_and_the_worst_errors_are_reported(judged):
    outcome = judged({"value": [[1.0, 100.0], [2.0, 4.0]]}, [[1.01, 102], [2.5, 4]])
    assert (outcome.difference.place, outcome.difference.actual) == ("value(2,1)", "2.5")
    assert vars(outcome.errors["value"]) == {"absolute": 2, "relative": 0.25, "ulps": 2**50}


@pytest.mark.parametrize(
    ("expected", "actual", "by_version"),
    [
        (TAIL, 0.0, [True, True, False]),
        (1.0, 1 + 5e-12, [False, False, True]),
        (1.0, [1.0], [False, False, True]),
        ({"$double": 1.0}, 1.0, [False, False, True]),
    ],
)
def test_version_1_keeps_its_meaning(expected, actual, by_version, offer, fixture_file):
    offer(FixtureCall("mine", lambda: {"x": actual}))
    case = {"call": "mine", "args": {}, "expect": {"x": expected}}
    versions = [{}, {"version": 1}, {"version": 2}]
    assert [check(*load_cases([fixture_file(case, **v)])).holds for v in versions] == by_version


def test_a_tolerance_needs_version_2(offer, fixture_file):
    offer(FixtureCall("mine", lambda: {"x": 1.0}))
    with pytest.raises(InputError, match="version: 2"):
        load_cases([fixture_file({"call": "mine", "args": {}, "tolerance": {}, "raises": "x"})])
