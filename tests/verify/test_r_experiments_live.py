"""The R side of R's random numbers, caret's steps and the grid search."""

import re
import subprocess
from pathlib import Path

import pytest

from ported.verify import Case, Settings, check, load_cases, run_live
from ported.verify.fixtures import find_call
from ported.verify.interpreters import MissingOriginal, ask
from ported.verify.plain_agreement import compare


@pytest.mark.parametrize(
    "calls",
    [
        ("runif", "sample"),
        ("createFolds", "createMultiFolds", "createDataPartition", "confusionMatrix"),
        ("CrossValid",),
    ],
    ids=lambda calls: calls[0],
)
def test_r_gives_what_was_recorded_and_live_cases_hold(calls):
    cases = [c for c in load_cases() if c.call.name in calls and not c.departure]
    cases = cases[:1] if "CrossValid" in calls else cases
    try:
        replies = ask([(case.call, case.args) for case in cases], Settings())
    except MissingOriginal as error:
        pytest.skip(str(error))
    assert {case.call.name for case in cases} == set(calls)
    for case, reply in zip(cases, replies, strict=True):
        assert compare(case.expected, reply.answer) is None, case.name
    outcomes = run_live(2 if "CrossValid" in calls else 20, calls=calls).outcomes
    assert [str(outcome) for outcome in outcomes if not outcome.holds] == []


@pytest.mark.parametrize(
    ("printed", "cause"),
    [("0.3437", "not promised"), ("0.3438", "not promised"), ("0.3439", "real difference")],
)
def test_only_an_exact_draw_excuses_a_printed_p_value(printed, cause):
    # Four right of six, against a rate of a half: 11/32.
    data, reference = ({"levels": ["a", "b"], "values": list(x)} for x in ("aabbba", "aaabbb"))
    call, args = find_call("confusionMatrix"), {"data": data, "reference": reference}
    lines = call.run(**args)["text"]
    text = [line[:26] + printed + line[32:] if "NIR" in line else line for line in lines]
    outcome = check(Case("", "", call, args, {"text": text}))
    assert text == lines or outcome.explanation.cause == cause


def test_the_manuals_experiment_prints_the_same_in_r(needs, tmp_path):
    root, script = Path(__file__).parents[2], tmp_path / "experiment.R"
    page = (root / "docs" / "imbtree.md").read_text("utf-8").split("## A whole experiment")[1]
    code, _, shown = re.findall(r"(?ms)^```\w+\n(.*?)^```", page)
    script.write_text(code, "utf-8")
    if subprocess.run([needs("R"), "-e", code.partition("\n")[0]], capture_output=True).returncode:
        pytest.skip("this R lacks ImbTreeEntropy or caret")
    run = subprocess.run([needs("R"), script], cwd=root, capture_output=True, text=True)
    kappas, *table = (line.rstrip() for line in run.stdout.splitlines())
    wanted, *lines = shown.splitlines()
    assert list(map(float, kappas.split()[1:])) == list(map(float, wanted.strip("[]").split()))
    assert table[: len(lines)] == lines
