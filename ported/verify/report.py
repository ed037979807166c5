"""Outcomes as a table, as JSON and as JUnit XML."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import get_args
from xml.etree import ElementTree

from ported.verify.runner import Outcome, Status

_ALWAYS_SHOWN = ("agrees", "departure", "differs")


def as_text(outcomes: Sequence[Outcome]) -> str:
    """Return each failure, a table of counts per call, and the verdict."""
    counts = Counter((outcome.case.call.name, outcome.status) for outcome in outcomes)
    seen = {status for _, status in counts}
    statuses = [each for each in get_args(Status) if each in _ALWAYS_SHOWN or each in seen]
    totals = Counter(outcome.case.call.name for outcome in outcomes)
    rows = [["call", "cases", *statuses]]
    rows += [
        [call, str(n), *(str(counts[call, s]) for s in statuses)] for call, n in totals.items()
    ]
    width = max(len(row[0]) for row in rows)
    table = [
        "  ".join([row[0].ljust(width), *map(str.rjust, row[1:], map(len, rows[0][1:]))])
        for row in rows
    ]
    failures = [f"{outcome}\n" for outcome in outcomes if not outcome.holds]
    verdict = f"{len(outcomes) - len(failures)} of {len(outcomes)} cases hold"
    return "\n".join([*failures, *table, verdict])


def as_json(outcomes: Sequence[Outcome]) -> str:
    """Return the counts and every case."""
    cases = [
        {
            "file": outcome.case.file,
            "name": outcome.case.name,
            "call": outcome.case.call.name,
            "holds": outcome.holds,
            "status": outcome.status,
            "departure": outcome.case.departure,
            "difference": outcome.difference and asdict(outcome.difference),
            "cause": outcome.explanation and outcome.explanation.cause,
            "explanation": outcome.explanation and outcome.explanation.text,
            "seconds": round(outcome.seconds, 6),
        }
        for outcome in outcomes
    ]
    counts = Counter(outcome.status for outcome in outcomes)
    holds = all(outcome.holds for outcome in outcomes)
    return json.dumps({"holds": holds, "counts": counts, "cases": cases}, indent=1) + "\n"


def as_junit(outcomes: Sequence[Outcome]) -> str:
    """Return one test suite, with a test case per case."""
    counts = Counter(outcome.status for outcome in outcomes)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="ported verify",
        tests=str(len(outcomes)),
        failures=str(counts["differs"]),
        errors=str(counts["error"]),
    )
    for outcome in outcomes:
        case = outcome.case
        test = ElementTree.SubElement(
            suite, "testcase", classname=case.call.name, name=case.name, file=case.file
        )
        test.set("time", f"{outcome.seconds:.6f}")
        if not outcome.holds:
            tag = "error" if outcome.status == "error" else "failure"
            ElementTree.SubElement(test, tag, message=outcome.status).text = str(outcome)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode") + "\n"
