"""Values go to R and Octave and come back as they were, and each side sees what was meant."""

import math

import numpy as np
import pandas as pd
import pytest

from ported import InputError
from ported.verify import NA, FixtureCall, Original, Tolerance, compare_port, load_cases, record
from ported.verify.fixtures import read_fixture
from ported.verify.notation import value_of, written
from ported.verify.python_values import to_python

TEXTS = ["", "NA", "no", "1e5", 'it\'s "é" \\ 木 🌳', "a\nb\t%s\x85\u2028", " pad ", "$x", "null"]
DOUBLES = [-0.0, 5e-324, 1.7976931348623157e308, math.inf, -math.inf, math.nan, 1e22, 3.0, 0.1]
SHAPES = [(), (3,), (2, 3), (3, 1), (2, 3, 2), (2, 1, 2, 3), (0, 3), (2, 0)]


def entries(rng, pool, shape, holes=False):
    pool = [*pool, None] if holes else pool
    picked = [pool[i] for i in rng.integers(len(pool), size=math.prod(shape))]
    return np.array(picked, object).reshape(shape).tolist()


def array(rng, language, shape):
    is_r = language == "r"
    pools = {"double": DOUBLES, "logical": [True, False], "int32": [0, -7, 2**31 - 1]}
    pools |= {"text": TEXTS, "complex": [1.5, -2.0]}
    if not is_r:
        pools |= {"single": [0.5, -3.0], "uint8": [0, 255], "int64": [-(2**63), 2**53 + 1]}
        pools |= {"uint64": [2**64 - 1, 3]}
    elif len(shape) == 1:
        pools |= {"date": ["1969-12-31", "2024-02-29"], "time": ["2024-03-01T12:30:00.100000"]}
        pools |= {"factor": ["b", "a", "<NA>"], "ordered": ["b", "a"]}
    if not is_r and 0 in shape:  # An empty cell or complex array is nothing more in MATLAB.
        del pools["text"], pools["complex"]
    type = str(rng.choice(list(pools)))
    value = {f"${type}": entries(rng, pools[type], shape, is_r and type != "complex")}
    value["shape"] = list(shape)
    if type == "complex":
        value["imaginary"] = entries(rng, [0.25, -1.0], shape)
    if type in ("factor", "ordered"):
        value["levels"] = ["b", "unused", "a", "<NA>"]
    return value


def random_value(rng, language, depth=0):
    kind = rng.choice(["array", "list", "struct", "special"], p=[0.55, 0.15, 0.15, 0.15])
    if kind == "array" or depth > 2:
        shape = SHAPES[rng.integers(len(SHAPES))]
        value = array(rng, language, shape)
        if language == "r" and shape and all(shape) and rng.random() < 0.4:
            names = [entries(rng, TEXTS, (size,)) for size in shape]
            value["names"] = names[0] if len(shape) == 1 else [None, *names[1:]]
        return value
    items = [random_value(rng, language, depth + 1) for _ in range(4)]
    if kind == "list":
        return {"$list": [*items[:3], 1.5], "shape": [[4], [2, 2]][rng.integers(2)]}
    if kind == "struct":
        return {"$struct": dict(zip(["a", "file", "columns", "b2"], items, strict=True))}
    if language == "r":
        columns = {name: array(rng, language, (3,)) for name in ("x", "a b", "é")}
        others = [None, {"$list": []}, {"$list": items[:2], "names": ["a", "a"]}]
        specials = [{"$table": columns}, {"$table": columns, "rows": ["p", "q", "r"]}, *others]
    else:
        records = [{"a": items[0], "b": "one"}, {"a": items[1], "b": "two"}]
        specials = [{"$char": ["ab", "cd"]}, {"$structs": records}, {"$column": [1.5, 2.5]}]
    return specials[rng.integers(len(specials))]


def canonical(data):
    """Write a value so that the two spellings of a MATLAB column are one."""
    data = written(value_of(data, "x"))

    def upright(part):
        if isinstance(part, list):
            return [upright(item) for item in part]
        if not isinstance(part, dict):
            return part
        if "$column" in part:
            column = value_of(part["$column"], "x").arranged(lambda x: x[:, None])
            return upright(written(column))
        return {key: upright(item) for key, item in part.items()}

    return repr(upright(data))


SCRIPTS = {
    "r": (
        "R",
        "echo.R",
        """source("{recorders}/ported_record.R")
keep <- ported_record(function(x) x, "{seen}", 1000)
echo <- function(x) list(x = keep(x))
""",
    ),
    "matlab": (
        "Octave",
        "echo_back.m",
        """function result = echo_back(x)
persistent keep
if isempty(keep), keep = ported_record(@(x) x, '{seen}', 1000); end
result.x = keep(x);
""",
    ),
}


@pytest.mark.parametrize("language", SCRIPTS)
def test_seeded_values_come_back_bit_for_bit_and_with_their_types(language, needs, cli, tmp_path):
    runtime, name, code = SCRIPTS[language]
    needs(runtime)
    cli("record", "--recorders", tmp_path / "recorders")
    seen = tmp_path / "seen.yaml"
    code = code.format(recorders=(tmp_path / "recorders").as_posix(), seen=seen.as_posix())
    (tmp_path / name).write_text(code, "utf-8")
    rng = np.random.default_rng(0)
    values = [random_value(rng, language) for _ in range(100)]

    comparison = compare_port(
        lambda x: {"x": x},
        [{"args": [value]} for value in values],
        tolerance=Tolerance(ulps=0),
        **{language[0]: tmp_path / name},
    )
    assert comparison, str(comparison)
    arrived = [case.args for case in load_cases([seen], function=lambda x: x)]
    for value, args in zip(values, arrived, strict=True):
        (back,) = args.values()
        # A whole scalar is written as an integer, for the sake of ports that count with it.
        assert canonical(back).replace("3.0", "3") == canonical(value).replace("3.0", "3")


def test_r_sees_what_was_meant(needs, tmp_path):
    needs("R")
    meant = {
        "c(TRUE, NA)": [True, None],
        "c(1, NA, NaN)": [1, None, math.nan],
        "c(NA, NaN)": np.array([NA, np.nan]),
        "1:2": np.array([1, 2], np.int32),
        "numeric(0)": [],
        "NULL": None,
        "array(as.double(1:12), c(2, 3, 2))": np.arange(1, 13).reshape((2, 3, 2), order="F"),
        'rbind(c("a", "b"), c("c", NA))': [["a", "b"], ["c", None]],
        "c(a = 1, b = 2)": pd.Series([1, 2], ["a", "b"]),
        'ordered("lo", c("lo", "hi"))': pd.Categorical(["lo"], ["lo", "hi"], ordered=True),
        'data.frame(x = c(1, NA), s = c("a", NA))': pd.DataFrame(
            {"x": [1, None], "s": ["a", None]}
        ),
        'data.frame(f = factor("b", c("b", "a")))': {
            "columns": [{"name": "f", "type": "factor", "levels": ["b", "a"], "values": ["b"]}]
        },
        'list(1, "a", list(b = 2i))': [1, "a", {"b": 2j}],
        'as.Date("2024-02-29")': np.datetime64("2024-02-29"),
    }
    code = f"meant <- list({', '.join(meant)})\nsame <- function(i, x) identical(x, meant[[i]])\n"
    (tmp_path / "same.R").write_text(code)
    cases = [{"name": k, "args": [i, x]} for i, (k, x) in enumerate(meant.items(), 1)]
    assert compare_port(lambda i, x: True, cases, r=tmp_path / "same.R")


def test_octave_sees_what_was_meant(needs, tmp_path):
    needs("Octave")
    meant = {
        "[true false]": [True, False],
        "[1; 2]": {"$column": [1, 2]},
        "[]": [],
        "zeros(0, 3)": np.zeros((0, 3)),
        "reshape(1:12, 2, 3, 2)": np.arange(1, 13).reshape((2, 3, 2), order="F"),
        "uint8([1 255])": np.array([1, 255], np.uint8),
        "['ab'; 'cd']": {"$char": ["ab", "cd"]},
        "{'a', 'bc'}": ["a", "bc"],
        "{1, 'a', [1 2]}": [1, "a", [1, 2]],
        "struct('a', {1, 2})": {"$structs": [{"a": 1}, {"a": 2}]},
        "struct('x', [1; 2])": pd.DataFrame({"x": [1, 2]}),
        "[1+2i 3]": [1 + 2j, 3],
    }
    (tmp_path / "same.m").write_text(
        f"function yes = same(i, x)\nmeant = {{{', '.join(meant)}}};\n"
        "yes = isequal(x, meant{i}) && strcmp(class(x), class(meant{i}));\n"
    )
    cases = [{"name": k, "args": [i, x]} for i, (k, x) in enumerate(meant.items(), 1)]
    assert compare_port(lambda i, x: True, cases, m=tmp_path / "same.m")


def test_python_sees_what_was_meant():
    def seen(data):
        return to_python(value_of(data, "x"))

    assert [type(seen(x)) for x in (1, 1.0, True, "a", None)] == [int, float, bool, str, type(None)]
    assert seen([[1, 2], [3, 4]]).tolist() == [[1, 2], [3, 4]]
    assert seen({"$column": [1, 2]}).shape == (2,)
    assert written(value_of(seen([1, None, math.nan]) + 1, "x"))[:2] == [2.0, None]
    assert seen({"$double": [1], "names": ["a"]}).to_dict() == {"a": 1.0}
    frame = seen({"$table": {"f": {"$ordered": ["b"], "levels": ["b", "a"]}}, "rows": ["r"]})
    assert (list(frame.index), list(frame.f.cat.categories)) == (["r"], ["b", "a"])


@pytest.mark.parametrize(
    ("runtime", "file", "code", "expected"),
    [
        (
            "Octave",
            "kept.m",
            "function r = kept()\nr.a = [true false]; r.b = ['ab'; 'cd'];"
            "r.c = reshape(1:8, 2, 2, 2);",
            {
                "a": [True, False],
                "b": {"$char": ["ab", "cd"]},
                "c": [[[1.0, 5.0], [3.0, 7.0]], [[2.0, 6.0], [4.0, 8.0]]],
            },
        ),
        (
            "R",
            "kept.R",
            "kept <- function() list(a = c(p = 1), b = cbind(x = 1, y = 2),"
            "c = array(1:4, c(2, 1, 2)))",
            {
                "a": {"$double": [1.0], "names": ["p"]},
                "b": {"$double": [[1.0, 2.0]], "names": [None, ["x", "y"]]},
                "c": [[[1, 3]], [[2, 4]]],
            },
        ),
    ],
    ids=["Octave", "R"],
)
def test_recording_a_plugins_call_keeps_types_too(
    runtime, file, code, expected, needs, offer, fixture_file, tmp_path
):
    needs(runtime)
    (tmp_path / file).write_text(code + "\n")
    original = Original("r" if runtime == "R" else "matlab", "kept", file=tmp_path / file)
    offer(FixtureCall("kept", lambda: {}, original))
    record(fixture_file({"call": "kept", "args": {}}), tmp_path / "out.yaml")
    fixture = read_fixture(tmp_path / "out.yaml")
    assert (fixture["version"], repr(fixture["cases"][0]["expect"])) == (2, repr(expected))


@pytest.mark.parametrize(
    ("runtime", "code", "args", "cause"),
    [
        ("R", "f <- function() list(a = 1, b = list(g = sum))", [], r"b\$g is an R function"),
        ("Octave", "function r = f()\nr.a = {1, @sin};", [], r"a\{2\} is a MATLAB function_handle"),
        ("Octave", "function r = f(x)\nr = 1;", [[True, None]], "a missing logical"),
        ("R", "f <- identity", [{"a": {1, 2}}], "1.a is a Python set"),
    ],
)
def test_what_cannot_cross_is_refused_by_name(runtime, code, args, cause, needs, tmp_path):
    needs(runtime)
    (file := tmp_path / ("f.R" if runtime == "R" else "f.m")).write_text(code + "\n")
    with pytest.raises(InputError, match=cause):
        compare_port(lambda *x: 1, [{"args": args}], **{file.suffix[1].lower(): file})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"$dubble": 1}, r"did you mean '\$double'"),
        ({"$double": [1], "name": ["a"]}, "did you mean 'names'"),
        ({"$double": ["1"]}, "holds '1'"),
        ({"$double": [[1], [2, 3]]}, "holds"),
        ({"$uint8": 256}, "uint8"),
        ({"$int32": 1.5}, "holds 1.5"),
        ({"$double": [1, 2], "shape": [3]}, "shape"),
        ({"$double": [1, 2], "names": ["a"]}, "names do not fit"),
        ({"$factor": ["a"], "levels": ["b"]}, "levels"),
        ({"$table": {"a": [1], "b": [1, 2]}}, "one length"),
        ({"$table": {"a": 1}}, "x.a must be a flat list"),
        ({"$date": "soon"}, "date"),
        ([1, 10**400], "too large"),
    ],
)
def test_a_malformed_value_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        value_of(data, "x")
