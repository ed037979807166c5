"""`ported record` and live runs, with real interpreters."""

import math
from pathlib import Path

import numpy as np
import pytest

from ported.verify import Explanation, FixtureCall, Original, Settings, check, load_cases, run_live
from ported.verify.fixtures import read_fixture
from ported.verify.interpreters import ask
from ported.verify.plain_agreement import compare

# A function of our own, in both languages. It returns its input, unless `how` says otherwise.
SOURCES = {
    "R": (
        "r",
        "echo.R",
        """
echo <- function(x, how = "return") {
  if (how == "refuse") stop("refused")
  if (how == "crash") tools::pskill(Sys.getpid(), tools::SIGKILL)
  if (how == "hang") Sys.sleep(600)
  list(x, Sys.getpid())
}
""",
    ),
    "Octave": (
        "matlab",
        "echo_back.m",
        """
function [x, process] = echo_back(x, how)
process = getpid();
switch how
    case 'refuse', error('refused');
    case 'crash', kill(process, 9);
    case 'hang', pause(600);
end
end
""",
    ),
}


def echo(x, how="return"):
    return {"x": x}


@pytest.fixture(params=SOURCES)
def original(request, needs, tmp_path):
    needs(request.param)
    language, name, text = SOURCES[request.param]
    (file := tmp_path / "it's here" / name).parent.mkdir()
    file.write_text(text)
    return Original(language, file.stem, ["x", "process"], file)


@pytest.fixture
def recorded(fixture_file, cli, tmp_path):
    def record(cases, *options, **more):
        output = tmp_path / "recorded.yaml"
        status, _, error = cli("record", fixture_file(*cases, **more), "--output", output, *options)
        return status, error, read_fixture(output) if output.exists() else None

    return record


def test_values_cross_exactly_in_one_process(original, offer, recorded):
    offer(FixtureCall("echo", echo, original))
    doubles = np.random.default_rng(0).integers(2**64, size=5000, dtype=np.uint64).view(float)
    edges = [-0.0, 5e-324, 1.7976931348623157e308, math.inf, -math.inf, math.nan, 1e22, 3.0]
    texts = ["no", "1e5", 'it\'s "é" \\ 木 🌳', "a\nb\t%s", "'); quit(); ('", "", "NA"]
    values = [
        [*doubles[~np.isnan(doubles)].tolist(), *edges],
        texts,
        [[1.0, 2.0, 3.0], [4.0, 5.0, 6.5]],
    ]
    status, _, fixture = recorded([{"call": "echo", "args": {"x": x}} for x in values])
    assert status == 0
    assert repr([case["expect"]["x"] for case in fixture["cases"]]) == repr(values)
    assert len({case["expect"]["process"] for case in fixture["cases"]}) == 1
    assert fixture["source"]["runtime"].startswith(("R ", "GNU Octave "))


def test_a_crash_or_a_hang_loses_only_that_case(original, offer, recorded):
    offer(FixtureCall("echo", echo, original))
    hows = ["return", "crash", "refuse", "hang", "last"]
    cases = [{"name": how, "call": "echo", "args": {"x": 1.5, "how": how}} for how in hows]
    status, error, fixture = recorded(cases, "--timeout", 1.5, source={"data": "generated"})
    assert status == 1 and "'crash' was not recorded" in error and "time limit" in error
    assert [case["name"] for case in fixture["cases"]] == ["return", "refuse", "last"]
    assert fixture["cases"][1]["raises"] == "refused"
    assert list(fixture["source"]["lost"]) == ["crash", "hang"]
    assert fixture["source"]["data"] == "generated"


def only_x(args, results):
    return {"x": np.ravel(results["x"]).tolist()}


@pytest.fixture
def capped(original, offer):
    """A port that is wrong for values above 8."""

    def register(explain=None):
        return offer(
            FixtureCall(
                "capped",
                lambda x, how="return": {"x": np.minimum(x, 8.0)},
                Original(
                    original.language,
                    original.function,
                    original.outputs,
                    original.file,
                    reshape=only_x,
                ),
                lambda rng: {"x": rng.integers(10, size=8)},
                explain,
            )
        )

    return register


def test_a_live_disagreement_is_shrunk_and_saved(capped, cli, tmp_path):
    capped()
    saved = tmp_path / "found.yaml"
    status, output, _ = cli("verify", "--live", 3, "--call", "capped", "--save", saved)
    assert status == 1 and "real difference" in output
    for case in load_cases([saved]):
        assert (case.args, case.expected) == ({"x": [9]}, {"x": [9.0]})
        assert not check(case).holds


@pytest.mark.parametrize(("detour", "status"), [([8, 1], "departure"), ([10, 1], "differs")])
def test_a_departure_stands_only_if_its_detour_agrees(detour, status, capped, monkeypatch):
    monkeypatch.setattr("ported.verify.live._SHRINK_SECONDS", 0)
    capped(
        lambda args, *_: Explanation("departure", "nine", {"x": detour}) if 9 in args["x"] else None
    )
    assert {each.status for each in run_live(8, calls=["capped"]).outcomes} == {"agrees", status}


PUSH = {"call": "vl_aibcutpush", "args": {"map": [2, 1], "x": [[1, 2]]}}
ENTROPY = {"call": "Entropy", "args": {"target": [1, 1]}}
FISHER = {"call": "fsgt_fisher.test", "args": {"X": [[1], [2]], "classes": [0, 1]}}


@pytest.mark.parametrize(
    ("case", "option"), [(PUSH, "--octave"), (PUSH, "--matlab"), (ENTROPY, "--rscript")]
)
def test_a_missing_runtime_is_named(case, option, recorded, tmp_path):
    status, error, fixture = recorded([case], option, tmp_path / "absent")
    assert (status, fixture) == (2, None)
    assert "install" in error and option in error


@pytest.mark.parametrize(("case", "option"), [(PUSH, "--vlfeat"), (FISHER, "--irootlab")])
def test_a_folder_without_the_toolbox_is_refused(case, option, needs, recorded, tmp_path):
    needs("Octave")
    status, error, fixture = recorded([case], option, tmp_path)
    assert (status, fixture) == (2, None)
    assert option in error


def test_a_missing_r_package_is_named(needs, offer, recorded):
    needs("R")
    offer(FixtureCall("echo", echo, Original("r", "echo", package="not.installed")))
    status, error, fixture = recorded([{"call": "echo", "args": {"x": 1}}])
    assert (status, fixture) == (2, None)
    assert "not.installed" in error and "--rscript" in error


def test_malformed_arguments_are_not_recorded_as_raises(recorded):
    status, error, fixture = recorded([{"call": "vl_aib", "args": {"pcx": [[1, 2]]}}])
    assert (status, fixture) == (2, None)
    assert "Pcx" in error


def test_what_is_recorded_verifies(needs, recorded, cli, tmp_path):
    needs("VLFeat")
    aib = {"call": "vl_aib", "args": {"Pcx": {"dataset": "d"}}}
    _, _, fixture = recorded([PUSH, aib], datasets={"d": [[3, 3, 0, 0], [0, 0, 2, 2]]})
    assert fixture["source"]["system"] == "VLFeat"
    assert fixture["cases"][0]["expect"] == {"y": [[2, 1]]}
    assert fixture["cases"][1]["expect"]["parents"] == [5, 5, 6, 6, 7, 7, 1]
    assert cli("verify", tmp_path / "recorded.yaml")[0] == 0


def test_a_level_is_never_run_as_r_code(needs, recorded, tmp_path):
    needs("ImbTreeEntropy")
    levels = [f"a'[file.create('{tmp_path}/ran')]&'b", "b'[nchar('')]&'"]
    columns = [
        {"name": name, "type": "factor", "levels": each, "values": each * 6}
        for name, each in (("f", levels), ("y", ["no", "yes"]))
    ]
    args = {"Y_name": "y", "X_names": ["f"], "data": {"columns": columns}}
    status, error, _ = recorded([ENTROPY, {"call": "ImbTreeEntropy", "args": args}])
    assert status == 1 and "as R code" in error
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("package", ["VLFeat", "IRootLab", "ImbTreeEntropy"])
def test_the_drivers_reproduce_the_bundled_recordings_and_live_cases_hold(package, needs):
    needs(package)
    cases = [case for case in load_cases() if case.call.original.package == package]
    calls = sorted({case.call.name for case in cases})
    sample = [c for c in cases[::9] if not c.departure and c.args.get("class_th") != "tuned"]
    replies = ask([(case.call, case.args) for case in sample], Settings())
    for case, reply in zip(sample, replies, strict=True):
        assert compare(case.expected, reply.answer) is None, (Path(case.file).name, case.name)
    outcomes = run_live(5, calls=calls).outcomes
    assert len(outcomes) == 5 * len(calls)
    assert [str(outcome) for outcome in outcomes if not outcome.holds] == []
