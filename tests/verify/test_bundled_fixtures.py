"""Every bundled case, through the runner that `ported verify` uses."""

from pathlib import Path

import pytest

from ported.verify import Case, check, load_cases

CASES = load_cases()


def label(case):
    return f"{Path(case.file).stem}:{case.name}"


@pytest.mark.parametrize("case", CASES, ids=label)
def test_case_holds(case):
    outcome = check(case)
    assert outcome.holds, str(outcome)


@pytest.mark.parametrize("case", [case for case in CASES if case.departure], ids=label)
def test_a_recording_of_the_fault_is_explained_by_its_name(case):
    outcome = check(Case(case.file, case.name, case.call, case.args, case.original))
    assert not outcome.holds
    assert (outcome.explanation.cause, outcome.explanation.text) == ("departure", case.departure)
