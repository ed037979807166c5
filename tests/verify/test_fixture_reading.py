import json
import math
import struct

import pytest
import yaml
from hypothesis import given, settings, strategies as st
from jsonschema import Draft202012Validator

from ported import InputError
from ported.verify import check, load_cases, plain_yaml
from ported.verify.fixtures import BUNDLED

GOOD = """\
version: 1
datasets:
  blocks: &b [[0.3, 0.3, 0, 0], [0, 0, 2e-1, 0.2]]
cases:
  - {name: a, call: vl_aib, args: {Pcx: {dataset: blocks}}, expect: {parents: [5,5,6,6,7,7,1]}}
  - {name: b, call: vl_aib, args: {Pcx: *b, options: [Nulls]}, raises: no such option}
"""
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(30))
TOWER = "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(60))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e-13", 1e-13),
        ("1E+20", 1e20),
        ("-.5", -0.5),
        ("-.inf", -math.inf),
        ("12", 12),
        ("true", True),
        ("~", None),
        *((word, word) for word in ["no", "off", "y", "010", "1:30", "1_000", "2020-01-02", "nan"]),
        ("'12'", "12"),
        ("!!str 12", "12"),
        ("{1: 2, null: 3}", {"1": 2, "null": 3}),
        ("[&s {a: 1, b: 2}, {b: 3, <<: *s}]", [{"a": 1, "b": 2}, {"a": 1, "b": 3}]),
    ],
)
def test_scalars_follow_yaml_1_2(text, value):
    (found,) = plain_yaml.parse(f"[{text}]")
    assert (found, type(found)) == (value, type(value))


@given(
    st.lists(st.floats(allow_nan=False)), st.lists(st.text() | st.text("0189e.-+no~", max_size=5))
)
def test_what_is_written_reads_back_exactly_here_and_in_yaml_1_1(doubles, texts):
    written = plain_yaml.dump({"doubles": doubles, "texts": texts})
    for found in (plain_yaml.parse(written), yaml.safe_load(written)):
        assert found["texts"] == texts
        assert [struct.pack("d", x) for x in found["doubles"]] == [
            struct.pack("d", x) for x in doubles
        ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a fixture"),
        ("cases: []", "cases"),
        ("cases: [", "not valid YAML"),
        (b"cases: \xe9\n", "UTF-8"),
        (GOOD + "---\n" + GOOD, "several"),
        (GOOD + "version: 1\n", "appears twice"),
        (GOOD.replace("version: 1", "version: 3"), "newer release"),
        (GOOD.replace("expect:", "expects:"), "expects"),
        (GOOD.replace("{parents: [5,5,6,6,7,7,1]}", "{}"), "expect"),
        (GOOD.replace(", raises: no such option", ""), "neither"),
        (GOOD.replace("raises:", "expect: {cost: 1}, raises:"), "not both"),
        (GOOD.replace("raises:", "departure: x, raises:"), "original"),
        (GOOD.replace("name: b", "name: a"), "another case"),
        (GOOD.replace("dataset: blocks", "dataset: block"), "did you mean 'blocks'"),
        (GOOD.replace("call: vl_aib", "call: os.system"), "unknown fixture call"),
        ("cases: !!python/object/apply:print [x]", "tag"),
        ("cases: &c [*c]", "anchor"),
        (BOMB, "aliases expand"),
        (TOWER, "nested"),
        ("[" * 100_000, "nest"),
    ],
    ids=lambda value: value[-15:] if isinstance(value, str) else "bytes",
)
def test_a_malformed_file_is_refused_in_one_line(content, cause, tmp_path, cli):
    path = tmp_path / "bad.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    status, output, error = cli("verify", path)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert cause in error.removeprefix(f"ported: {path}: ")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding, tmp_path):
    (tmp_path / "good.YML").write_text(GOOD, encoding, newline="\r\n")
    assert [check(case).holds for case in load_cases([tmp_path])] == [True, True]


def test_a_run_without_cases_is_an_error(tmp_path, cli):
    assert cli("verify", tmp_path)[0] == 2
    assert cli("verify", tmp_path / "absent.yaml")[0] == 2
    (tmp_path / "good.yaml").write_text(GOOD)
    assert cli("verify", tmp_path, "--name", "c")[0] == 2


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("*.json")), ids=lambda path: path.name)
def test_the_published_schemas_are_valid(path):
    Draft202012Validator.check_schema(json.loads(path.read_text()))


PIECES = [
    *"[]{}:,&*!|>'\"#-?\n\t \0",
    "*b",
    "<<: ",
    "1e999",
    "9" * 5000,
    ".nan",
    '"\\ud800"',
    "---",
]


@settings(max_examples=400)
@given(
    st.lists(
        st.tuples(st.integers(0, len(GOOD)), st.integers(0, 9), st.sampled_from(PIECES)), max_size=3
    )
)
def test_damage_gives_an_input_error_or_a_verdict(tmp_path, edits):
    text = GOOD
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    (tmp_path / "fuzz.yaml").write_text(text)
    try:
        cases = load_cases([tmp_path])
    except InputError as error:
        assert str(error).startswith(str(tmp_path))
    else:
        assert all(str(check(case)).startswith(str(tmp_path)) for case in cases)
